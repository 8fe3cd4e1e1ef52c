"""Takes characters into the inventory, and lets them go. Neither touches a row of the game's.

A preview needs no lock, since an operator may ponder it for longer than a lock lasts. It is worked
out again under the lock, and saved in one transaction only if it is still what was agreed to.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

from reconciler.engine.report.explain import our_bot
from reconciler.engine.state.observe import ActualState, look
from reconciler.game.candidates import read_accounts, read_professions
from reconciler.game.rows import Game
from reconciler.model.errors import RealmctlError
from reconciler.model.inventory import Bot
from reconciler.model.journal import Entry, Json, State
from reconciler.model.names import canonical
from reconciler.model.world import Character
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.adoption import (
    Adoption,
    GameAccount,
    RandomBotManager,
    adopted_profile,
    plan_adoption,
)
from reconciler.store import schema, state
from reconciler.store.changes import Changes
from reconciler.store.lock import Lock
from reconciler.store.store import Store, belongs_to, new_realm

_CHANGED = ("the realm changed after the preview, so nothing was done", "run the command again")


class Selection(NamedTuple):
    """One of the three is given."""

    names: Sequence[str] = ()
    accounts: Sequence[str] = ()
    account_prefix: str | None = None


@dataclass(frozen=True, slots=True)
class Adopter:
    game: Game
    store: Store
    read_manager: Callable[[], RandomBotManager]
    desired: DesiredState
    selection: Selection
    #: persistent or temporary; None for identities.
    pool_kind: str | None

    def preview(self, actual: ActualState, without_accounts: Set[int] = frozenset()) -> Adoption:
        accounts, census = read_accounts(self.game.auth), _census(actual)
        rows = _select(self.selection, list(census.roster.characters.values()), accounts)
        return plan_adoption(
            (row for row in rows if row.account not in without_accounts),
            self.pool_kind,
            accounts,
            self.read_manager(),
            self.desired,
            census,
            actual.inventory.ordinals,
        )

    def adopt(self, agreed: Adoption, without_accounts: Set[int], actor: str, now: float) -> None:
        with _in_control(self.game, self.store, now) as (actual, changes):
            adoption = self.preview(actual, without_accounts)
            if _gist(adoption) != _gist(agreed):
                raise RealmctlError(*_CHANGED)
            professions = read_professions(self.game.characters)
            changes.state[state.ORDINALS] = adoption.ordinals
            for bot in adoption.bots:
                profile = adopted_profile(bot, professions.get(bot.guid or 0, ()), self.desired)
                changes.bots[bot.key], changes.profiles[bot.key] = bot, profile.to_json()
                signs = "; ".join(adoption.accounts[bot.account].human_signs)
                reason = "the operator took it over" + f", although {signs}" * bool(signs)
                entry = Entry(now, actor, "adopt", State.SUCCEEDED, reason, bot.name, bot.pool)
                changes.entries.append(entry._replace(after=_binding(bot)))


def to_release(actual: ActualState, names: Sequence[str], pools: Set[str]) -> list[Bot]:
    """A renamed bot is found by either name."""
    census = _census(actual)
    by_name = {census.row(bot).name: bot for bot in census.altered.values()}
    by_name |= {bot.name: bot for bot in actual.inventory.bots.values()}
    found = {by_name.get(canonical(name)) or our_bot(actual, name) for name in names}
    found |= {bot for bot in actual.inventory.bots.values() if bot.pool in pools}
    for bot in found:
        if kind := actual.in_flight.operations.get(bot.key):
            raise RealmctlError(
                f"the outcome of a {kind} of {bot.name} is not known yet",
                "let `realmctl apply` find it out first",
            )
    return sorted(found, key=lambda bot: bot.name)


def release(game: Game, store: Store, agreed: Sequence[Bot], actor: str, now: float) -> None:
    with _in_control(game, store, now) as (actual, changes):
        bots, busy = actual.inventory.bots, actual.in_flight.operations
        if any(bots.get(bot.key) != bot or bot.key in busy for bot in agreed):
            raise RealmctlError(*_CHANGED)
        for bot in agreed:
            changes.remove_bot(bot.key)
            reason = "the operator let it go"
            entry = Entry(now, actor, "release", State.SUCCEEDED, reason, bot.name, bot.pool)
            changes.entries.append(entry._replace(before=_binding(bot)))
        leaving = set(changes.bots)
        for bot in bots.values():
            if bot.replaces in leaving and bot.key not in leaving:
                changes.bots[bot.key] = bot._replace(replaces=None)


@contextmanager
def _in_control(game: Game, store: Store, now: float) -> Iterator[tuple[ActualState, Changes]]:
    lock, changes = Lock(store.database), Changes()
    try:
        schema.migrate(store.database)
        actual = look(game, store, now)
        yield actual, changes
        with lock.transaction() as db:
            if belongs_to(db, store.database, game.characters, actual.mode) is None:
                changes.state[state.REALM] = new_realm(game.characters, actual.mode)
            changes.save(db)
    finally:
        lock.release()


def _census(actual: ActualState) -> Census:
    return Census(actual.inventory.bots.values(), actual.observed, erasing=())


def _binding(bot: Bot) -> Json:
    return {**bot.target, "created": bot.created, "level": bot.blueprint.level}


def _gist(adoption: Adoption) -> object:
    """A level gained meanwhile is no reason to ask again."""
    return (
        [(bot.key, bot.target, bot.created) for bot in adoption.bots],
        [account.id for account in adoption.used_by_humans],
    )


def _select(
    selection: Selection, rows: Sequence[Character], accounts: Mapping[int, GameAccount]
) -> list[Character]:
    if selection.names:
        names = set(map(canonical, selection.names))
        _require("character", names, {row.name for row in rows})
        return [row for row in rows if row.name in names]
    ids = {account.name.upper(): account.id for account in accounts.values()}
    if (prefix := selection.account_prefix) is not None:
        wanted = {name for name in ids if name.startswith(prefix.upper())}
    else:
        wanted = {name.upper() for name in selection.accounts}
        _require("account", wanted, ids.keys())
    chosen = {ids[name] for name in wanted}
    if found := [row for row in rows if row.account in chosen]:
        return found
    what = f"whose name starts with {prefix}" if prefix else f"named {', '.join(sorted(wanted))}"
    raise RealmctlError(f"no character is on an account {what}", "check the spelling")


def _require(what: str, wanted: Set[str], known: Set[str]) -> None:
    if missing := sorted(wanted - known):
        close = get_close_matches(missing[0], known, n=1)
        raise RealmctlError(
            f"there is no {what} named {', '.join(missing)}",
            f"did you mean {close[0]}?" if close else "check the spelling",
        )
