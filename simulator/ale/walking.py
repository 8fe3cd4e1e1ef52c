"""ALE's methods for walking, the lie of the land, and binds to dungeons."""

from functools import cache

from simulator import instances, walking
from simulator.ale.objects import Map
from simulator.entities import Player
from simulator.gamedata import ZONES, Point
from simulator.scripting.binding import U32, getters, method

# An invitation is answered at once here.
getters(Player, GetGroupInvite=lambda player: None)


@cache
def _known_points(map_id: int) -> list[Point]:
    return [Point(*p) for zone in ZONES.values() for p in zone["points"] if p[0] == map_id]


@method
def MoveTo(player: Player, id_: U32, x: float, y: float, z: float) -> None:
    walking.walk(player, Point(player.position.map, x, y, z))


@method
def GetHeight(place: Map, x: float, y: float) -> float | None:
    """The ground is level with the nearest known point, and so has cliffs between them."""
    points = _known_points(place.id)
    return min(points, key=lambda p: (p.x - x) ** 2 + (p.y - y) ** 2).z if points else None


@method
def UnbindInstance(player: Player, map_id: U32, difficulty: U32 = 0) -> None:
    if difficulty == 0:
        instances.unbind(player.world, player.guid, map_id)
