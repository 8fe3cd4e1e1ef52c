"""Static facts of the game: races, classes, zones and spells."""

import json
from functools import lru_cache
from importlib.resources import files
from typing import Any, NamedTuple


class Point(NamedTuple):
    map: int
    x: float
    y: float
    z: float
    o: float = 0.0

    @classmethod
    def of_row(cls, row: Any) -> "Point":
        return cls(*(row[f"position_{key}" if key in "xyz" else key] for key in _POINT_COLUMNS))


_POINT_COLUMNS = ("map", "x", "y", "z", "orientation")


def data_file(name: str) -> str:
    return files("simulator").joinpath("data", name).read_text(encoding="utf-8")


GAME: dict[str, Any] = json.loads(data_file("game.json"))
RACES = {race["id"]: race for race in GAME["races"]}
CLASSES = {class_["id"]: class_ for class_ in GAME["classes"]}
ZONES = {zone["id"]: zone for zone in GAME["zones"]}
STARTS = {(row["race"], row["class"]): Point.of_row(row) for row in GAME["starts"]}

MAX_LEVEL = 80
# The class, the map on which it starts, and the spell without which it cannot leave that.
DEATH_KNIGHT, EBON_HOLD, DEATH_GATE = 6, 609, 50977
CONTINENTS = {0: "Eastern Kingdoms", 1: "Kalimdor", 530: "Outland", 571: "Northrend"}


class Instance(NamedTuple):
    zone: int
    kind: str
    name: str
    min_level: int = 0
    #: The zone of a dungeon's graveyard.
    outside: int = 0


INSTANCES = {
    **{
        map_id: Instance(zone, "dungeon", *rest)
        for map_id, zone, *rest in json.loads(data_file("dungeons.json"))["dungeons"]
    },
    409: Instance(2717, "raid", "Molten Core"),
    30: Instance(2597, "battleground", "Alterac Valley"),
    489: Instance(3277, "battleground", "Warsong Gulch"),
    529: Instance(3358, "battleground", "Arathi Basin"),
    566: Instance(3820, "battleground", "Eye of the Storm"),
    607: Instance(4384, "battleground", "Strand of the Ancients"),
    628: Instance(4710, "battleground", "Isle of Conquest"),
}

# A rank of a profession or of riding: the skill that it opens, and up to what value.
PRIMARY_PROFESSIONS = frozenset({164, 165, 171, 182, 186, 197, 202, 333, 393, 755, 773})
SKILL_SPELLS = {spell: (skill, limit) for spell, skill, limit in GAME["skill_spells"]}
RIDING = 762
GROUND_MOUNTS = {mounts["race"]: mounts for mounts in GAME["ground_mounts"]}
FLYING_MOUNTS = {mounts["faction"]: mounts for mounts in GAME["flying_mounts"]}
FLYING_SPELLS = {spell for row in FLYING_MOUNTS.values() for spell in row["slow"] + row["fast"]}
MOUNT_SPELLS = FLYING_SPELLS | {
    spell for row in GROUND_MOUNTS.values() for spell in row["slow"] + row["fast"]
}
COMPANION_SPELLS = set(GAME["companions"])

_POINTS: dict[int, list[tuple[float, float, int]]] = {}
for _zone in GAME["zones"]:
    for _map, _x, _y, _ in _zone["points"]:
        _POINTS.setdefault(_map, []).append((_x, _y, _zone["id"]))


def is_valid(point: Point) -> bool:
    known = point.map in _POINTS or point.map in INSTANCES
    return known and all(abs(value) <= 17066 for value in (point.x, point.y, point.z))


@lru_cache(maxsize=4096)
def zone_at(point: Point) -> int:
    """There is no terrain, so a place belongs to the zone of the nearest known point."""
    if point.map in INSTANCES:
        return INSTANCES[point.map].zone
    x, y = point.x, point.y
    return min(_POINTS[point.map], key=lambda near: (near[0] - x) ** 2 + (near[1] - y) ** 2)[2]


def point_in(zone: int) -> Point | None:
    if zone in ZONES:
        return Point(*ZONES[zone]["points"][0])
    return next((Point(m, 0, 0, 0) for m, inside in INSTANCES.items() if inside.zone == zone), None)
