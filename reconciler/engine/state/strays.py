"""Finds the signs that one database is older than another, which accounts alone don't give.

Nobody can log in to our accounts. So a character on one that the store doesn't know was released,
was put there by a GM, or was ours at a time that the store no longer has.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from sqlalchemy import Connection

from reconciler.engine.state.ledger import Ledger
from reconciler.game.account_names import account_names
from reconciler.game.rows import Game
from reconciler.model.inventory import Inventory
from reconciler.model.world import Character, Roster
from reconciler.store import reads

Reading = Callable[[], AbstractContextManager[Connection]]

_ALL = 10**9


def with_doubts(roster: Roster, game: Game, inventory: Inventory, store: Reading) -> Roster:
    strays = _unreleased(_unknown_rows(roster, inventory), store)
    return replace(roster, strays=strays, lost_accounts=_lost_accounts(roster, game, inventory))


class StrayWatch:
    """For a controller, which knows that the store is whole for as long as it has held it."""

    def __init__(self, game: Game, ledger: Ledger) -> None:
        self._game, self._ledger = game, ledger
        self._since: float | None = None
        self._strays: set[tuple[int, int]] = set()

    def with_doubts(self, roster: Roster, now: float) -> Roster:
        ledger = self._ledger
        unknown = _unknown_rows(roster, ledger.inventory)
        new = [row for row in unknown if (row.guid, row.created) not in self._strays]
        if self._since is None:
            self._since = now
        else:
            new = [row for row in new if row.created < self._since or self._was_ours(row)]
        self._strays |= {(r.guid, r.created) for r in _unreleased(new, ledger.lock.transaction)}
        strays = [row for row in unknown if (row.guid, row.created) in self._strays]
        # Closed to new characters, they need no explaining to the next controller.
        shared = {row.account for row in unknown} - {row.account for row in strays}
        for account in [each for each in ledger.accounts.values() if each.id in shared]:
            ledger.put_account(account._replace(faction=None))
        lost = _lost_accounts(roster, self._game, ledger.inventory)
        return replace(roster, strays=strays, lost_accounts=lost)

    def _was_ours(self, row: Character) -> bool:
        with self._ledger.lock.transaction() as db:
            return bool(reads.journal(db, reads.JournalFilter(row.name, ("delete", "forget")), 1))


def _unknown_rows(roster: Roster, inventory: Inventory) -> list[Character]:
    in_use = {account.id for account in inventory.accounts.values() if account.faction}
    dates = {bot.guid: bot.created for bot in inventory.bots.values()}
    rows = roster.characters.values()
    found = [row for row in rows if dates.get(row.guid) != row.created and row.account in in_use]
    if not found:
        return []
    # Those that are being made, and those whose date alone has changed.
    bots = inventory.bots.values()
    known = {(bot.account, part) for bot in bots for part in (bot.created, (bot.guid, bot.name))}
    return [
        row
        for row in found
        if known.isdisjoint({(row.account, row.created), (row.account, (row.guid, row.name))})
    ]


def _unreleased(rows: Sequence[Character], store: Reading) -> list[Character]:
    if not rows:
        return []
    with store() as db:
        entries = reads.journal(db, reads.JournalFilter(kinds=("release",)), _ALL)
    let_go = {(e.before.get("guid"), e.before.get("created")) for e in entries if e.before}
    return [row for row in rows if (row.guid, row.created) not in let_go]


def _lost_accounts(roster: Roster, game: Game, inventory: Inventory) -> list[str]:
    unmarked = {
        account.id: account.name
        for account in inventory.accounts.values()
        if account.faction and account.id and roster.marked_accounts.get(account.name) != account.id
    }
    if not unmarked:
        return []
    # The mark names the characters database, which may have been renamed since.
    names = account_names(game.auth, unmarked)
    holding = {row.account for row in roster.characters.values()}
    return [name for id_, name in unmarked.items() if id_ in holding and names.get(id_) != name]
