"""Whether a character can be restored, from which backup, and such that no plan undoes it."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from reconciler.model.actions import Demote
from reconciler.model.backup import Backup, Loss
from reconciler.model.errors import RealmctlError
from reconciler.model.inventory import Bot
from reconciler.model.realm import Lifecycle, PoolId
from reconciler.model.world import Character
from reconciler.plan.census import Census
from reconciler.plan.claims import HUMAN_CLAIMS, claim_on
from reconciler.plan.desired import DesiredState
from reconciler.plan.edits import redeclaration

_SEE_LIST = "`realmctl restore --list` shows the backups"


class NothingToRestore(RealmctlError):
    """There is no such backup."""


class CannotRestore(RealmctlError):
    """Something stands in the way. Nothing was changed."""


class Choice(NamedTuple):
    #: None for a retired character that is still there, which needs none.
    backup: Backup | None
    #: Our character that has the name now.
    present: Bot | None


def choose(name: str, wanted: str | None, backups: Sequence[Backup], census: Census) -> Choice:
    """`backups` are those of that name, newest first. Only one that is `wanted`, by its id, takes
    the place of a character that has lost nothing."""
    holder = census.holders.get(name.lower())
    present = next((bot for bot in census.owned.values() if bot.is_in(holder)), None)
    if present and present.retired and not wanted:
        return Choice(None, present)
    candidates = [each for each in backups if wanted in (None, each.id)]
    if not candidates:
        raise NothingToRestore(f"{name} has no backup{f' {wanted}' * bool(wanted)}", _SEE_LIST)
    backup = candidates[0]
    if holder is None:
        return Choice(backup, None)
    if present is None or all(each.key != present.key for each in candidates):
        whose = "another of realmctl's bots" if present else "a character that isn't realmctl's"
        hint = "rename or erase that one, and try again; the backup is kept"
        raise CannotRestore(f"the name {name} is taken by {whose}", hint)
    if not wanted:
        backup = _undoing_lost_levels(present, candidates)
    player = census.online.get(present.key)
    if player and claim_on(player) in HUMAN_CLAIMS:
        raise CannotRestore(f"{name} is with a human now", "try again once it is free")
    return Choice(backup, present)


def _undoing_lost_levels(present: Bot, backups: Sequence[Backup]) -> Backup:
    name, its_own = present.name, [each for each in backups if each.created == present.created]
    undone_at = max((each.restored or 0 for each in its_own), default=0)
    losses = [each for each in its_own if each.loss is Loss.LEVELS and each.time > undone_at]
    if losses:
        # Levels can go in several steps.
        return max(losses, key=lambda each: (each.level, each.time))
    if its_own:
        hint = f"to go back to one all the same, name it with --backup; {_SEE_LIST}"
        raise NothingToRestore(f"{name} is here, and has lost nothing since its backups", hint)
    raise CannotRestore(
        f"the name {name} is taken by a new character, which realmctl made for the realm file",
        "to back that one up and put the old one in its place, run "
        f"`realmctl restore {name} --backup {backups[0].id}`",
    )


def refuse_second_copy(saved: Bot, present: Bot | None, census: Census) -> None:
    """Under another name, or on another account, the character of a backup may still be there."""
    record = census.altered.get(saved.key)
    for bot in filter(None, (saved, record)):
        row: Character | None = census.roster.characters.get(bot.guid or 0)
        if row and row.created == bot.created and not (present and present.is_in(row)):
            where = f"as {row.name}" if row.name else "as a deleted character"
            hint = "undo that in the game, or erase it; a restore would make a second copy"
            raise CannotRestore(f"{saved.name} is still in the database, {where}", hint)


def as_restored(saved: Bot, level: int, desired: DesiredState, *, suspended: bool) -> Bot:
    """The record with which that realm file leaves it its level. Raises if there is none."""
    name, written = saved.name, desired.written(saved)
    identity = desired.identities.get(saved.key)
    if identity and identity.state in (Lifecycle.RETIRED, Lifecycle.DELETED):
        edit = f"give {name} another `state` than {identity.state}"
        raise _would_undo(f"has {name} {identity.state}", edit, name, suspended)
    declared = json.loads(saved.declared or "{}")
    # A recipe's level is only where a pool's bots start.
    wanted = written.level if written and not isinstance(saved.pool, PoolId) else None
    bot = saved._replace(retired=False, paused=False, replaces=None)
    if wanted is None or wanted <= level:
        bot = bot._replace(blueprint=bot.blueprint._replace(level=level))
    if wanted == level:
        bot = bot._replace(declared=json.dumps(declared | {"level": level}, separators=(",", ":")))
        if json.loads(bot.declared) == json.loads(desired.declared(bot)):
            bot = bot._replace(declared=desired.declared(bot))
    pending = "level" in saved.owed or desired.holds_level(bot)
    lowered = isinstance(redeclaration(desired, bot, desired.declared(bot), level), Demote)
    if lowered or (wanted and wanted < level and pending):
        edit = f"give {name} `level: {level}`, or no level"
        raise _would_undo(f"takes {name} down from level {level}", edit, name, suspended)
    return bot


def _would_undo(what: str, edit: str, name: str, suspended: bool) -> CannotRestore:
    steps = [
        *(() if suspended else ("realmctl suspend, so that the edit makes no new character",)),
        f"in the realm file, {edit}; commit that, if the service follows git",
        f"realmctl restore {name}",
        "realmctl resume",
    ]
    listed = "".join(f"\n    {number}. {step}" for number, step in enumerate(steps, 1))
    return CannotRestore(
        f"the realm file {what}, so it would undo a restore", f"take these steps:{listed}"
    )
