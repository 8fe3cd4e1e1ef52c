"""mod-realmctl's sleeping bots. Neither the core nor Playerbots updates one."""

from simulator.entities import Player, World

EMPTY_PHASE = 1 << 31
_LOOK_EVERY_MS = 200


def _is_occupied(bot: Player) -> bool:
    busy = bot.destination or bot.in_combat or bot.on_flight or bot.trade
    return bool(busy) or not (bot.in_world and bot.alive)


def put_to_sleep(bot: Player) -> bool:
    world = bot.world
    if bot.ai and not (bot.guid in world.sleepers or _is_occupied(bot) or bot.casting):
        bot.health, bot.mana = bot.max_health, bot.max_mana
        world.sleepers[bot.guid] = bot.position
        _watch(world)
    return bot.guid in world.sleepers


def disturb(bot: Player) -> None:
    if bot.world.sleepers.pop(bot.guid, None):
        bot.world.disturbed.append(bot.guid)


def _watch(world: World) -> None:
    def look() -> None:
        world.watches_sleepers = False
        for bot in world.online(world.sleepers):
            if _is_occupied(bot) or bot.distance_to(world.sleepers[bot.guid]) > 1:
                disturb(bot)
        _watch(world)

    if world.sleepers and not world.watches_sleepers:
        world.watches_sleepers = True
        world.after(_LOOK_EVERY_MS, look)
