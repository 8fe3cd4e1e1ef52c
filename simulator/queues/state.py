"""What a run holds of its queues."""

from dataclasses import dataclass, field
from typing import NamedTuple

from simulator.entities import Group, Player, World
from simulator.gamedata import Point

TANK, HEALER, DAMAGE = 2, 4, 8


class Dungeon(NamedTuple):
    id: int
    map: int
    low: int
    high: int
    expansion: int


@dataclass(eq=False)
class Ticket:
    """A player or a group in the Dungeon Finder."""

    roles: dict[Player, int]
    dungeons: set[Dungeon]
    name: str = ""
    proposed: bool = False


@dataclass(eq=False)
class Run:
    """What the Finder knows of a group that it made."""

    dungeon: Dungeon
    roles: dict[int, int]
    finished: bool = False


class Battleground(NamedTuple):
    id: int
    map: int
    fewest: int
    most: int
    #: The lowest level of each bracket.
    brackets: tuple[int, ...]


@dataclass(eq=False)
class Battle:
    id: int
    kind: Battleground
    low: int
    raids: dict[str, Group] = field(default_factory=dict)
    over: bool = False


@dataclass(eq=False)
class Place:
    """A player or a group in a battleground's queue, and then each of them in its battle."""

    players: list[Player]
    kind: Battleground
    low: int
    premade: bool = False
    battle: Battle | None = None
    inside: bool = False


@dataclass
class Queues:
    tickets: list[Ticket] = field(default_factory=list)
    runs: dict[Group, Run] = field(default_factory=dict)
    places: list[Place] = field(default_factory=list)
    battles_started: int = 0
    entry_points: dict[int, Point] = field(default_factory=dict)
    #: Guids that nothing can attack.
    sheltered: set[int] = field(default_factory=set)
    #: For tests: pairs of guids that ignore each other, and guids that no queue manages to move.
    ignores: set[frozenset[int]] = field(default_factory=set)
    immovable: set[int] = field(default_factory=set)


def of(world: World) -> Queues:
    if not isinstance(world.queues, Queues):
        world.queues = Queues()
    return world.queues
