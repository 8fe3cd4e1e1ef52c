"""Walks that a script orders. They are straight, over ground with no walls."""

from math import atan2, hypot

from simulator import lifecycle
from simulator.entities import Player
from simulator.gamedata import Point

RUN_YARDS_PER_S, RIDING_FASTER, STEP_MS = 7, 1.6, 200
_BEHIND_YARDS = 2


def walk(player: Player, goal: Point) -> None:
    world = player.world
    player.walk_to = goal

    def step(origin: Point, since_ms: int) -> None:
        if player.walk_to is not goal:
            return
        # Playerbots stops a bot that is to stay, and moves one that fights.
        held = not player.alive or player.in_combat or "stay" in player.strategies
        if held or player.destination or player.position != origin:
            player.walk_to = None
            return
        if player.guid in world.sleepers:
            go_on()
            return
        speed = RUN_YARDS_PER_S * (RIDING_FASTER if player.mount else 1)
        yards = speed * (world.ms() - since_ms) / 1000
        _advance(player, goal, yards)
        for other in player.group.online if player.group else ():
            if _follows(other, player) and other.guid not in world.sleepers:
                gap = other.distance_to(player.position) - _BEHIND_YARDS
                _advance(other, player.position, min(yards, max(gap, 0)))
        if player.position[1:3] == goal[1:3]:
            player.walk_to = None
        else:
            go_on()

    def go_on() -> None:
        origin, now_ms = player.position, world.ms()
        lifecycle.later(player, STEP_MS, lambda: step(origin, now_ms))

    go_on()


def _follows(bot: Player, leader: Player) -> bool:
    is_free = bot.alive and bot.in_world and not (bot.destination or bot.in_combat)
    is_told = bot.ai is not None and bot.ai.master is leader and "follow" in bot.strategies
    return is_free and is_told and bot.position.map == leader.position.map


def _advance(player: Player, goal: Point, yards: float) -> None:
    here, zone = player.position, player.zone
    dx, dy, dz = goal.x - here.x, goal.y - here.y, goal.z - here.z
    if yards >= hypot(dx, dy):
        player.position = goal._replace(o=atan2(dy, dx))
    else:
        share = yards / hypot(dx, dy)
        x, y, z = here.x + dx * share, here.y + dy * share, here.z + dz * share
        player.position = Point(here.map, x, y, z, atan2(dy, dx))
    player.seems_to_fall |= player.is_bot and dz < 0
    if player.zone != zone:
        player.world.ale.player_event(27, player, player.zone, player.zone)
