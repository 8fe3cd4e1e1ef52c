"""The game's fixed facts: races, classes, zones, professions and mounts.

`data/game.json` holds them, with their sources and caveats.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from pathlib import Path
from typing import Literal, NamedTuple

MAX_LEVEL = 80
RIDING_SKILL = 762
FLYING_MAPS = frozenset({530, 571})


class Faction(StrEnum):
    ALLIANCE = "alliance"
    HORDE = "horde"


class Role(StrEnum):
    TANK = "tank"
    HEALER = "healer"
    DAMAGE = "damage"


class Region(StrEnum):
    EASTERN_KINGDOMS = "eastern_kingdoms"
    KALIMDOR = "kalimdor"
    OUTLAND = "outland"
    NORTHREND = "northrend"


class Gender(IntEnum):
    MALE = 0
    FEMALE = 1


class Quality(IntEnum):
    COMMON = 1
    UNCOMMON = 2
    RARE = 3
    EPIC = 4
    LEGENDARY = 5


class Levels(NamedTuple):
    """A band of levels, both ends included."""

    low: int
    high: int

    def __str__(self) -> str:
        return f"{self.low}-{self.high}"


#: The bands by which levels are counted, where a realm file names none.
DECADES = [Levels(max(low, 1), min(low + 9, MAX_LEVEL)) for low in range(0, MAX_LEVEL + 1, 10)]


@dataclass(frozen=True, slots=True)
class Race:
    id: int
    name: str
    faction: Faction
    home_zone: int
    capital: int
    classes: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Spec:
    #: Playerbots' number for it, and its place in `CharacterClass.specs`.
    index: int
    tab: int
    name: str
    role: Role


@dataclass(frozen=True, slots=True)
class CharacterClass:
    id: int
    name: str
    min_level: int
    specs: tuple[Spec, ...]


@dataclass(frozen=True, slots=True)
class Start:
    """Where a new character stands."""

    map: int
    zone: int
    x: float
    y: float
    z: float
    orientation: float


PointKind = Literal["inn", "town", "start", "graveyard", "wild"]


@dataclass(frozen=True, slots=True)
class Point:
    """Somewhere to stand. Nobody is put at one whose faction is unknown."""

    name: str
    kind: PointKind
    faction: Literal["alliance", "horde", "both", "unknown"]
    map: int
    x: float
    y: float
    z: float
    #: Of the creatures to fight around it; None where none are known.
    level: int | None = None

    def welcomes(self, faction: Faction) -> bool:
        return self.faction in ("both", faction.value)


@dataclass(frozen=True, slots=True)
class Zone:
    id: int
    name: str
    map: int
    kind: Literal["zone", "capital", "area"]
    region: Region
    #: None: open to both.
    faction: Faction | None
    #: None: a capital, or an unknown band.
    levels: Levels | None
    min_level: int
    enabled: bool
    points: tuple[Point, ...]
    weight: float = 1.0
    min_bots: int = 0
    #: The zone that a sub-area lies in, which is what the server reports for anyone there.
    parent: int | None = None
    max_level: int = MAX_LEVEL
    #: The band by which a profile picks its favourite. A seed must always give the same character,
    #: so this stays as it is when the catalog's `levels` are corrected.
    liked_at: Levels | None = None
    #: The realm file wrote its points, so no others may be used.
    own_points: bool = False

    def open_to(self, faction: Faction) -> bool:
        return self.faction in (None, faction)

    def sub_area(self, area_id: int, name: str, points: tuple[Point, ...]) -> "Zone":
        """A part of this zone, with its faction, levels and level limits."""
        return replace(
            self, id=area_id, name=name, kind="area", points=points, min_bots=0, parent=self.id
        )


@dataclass(frozen=True, slots=True)
class Rank:
    step: int
    spell: int
    max_skill: int
    min_level: int
    min_skill: int


@dataclass(frozen=True, slots=True)
class Profession:
    #: Its skill id.
    id: int
    name: str
    primary: bool
    tools: tuple[int, ...]
    ranks: tuple[Rank, ...]


@dataclass(frozen=True, slots=True)
class RidingRank:
    name: str
    spell: int
    min_level: int
    #: None for Cold Weather Flying, which allows flight in Northrend and raises no skill.
    skill_value: int | None


@dataclass(frozen=True, slots=True)
class Stable:
    """Mount spells. The fast ones need the second ground or flying rank."""

    slow: tuple[int, ...]
    fast: tuple[int, ...]


_DATA = json.loads((Path(__file__).parent / "data" / "game.json").read_bytes())


def _zones() -> dict[int, Zone]:
    points: dict[int, list[Point]] = {}
    for zone, *point in _DATA["points"]:
        points.setdefault(zone, []).append(Point(*point))
    rows = _DATA["zones"]
    zones = {
        id_: Zone(
            id_,
            name,
            map_,
            kind,
            Region(region),
            faction and Faction(faction),
            levels and Levels(*levels),
            min_level,
            enabled,
            tuple(points[id_]),
            liked_at=liked and Levels(*liked),
        )
        for id_, name, map_, kind, region, faction, levels, min_level, enabled, liked in rows
    }
    for id_, name, parent in _DATA["sub_areas"]:
        starts = tuple(point for point in points[parent] if point.kind == "start")
        # Its zone has the same point, so any weight here would count that place twice.
        zones[id_] = replace(zones[parent].sub_area(id_, name, starts), weight=0.0)
    return dict(sorted(zones.items()))


RACES: Mapping[int, Race] = {
    id_: Race(id_, name, Faction(faction), home, capital, tuple(classes))
    for id_, name, faction, home, capital, classes in _DATA["races"]
}
CLASSES: Mapping[int, CharacterClass] = {
    id_: CharacterClass(
        id_, name, min_level, tuple(Spec(i, tab, spec, Role(role)) for i, tab, spec, role in specs)
    )
    for id_, name, min_level, specs in _DATA["classes"]
}
#: By race and class.
STARTS: Mapping[tuple[int, int], Start] = {
    (race, class_id): Start(*start)
    for race, classes, *start in _DATA["starts"]
    for class_id in classes
}
ZONES: Mapping[int, Zone] = _zones()
PROFESSIONS: Mapping[int, Profession] = {
    id_: Profession(id_, name, primary, tuple(tools), tuple(Rank(*rank) for rank in ranks))
    for id_, name, primary, tools, ranks in _DATA["professions"]
}
#: Names by item id.
TOOLS: Mapping[int, str] = dict(_DATA["tools"])
#: Slow ground, fast ground, slow flying, fast flying, Cold Weather Flying.
RIDING = tuple(RidingRank(*rank) for rank in _DATA["riding"])
#: By race.
GROUND_MOUNTS: Mapping[int, Stable] = {
    race: Stable(tuple(slow), tuple(fast)) for race, slow, fast in _DATA["ground_mounts"]
}
FLYING_MOUNTS: Mapping[Faction, Stable] = {
    Faction(side): Stable(tuple(slow), tuple(fast)) for side, slow, fast in _DATA["flying_mounts"]
}
#: Names by spell id.
COMPANIONS: Mapping[int, str] = dict(_DATA["companions"])
