"""Binds to dungeons, and who may enter one. Each map has one instance here, with the map's id."""

from simulator.dbqueue import delete, insert
from simulator.entities import Player, World
from simulator.gamedata import INSTANCES, STARTS, Point, point_in


def graveyard(map_id: int) -> Point | None:
    """Where the core puts a ghost, or anyone whom it throws out. None but for a dungeon."""
    inside = INSTANCES.get(map_id)
    return point_in(inside.outside) if inside and inside.outside else None


def may_enter(player: Player, map_id: int) -> bool:
    inside = INSTANCES.get(map_id)
    return inside is None or map_id == player.position.map or player.level >= inside.min_level


def bind(player: Player) -> None:
    """Entering is enough, with no boss killed."""
    world, map_id = player.world, player.position.map
    if graveyard(map_id) and map_id not in world.binds.setdefault(player.guid, set()):
        world.binds[player.guid].add(map_id)
        row = {"guid": player.guid, "instance": map_id, "extended": 0}
        world.db.write("characters", insert("character_instance", row))


def unbind(world: World, guid: int, map_id: int) -> None:
    if map_id in world.binds.get(guid, ()):
        world.binds[guid].remove(map_id)
        world.db.write("characters", delete("character_instance", guid=guid, instance=map_id))


def unbind_elsewhere(world: World, guid: int) -> None:
    """What leaving a group does: every bind goes, but the one to where the player stands."""
    player = world.find(guid)
    for map_id in world.binds.get(guid, set()) - {player.position.map if player else None}:
        unbind(world, guid, map_id)


def place_at_login(player: Player) -> Point:
    map_id = player.position.map
    if map_id in INSTANCES and INSTANCES[map_id].kind == "battleground":
        return STARTS[player.race, player.class_id]
    is_bound = map_id in player.world.binds.get(player.guid, ())
    return player.position if is_bound else graveyard(map_id) or player.position


def load(world: World) -> None:
    for row in world.db.rows("character_instance"):
        world.binds.setdefault(row["guid"], set()).add(row["instance"])
