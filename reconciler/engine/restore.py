"""The operator's request for a restore: what it would do, and its start."""

import secrets
from typing import NamedTuple

from reconciler.engine.loop import restorer
from reconciler.engine.loop.session import Session
from reconciler.engine.state.homecoming import place_for, rank_for
from reconciler.engine.state.observe import ActualState
from reconciler.game import ties
from reconciler.game.dump import creation_date
from reconciler.game.rows import Game
from reconciler.game.whole_dump import dump_parts
from reconciler.model.backup import Backup
from reconciler.model.inventory import Bot
from reconciler.model.journal import Entry, Json, State
from reconciler.model.names import canonical
from reconciler.model.restoration import Restoration, Stage
from reconciler.model.server_build import UPGRADE_SCRIPT
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState
from reconciler.plan.safety.backups import can_back_up
from reconciler.plan.safety.holding import while_held
from reconciler.plan.safety.restoring import CannotRestore, as_restored, choose, refuse_second_copy
from reconciler.render.backups import backup_json
from reconciler.store import backups, reads, state
from reconciler.store.store import Store


class Request(NamedTuple):
    name: str
    backup: str | None = None


class Preview(NamedTuple):
    #: Its record, once it is back.
    bot: Bot
    #: None if it is only retired.
    backup: Backup | None
    replaces: bool
    notes: list[str]
    #: The id of its restore, once that has begun.
    id: str | None = None

    def as_json(self) -> Json:
        return {
            "id": self.id,
            "name": self.bot.name,
            "backup": self.backup and backup_json(self.backup),
            "replaces": self.replaces,
            "notes": self.notes,
        }


def listing(store: Store, name: str | None) -> Json:
    if not store.exists():
        return {"backups": [], "restoring": []}
    with store.reading() as db:
        made = backups.listed(db, name and canonical(name))
        jobs = reads.state_under(db, state.RESTORE).values()
    shown = ("id", "name", "backup", "stage", "problem")
    return {
        "backups": [backup_json(each) for each in made],
        "restoring": [{field: job[field] for field in shown} for job in jobs],
    }


def preview(
    game: Game, store: Store, actual: ActualState, desired: DesiredState, request: Request
) -> Preview:
    """Raises whatever stands in the way. It needs only SELECT."""
    name, inventory = canonical(request.name), actual.inventory
    made = []
    if store.exists():
        with store.reading() as db:
            made = backups.listed(db, name)
    if job := next((each for each in inventory.restoring.values() if each.name == name), None):
        (source,) = (each for each in made if each.id == job.backup)
        bot = _contents(store, source).bot
        return Preview(bot, source, False, ["its restore has begun already"], job.id)
    census = Census(inventory.bots.values(), actual.observed, erasing=())
    backup, present = choose(name, request.backup, made, census)
    if backup is None:
        assert present is not None
        _fitted(present, 0, actual, desired)
        return Preview(present._replace(retired=False), None, False, _notes_on(present, desired))
    contents = _contents(store, backup)
    bot = _fitted(contents.bot, backup.level, actual, desired)
    refuse_second_copy(contents.bot, present, census)
    if actual.in_flight.operations.get(bot.key) in ("create", "delete"):
        raise CannotRestore(
            f"{name} is being made or erased, and the outcome is not known yet",
            "let `realmctl serve` or `apply` find it out, and try again",
        )
    place_for(game, inventory, contents)
    dump_parts(game.characters, contents.character, creation_date(game.characters, bot.created, ()))
    notes = _notes_on(bot, desired)
    if present:
        notes += _notes_on_replacing(game, present, census, desired)
    else:
        had = contents.ties["guild"]
        rank = rank_for(game, inventory, had, had and ties.guild_now(game, had), 0)
        notes += [rank.remark] if rank.remark else []
    return Preview(bot, backup, present is not None, notes)


def look_ahead(
    session: Session, store: Store, desired: DesiredState | None, request: Request
) -> Preview:
    """`preview`, on the engine's thread. With no `desired`, by the realm that was applied."""
    session.read_roster()
    ledger = session.ledger
    actual = ActualState(
        session.mode,
        session.observed(),
        ledger.frozen(),
        session.in_flight(),
        session.now,
        ledger.revision,
        session.controls.suspended,
    )
    found = preview(session.game, store, actual, desired or actual.applied_state(), request)
    if found.backup and not found.id:
        if not session.seeing:
            hint = "start it; `realmctl doctor` checks the link"
            raise CannotRestore("the worldserver is not connected", hint)
        if not can_back_up(actual.observed.live):
            raise CannotRestore("this Lua script can't restore a character", UPGRADE_SCRIPT)
    return found


def begin(session: Session, found: Preview, actor: str) -> Preview:
    """In the same call as the `look_ahead` that gave it."""
    if found.id:
        return found
    ledger, bot, backup, id_ = session.ledger, found.bot, found.backup, secrets.token_hex(12)
    reason = f"from the backup {backup.id}" if backup else "it is retired no more"
    outcome = State.PENDING if backup else State.SUCCEEDED
    entry = Entry(session.now, actor, restorer.KIND, outcome, reason, bot.name, bot.pool)
    ledger.record(entry._replace(operation=id_))
    if backup is None:
        ledger.put_bot(bot)
        session.outdated = True
    else:
        record = ledger.bots.get(bot.key)
        remembers = record is not None and record.created == backup.created
        stage = Stage.CLEAR if found.replaces else Stage.RESERVE
        level, latest = bot.blueprint.level, None if remembers else backup.id
        job = Restoration(
            id_, actor, bot.key, bot.name, backup.id, stage, bot.declared, level, latest
        )
        restorer.keep(session, bot.key, job)
    return found._replace(id=id_)


def _contents(store: Store, backup: Backup) -> backups.Contents:
    with store.reading() as db:
        return backups.contents(db, backup.id)


def _fitted(saved: Bot, level: int, actual: ActualState, desired: DesiredState) -> Bot:
    """While a change is held, it is the applied realm that acts."""
    suspended = bool(actual.suspended)
    bot = as_restored(saved, level, desired, suspended=suspended)
    if hold := (plan := actual.plan(desired)).hold:
        try:
            as_restored(saved, level, while_held(desired, actual.inventory.applied), suspended=True)
        except CannotRestore as error:
            raise CannotRestore(
                f"the edit is held ({hold.reasons[0]}), and meanwhile {error.message}",
                f"suspend the realm, run `realmctl approve {plan.id}`, and try again",
            ) from None
    return bot


def _notes_on(bot: Bot, desired: DesiredState) -> list[str]:
    if bot.pool is None and bot.key not in desired.identities:
        return ["it is not in the realm file, so it stays offline until it is"]
    if bot.pool and bot.pool.temporary:
        return ["its pool is temporary, so rotation may replace it again in a later run"]
    return []


def _notes_on_replacing(
    game: Game, present: Bot, census: Census, desired: DesiredState
) -> list[str]:
    name, row = present.name, census.row(present)
    if name in {*desired.realm.protected, *census.live.protected, *census.live.always_protected}:
        raise CannotRestore(
            f"{name} is protected, and a restore would erase it as it is now",
            "take it out of `protected`, and let that be applied, for the restore",
        )
    notes = [f"the {name} of today, level {row.level}, is backed up and erased first"]
    guild = ties.guild_of(game, row)
    if guild and len(guild.ranks) == 1:
        if ties.has_savings(game, guild):
            raise CannotRestore(
                f"{name} is the only member of {guild.name}, which would go, with its bank",
                "invite another character to that guild first",
            )
        notes.append(f"it is the only member of {guild.name}, which is disbanded")
    elif guild and guild.leader == row.guid:
        notes.append(f"if {guild.name} passes to a player meanwhile, it stays that player's")
    return notes
