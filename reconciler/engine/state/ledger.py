"""The controller's copy of the store. A change shows here at once, and is saved by `commit`.

If a commit fails the copy is ahead of the store, so the engine throws the whole ledger away.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from reconciler.database import DatabaseError
from reconciler.model.day import Day
from reconciler.model.inventory import Account, Bot, Inventory
from reconciler.model.journal import Entry
from reconciler.model.profile import Profile
from reconciler.model.tracked import Tracked
from reconciler.store import reads, state
from reconciler.store.changes import Changes
from reconciler.store.lock import Lock


class Ledger:
    def __init__(self, lock: Lock) -> None:
        self.lock = lock
        self.changes = Changes()
        with lock.transaction() as db:
            self._inventory = state.inventory(db, with_days=True)
            self.serial = state.controls(db).serial
            self.revision = state.applied_revision(db)
            self.operations = {op.id: op for op in reads.open_operations(db)}
        self.bots = Tracked(self._inventory.bots)
        self.accounts = dict(self._inventory.accounts)
        self.days = Tracked(self._inventory.days)
        #: The keys of bots that were removed, until the session has dropped what it held of them.
        self.departed: list[str] = []
        self.keys_on: defaultdict[int, set[str]] = defaultdict(set)
        for bot in self.bots.values():
            self.keys_on[bot.account].add(bot.key)
        self.revise(bots=self.bots, accounts=self.accounts, days=self.days)

    @property
    def inventory(self) -> Inventory:
        return self._inventory

    def frozen(self) -> Inventory:
        """A copy that other threads may read."""
        return replace(
            self._inventory,
            bots=self.bots.snapshot(),
            accounts=dict(self.accounts),
            days=self.days.snapshot(),
        )

    def revise(self, **fields: Any) -> None:
        self._inventory = replace(self._inventory, **fields)

    def set_state(self, name: str, value: object) -> None:
        self.changes.state[name] = value

    def put_bot(self, bot: Bot) -> None:
        if old := self.bots.get(bot.key):
            self.keys_on[old.account].discard(bot.key)
        self.keys_on[bot.account].add(bot.key)
        self.bots[bot.key] = self.changes.bots[bot.key] = bot

    def remove_bot(self, key: str) -> None:
        self.keys_on[self.bots.pop(key).account].discard(key)
        self.days.pop(key, None)
        self.changes.remove_bot(key)
        self.departed.append(key)
        for replacement in [bot for bot in self.bots.values() if bot.replaces == key]:
            self.put_bot(replacement._replace(replaces=None))

    def note_paused(self, key: str, *, paused: bool) -> None:
        if self.bots[key].paused != paused:
            self.put_bot(self.bots[key]._replace(paused=paused))

    def put_profile(self, bot: Bot, profile: Profile) -> None:
        """Stores it, and takes its level for the bot's own."""
        self.changes.profiles[bot.key] = profile.to_json()
        self.put_bot(bot._replace(blueprint=bot.blueprint._replace(level=profile.level)))

    def put_account(self, account: Account) -> None:
        self.accounts[account.name] = self.changes.accounts[account.name] = account

    def put_day(self, key: str, day: Day | None) -> None:
        self.changes.days[key] = day
        if day:
            self.days[key] = day
        else:
            self.days.pop(key, None)

    def profile_texts(self, keys: Collection[str]) -> dict[str, str]:
        """Profiles stay in the store: 20,000 of them would double the controller's memory."""
        if not keys:
            return {}
        with self.lock.transaction() as db:
            stored = reads.profiles(db, keys)
        return stored | {key: text for key, text in self.changes.profiles.items() if text}

    def record(self, entry: Entry) -> None:
        self.changes.entries.append(entry)

    def check_serial(self, stored: int) -> None:
        if stored != self.serial:
            raise DatabaseError("the store was replaced while in use, so it is being read again")

    def commit(self) -> list[Entry]:
        """Gives the journal entries that are now safe."""
        if not self.changes:
            return []
        with self.lock.transaction() as db:
            if self.changes.bots or self.changes.accounts:
                self.check_serial(state.controls(db).serial)
                self.serial += 1
                self.set_state(state.SERIAL, self.serial)
            self.changes.save(db)
        saved, self.changes = self.changes, Changes()
        return saved.entries
