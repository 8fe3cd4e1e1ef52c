"""Reserves an account and a creation date for a new character, and finds its row afterwards.

The server queues the insert, alters a taken name silently and has no unique index on names. So a
row is recognised by its account and creation date alone, and "not seen yet" proves nothing.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from reconciler.engine.state.ledger import Ledger
from reconciler.game.accounts import CHARACTERS_PER_ACCOUNT, account_name, ensure_account, mark_for
from reconciler.game.dump import CreationDate, DumpFormat, creation_date
from reconciler.game.rows import Game
from reconciler.model.catalog import Faction
from reconciler.model.inventory import Account, Bot
from reconciler.model.world import Character


class Reservation(NamedTuple):
    account_name: str
    account: int
    created: CreationDate


class Reservations:
    def __init__(
        self,
        game: Game,
        ledger: Ledger,
        characters: dict[int, Character],
        store_id: str,
        commit: Callable[[], None],
    ) -> None:
        self._game, self._ledger, self._characters = game, ledger, characters
        self._store_id, self._commit = store_id, commit
        self.mark = mark_for(store_id, game.characters.name)
        #: Accounts that hold a stranger's character, or are gone.
        self.spoiled_accounts: set[int] = set()
        #: In lower case. The script has found them in the game client's lists.
        self.refused_names: set[str] = set()
        #: The worldserver's run. An upgrade between two can change the table that a dump fills.
        self.run = 0
        self._format: tuple[int, DumpFormat] | None = None

    @property
    def dump_format(self) -> DumpFormat:
        if self._format is None or self._format[0] != self.run:
            self._format = (self.run, DumpFormat(self._game.characters))
        return self._format[1]

    def name_is_free(self, name: str) -> bool:
        """If not, the next plan knows who has it."""
        holders = self._game.named(name)
        self._characters.update((row.guid, row) for row in holders)
        return not holders

    def reserve(self, faction: Faction, now: float) -> Reservation:
        game, ledger = self._game, self._ledger
        while True:
            name, account = self._account_with_room(faction)
            dates = {ledger.bots[key].created for key in ledger.keys_on[account]}
            all_ours = all(row.created in dates for row in game.on_accounts([account]))
            if all_ours and account_name(game.auth, account) == name:
                return Reservation(name, account, creation_date(game.characters, now, dates))
            self.spoiled_accounts.add(account)

    def bind(self, bots: Iterable[Bot]) -> bool:
        """Gives each reserved bot the guid of its row, if that has appeared. True if any has."""
        reserved = {(bot.account, bot.created): bot for bot in bots if bot.guid is None}
        waiting = len(reserved)
        for row in sorted(self._game.on_accounts({account for account, _ in reserved})):
            if bot := reserved.pop((row.account, row.created), None):
                self._characters[row.guid] = row
                self._ledger.put_bot(bot.bound_to(row))
        return len(reserved) < waiting

    def _account_with_room(self, faction: Faction) -> tuple[str, int]:
        ledger = self._ledger
        for name, account, side in reversed(ledger.accounts.values()):
            if side != faction or account in self.spoiled_accounts:
                continue
            if account is None:
                return self._open_account(name, faction)
            if len(ledger.keys_on[account]) < CHARACTERS_PER_ACCOUNT:
                return name, account
        number = len(ledger.accounts) + 1
        return self._open_account(f"RC{self._store_id[:6]}{faction[0]}{number:06}".upper(), faction)

    def _open_account(self, name: str, faction: Faction) -> tuple[str, int]:
        # The auth database is no part of the store's transaction. Recorded first, an account that
        # a crash leaves behind is found again by name, and isn't taken for a restored backup.
        self._ledger.put_account(Account(name, None, faction))
        self._commit()
        account = ensure_account(self._game.auth, name, self.mark, self._game.characters.place)
        self._ledger.put_account(Account(name, account, faction if account else None))
        return (name, account) if account else self._account_with_room(faction)
