"""Who waits in the game's queues and which of our bots serve there, as the script tells it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, TypeAdapter

from reconciler.model.catalog import Faction, Role
from reconciler.model.eras import Era
from reconciler.model.journal import Json

#: The Dungeon Finder's bit for each role.
ROLE_BITS: Mapping[Role, int] = {Role.TANK: 2, Role.HEALER: 4, Role.DAMAGE: 8}
#: The keys of bots that were made for queues begin with it, as in `queue/horde#3`.
MADE_FOR_QUEUES = "queue/"
#: For one whose name is not known.
A_DUNGEON = "a dungeon"

_Headcount = Annotated[int, Field(ge=0, le=10_000)]


class Battleground(NamedTuple):
    name: str
    era: Era


_BATTLEGROUNDS = {
    1: Battleground("Alterac Valley", Era.CLASSIC),
    2: Battleground("Warsong Gulch", Era.CLASSIC),
    3: Battleground("Arathi Basin", Era.CLASSIC),
    7: Battleground("Eye of the Storm", Era.TBC),
    9: Battleground("Strand of the Ancients", Era.WOTLK),
    30: Battleground("Isle of Conquest", Era.WOTLK),
    32: Battleground("a random battleground", Era.WOTLK),
}


def battleground(id_: int) -> Battleground:
    """By its id in BattlemasterList.dbc. A realm's own is of no later era."""
    return _BATTLEGROUNDS.get(id_) or Battleground(f"battleground {id_}", Era.CLASSIC)


@dataclass(frozen=True, slots=True)
class Choice:
    """A dungeon that the humans may be given, and the levels that it lets in."""

    id: int
    low: int
    high: int
    expansion: int = 0


@dataclass(frozen=True, slots=True)
class DungeonCall:
    """A human, or a group with humans in it, that is in the Dungeon Finder or came from it."""

    humans: tuple[int, ...]
    faction: Faction
    #: `running` is a dungeon that takes a new member now; `inside` is any other.
    state: Literal["queued", "proposed", "running", "inside"]
    name: str
    #: All of the group, online or not, and the `ROLE_BITS` of each.
    members: Annotated[tuple[int, ...], Field(max_length=40)]
    roles: Annotated[tuple[int, ...], Field(max_length=40)]
    dungeons: tuple[Choice, ...]
    since: float
    #: It is a group that the Finder made. The game joins no two of those.
    matched: bool = False
    #: Other waiting humans that the game keeps apart from these, by an ignore list.
    avoids: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Sides:
    alliance: _Headcount = 0
    horde: _Headcount = 0

    def of(self, faction: Faction) -> int:
        return self.horde if faction is Faction.HORDE else self.alliance


@dataclass(frozen=True, slots=True)
class BattleCall:
    """One bracket of one battleground, with humans in its queue or in its battles."""

    humans: tuple[int, ...]
    battleground: int
    low: int
    high: int
    #: Of one side, in a new battle.
    size: Annotated[int, Field(ge=1, le=1000)]
    #: Those who have no invitation yet, with their groups.
    waiting: Sides
    #: The battles that have a human, and the places there that are empty or held by our bots.
    battles: tuple[int, ...]
    room: Sides
    #: When the longest wait began, while anyone is not yet inside.
    since: float


@dataclass(frozen=True, slots=True)
class Post:
    """A bot of ours that a queue holds."""

    guid: int
    #: `idle` is in no queue yet or any more; `spent` has nobody left to serve.
    state: Literal["idle", "queued", "proposed", "inside", "stuck", "spent"]
    since: float
    #: It was logged in for a queue, over its pool's target.
    lent: bool = False
    role: Role | None = None
    dungeons: tuple[int, ...] = ()
    #: A human of its group in the Dungeon Finder.
    human: int = 0
    battleground: int = 0
    battle: int = 0


@dataclass(frozen=True, slots=True)
class Waiting:
    """All that mod-ale alone tells of a human in a queue."""

    human: int
    kind: Literal["dungeon", "battleground"]
    since: float


@dataclass(frozen=True, slots=True)
class QueueView:
    #: False without mod-realmctl. Then only `unserved` is told: the humans in any queue.
    fillable: bool = True
    unserved: tuple[Waiting, ...] = ()
    dungeons: tuple[DungeonCall, ...] = ()
    battles: tuple[BattleCall, ...] = ()
    posts: tuple[Post, ...] = ()
    #: Bots that lately got stuck, fell out of a queue or were voted out.
    unfit: tuple[int, ...] = ()

    @classmethod
    def of(cls, told: object, clock_ahead_s: float = 0) -> "QueueView":
        """With its times moved from the worldserver's clock to ours."""
        if told == {}:
            return cls()
        view = _adapter().validate_python(told)
        return replace(
            view,
            unserved=tuple(replace(x, since=x.since - clock_ahead_s) for x in view.unserved),
            dungeons=tuple(replace(x, since=x.since - clock_ahead_s) for x in view.dungeons),
            battles=tuple(replace(x, since=x.since - clock_ahead_s) for x in view.battles),
            posts=tuple(replace(x, since=x.since - clock_ahead_s) for x in view.posts),
        )

    @classmethod
    def in_event(cls, event: Json, now: float) -> "QueueView":
        at = event.get("at")
        return cls.of(event.get("queues", {}), at - now if isinstance(at, int | float) else 0)

    def as_json(self) -> Json:
        dumped: Json = _adapter().dump_python(self, mode="json", exclude_defaults=True)
        return dumped

    def post_of(self, guid: int) -> Post | None:
        return next((post for post in self.posts if post.guid == guid), None)


@cache
def _adapter() -> TypeAdapter[QueueView]:
    """Made when first needed, since most commands never see a queue."""
    return TypeAdapter(QueueView)


class QueueReport(NamedTuple):
    """What a plan makes of one party or one bracket."""

    kind: Literal["dungeon", "battleground"]
    name: str
    humans: tuple[str, ...]
    #: None once the humans are inside.
    waiting_since: float | None
    #: Those that serve it, and those on their way.
    bots: tuple[str, ...] = ()
    coming: tuple[str, ...] = ()
    #: Places that no bot can be found for, and why it is not filled.
    missing: int = 0
    problem: str | None = None

    def sentence(self, now: float) -> str:
        who, many = " and ".join(self.humans), len(self.humans) > 1
        if self.waiting_since is None:
            where = f"{'are' if many else 'is'} in {self.name}"
        else:
            waited = max(round(now - self.waiting_since), 0)
            where = f"{'have' if many else 'has'} waited {waited} s for {self.name}"
        counts = {"serving": len(self.bots), "coming": len(self.coming), "missing": self.missing}
        bots = ", ".join(f"{number} {word}" for word, number in counts.items() if number)
        return "; ".join(filter(None, [f"{who} {where}", bots and f"bots: {bots}", self.problem]))

    def as_json(self, now: float) -> Json:
        fields, since = self._asdict(), self.waiting_since
        del fields["waiting_since"]
        names = {key: list(fields[key]) for key in ("humans", "bots", "coming")}
        waiting_s = None if since is None else max(round(now - since), 0)
        return fields | names | {"waiting_s": waiting_s, "summary": self.sentence(now)}
