"""What realmctl has recorded as its own, and what it remembers between passes."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import RACES, Faction
from reconciler.model.day import Day
from reconciler.model.hooks import Hook
from reconciler.model.parties import Party
from reconciler.model.pool_memory import PoolMemory
from reconciler.model.restoration import Restoration
from reconciler.model.teams import Answers, AnyPool, Summons
from reconciler.model.world import Character

#: The parts of `outfit` that a new character is owed at its first login.
FIRST_LOGIN = frozenset({"level", "spec", "gear", "basics"})


class Bot(NamedTuple):
    """One of our characters, or the reservation for one."""

    #: An identity's name, or `pool#ordinal`.
    key: str
    pool: AnyPool | None
    blueprint: Blueprint
    account: int
    #: Its row's `creation_date` in Unix seconds; no two on an account share one.
    created: int
    #: None until its row has been seen.
    guid: int | None = None
    #: What the realm file said of it when that was last applied, as JSON.
    declared: str = ""
    #: Parts of `outfit` to apply when it is next online.
    owed: frozenset[str] = frozenset()
    #: The worldserver run in which it was made.
    run: int = 0
    #: The key of the bot that rotation made it to replace, until that one is gone.
    replaces: str | None = None
    adopted: bool = False
    retired: bool = False
    #: As the bridge last acknowledged.
    paused: bool = False
    #: The server gave it another name, with which it can never log in.
    misnamed: bool = False

    @property
    def name(self) -> str:
        return self.blueprint.name

    @property
    def faction(self) -> Faction:
        return RACES[self.blueprint.race].faction

    @property
    def target(self) -> dict[str, object]:
        """How an operation names it, so that the Lua bridge can check again."""
        return {"guid": self.guid, "account": self.account, "name": self.name}

    def bound_to(self, row: Character) -> "Bot":
        """The reservation, once a row with its account and creation date has appeared."""
        named = self.blueprint._replace(name=row.name)
        return self._replace(guid=row.guid, blueprint=named, misnamed=row.name != self.name)

    def serves_in(self, row: Character) -> bool:
        """As `is_in`, unless a generated bot has changed faction. One call, for speed."""
        made = self.blueprint
        if row.race != made.race and self.pool and row.race in RACES:
            return RACES[row.race].faction is self.faction and self.is_in(row)
        return (
            row.guid == self.guid
            and row.account == self.account
            and row.created == self.created
            and row.name == made.name
        )

    def is_in(self, row: Character | None) -> bool:
        """The server reuses guids, so all four must agree."""
        return (
            row is not None
            and row.guid == self.guid
            and row.account == self.account
            and row.created == self.created
            and row.name == self.blueprint.name
        )


def pool_key(pool: AnyPool, ordinal: int) -> str:
    return f"{pool}#{ordinal}"


def ordinal_of(key: str) -> int:
    return int(key.partition("#")[2])


class Account(NamedTuple):
    name: str
    #: None until it has been seen in the auth database.
    id: int | None
    #: None for an account that we know of but put no new character on.
    faction: Faction | None


class Applied(NamedTuple):
    """The last realm that passed the guards. It stays JSON because few passes need its content."""

    digest: str
    realm_json: str


class Recent(NamedTuple):
    """What the changes since the last approval, or the last quiet hour, have added up to."""

    changed_at: float
    #: Those of their realms that had bots online which a later one has not.
    realms: tuple[Applied, ...] = ()
    #: The keys of characters.
    deleted: frozenset[str] = frozenset()
    irreversible: frozenset[str] = frozenset()
    #: How many more characters rotation may now erase in a run.
    rotated: int = 0


@dataclass(frozen=True, slots=True)
class Inventory:
    bots: Mapping[str, Bot] = field(default_factory=dict)
    accounts: Mapping[str, Account] = field(default_factory=dict)
    #: How many ordinals each pool has used. They are never used again.
    ordinals: Mapping[str, int] = field(default_factory=dict)
    days: Mapping[str, Day] = field(default_factory=dict)
    applied: Applied | None = None
    #: The zone edits last applied, by area id.
    zones: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    approvals: Set[str] = frozenset()
    #: The id of a change that was held. It stays held, whoever is online later.
    held: str | None = None
    #: Subscriptions made through the operator lane, beside the realm file's.
    hooks: Set[Hook] = frozenset()
    recent: Recent | None = None
    pool_memory: PoolMemory = field(default_factory=PoolMemory)
    parties: Mapping[str, Party] = field(default_factory=dict)
    #: Restores under way, by the bot's key.
    restoring: Mapping[str, Restoration] = field(default_factory=dict)
    #: Both by team.
    summons: Mapping[str, Summons] = field(default_factory=dict)
    answers: Mapping[str, Answers] = field(default_factory=dict)
