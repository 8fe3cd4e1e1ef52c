"""A plan: every step from the observed realm to the desired one, and all that stands in the way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reconciler.model.actions import Action
from reconciler.model.inventory import Recent
from reconciler.model.pool_memory import PoolMemory
from reconciler.model.queues import QueueReport
from reconciler.model.sighting import Unseen
from reconciler.model.teams import AnyPool, GuildCount, TeamCount

HELD_EARLIER = "the change was beyond a guard when it was made"


class PoolCount(NamedTuple):
    target: int
    online: int
    saved: int


class ZoneCount(NamedTuple):
    """What the director wants in a zone, and why it doesn't have it."""

    zone: int
    wanted: int
    bots: int
    humans: int
    reason: str


class Blocked(NamedTuple):
    """Something that the file asks for and that can't be done. The rest goes on."""

    name: str
    message: str
    hint: str


@dataclass(frozen=True, slots=True)
class Hold:
    """A change that is beyond a guard, and the actions that wait for `realmctl approve`."""

    reasons: Sequence[str]
    actions: Sequence[Action]
    #: Identities that the change adds, and that wait with it since they have something to lose.
    withheld: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Stall:
    """The databases don't look like the realm that we knew, so nothing is planned."""

    id: str
    reason: str
    message: str
    hint: str


@dataclass(frozen=True, slots=True)
class Plan:
    id: str
    revision: str
    pools: Mapping[AnyPool, PoolCount]
    interval_ms: int
    actions: Sequence[Action] = ()
    routine: Sequence[Action] = ()
    zones: Sequence[ZoneCount] = ()
    #: Online bots that have yet to be given something to do.
    idle_bots: int = 0
    notes: Sequence[str] = ()
    blocked: Sequence[Blocked] = ()
    hold: Hold | None = None
    stall: Stall | None = None
    #: What is likely a mistake in the file, and stops nothing.
    warnings: Sequence[str] = ()
    #: What the guards are to remember, once the change is applied.
    recent: Recent | None = None
    #: The id of a stall that an approval has lifted.
    accepted_stall: str | None = None
    #: The keys of bots whose rows were not found.
    missing: Sequence[str] = ()
    #: Set where it can't be told who is in the world, and so whether anything is left to do.
    unseen: Unseen | None = None
    #: Routine work that an operator would look for, in words. It is not drift.
    routine_notes: Sequence[str] = ()
    queues: Sequence[QueueReport] = ()
    teams: Sequence[TeamCount] = ()
    guilds: Sequence[GuildCount] = ()
    #: What the next plan is to start from.
    pool_memory: PoolMemory | None = None
    #: The keys of bots that are backed up before their irreversible steps.
    backed_up: frozenset[str] = frozenset()

    @property
    def converged(self) -> bool:
        return not (self.actions or self.blocked or self.hold or self.stall or self.unseen)

    @property
    def estimated_s(self) -> float:
        return sum(action.paced for action in self.actions) * self.interval_ms / 1000
