"""Damage and its hooks, death, and a bot's way back from it."""

from itertools import count

from simulator import instances, lifecycle, playerbots, social
from simulator.entities import GHOST, Player, Unit
from simulator.factory import Factory

# A dead bot thinks of releasing its spirit at this interval, and does so one time in five.
RELEASE_CHECK_MS, RELEASE_CHANCE = 2_000, 0.2
GIVE_UP_MS, CORPSE_RUN_MS = 5_000, 90_000
DEATHS_BEFORE_RESET = 5
# For each path: the hook before mitigation of a player and of a creature, and the damage type.
PATHS = {
    "direct": (None, None, 0),
    "melee": (69, 10, 0),
    "spell": (70, 11, 1),
    "periodic": (68, 9, 2),
    "instakill": (None, None, 3),
    "environment": (None, None, 5),
}


def deal_damage(attacker: Unit | None, victim: Unit, damage: int, path: str = "direct") -> None:
    """Hooks belong to the attacker, so none sees damage that has no attacker."""
    if not victim.alive:
        return
    ale, pair = victim.world.ale, (attacker, victim)
    by_player, by_creature, kind = PATHS[path]
    if attacker:
        family, early = ("player", by_player) if is_player(attacker) else ("creature", by_creature)
        if early:
            damage = ale.amount(family, early, pair, damage)
        if path == "melee":
            # Modifiers apply after the early hook, which is why a clamp there is not enough.
            damage += damage // 2
        if path == "instakill":
            damage = victim.health
        if is_player(attacker):
            damage = ale.amount(family, 72, pair, damage, kind)
        damage = ale.amount(family, 66 if is_player(attacker) else 7, pair, damage)
    if damage and damage >= victim.health:
        kill(attacker, victim)
    else:
        victim.health -= damage


def is_player(unit: Unit) -> bool:
    return isinstance(unit, Player)


def kill(killer: Unit | None, victim: Unit) -> None:
    if not victim.alive:
        return
    victim.health = 0
    die(victim)
    if killer and is_player(victim):
        victim.world.ale.player_event(6 if is_player(killer) else 8, killer, victim)
    elif killer and is_player(killer):
        victim.world.ale.player_event(7, killer, victim)


def die(victim: Unit) -> None:
    victim.alive = False
    if isinstance(victim, Player):
        lifecycle.dismount(victim)
        victim.companion = None
        lifecycle.stop_combat(victim)
        if victim.ai:
            victim.ai.deaths += not victim.ai.master
            checks = next(n for n in count(1) if victim.world.random.random() < RELEASE_CHANCE)
            lifecycle.later(victim, checks * RELEASE_CHECK_MS, lambda: _release(victim))


def _release(bot: Player) -> None:
    if not bot.alive and not bot.flags & GHOST:
        bot.flags |= GHOST
        bot.health = 1
        if bot.ai and not bot.ai.master:
            # Releasing counts as a death too.
            bot.ai.deaths += 1
        bot.world.ale.player_event(35, bot)
        bot.world.ale.player_event(73, bot)
        if outside := instances.graveyard(bot.position.map):
            lifecycle.teleport(bot, outside)
        run_to_corpse(bot)


def run_to_corpse(bot: Player) -> None:
    """A bot without a master that has died too often is reset, in place of the run."""
    gives_up = bot.ai and not bot.ai.master and bot.ai.deaths >= DEATHS_BEFORE_RESET

    def come_back() -> None:
        if bot.flags & GHOST:
            revive_elsewhere(bot) if gives_up else resurrect(bot, 0.5)

    lifecycle.later(bot, GIVE_UP_MS if gives_up else CORPSE_RUN_MS, come_back)


def resurrect(player: Player, fraction: float) -> None:
    if player.world.ale.allows(59, player):
        player.alive = True
        player.flags &= ~GHOST
        if fraction > 0:
            player.health = int(player.max_health * min(fraction, 1))
        player.world.ale.player_event(36, player)


def refresh(bot: Player) -> None:
    """The random bot manager's `Refresh`: bags, spec, strategies and group all go."""
    if bot.ai:
        if not bot.alive:
            resurrect(bot, 1)
            playerbots.reset_strategies(bot.ai)
        Factory(bot, bot.level).refresh()
        social.leave_group(bot.world, bot.guid)


def revive_elsewhere(bot: Player) -> None:
    """The manager's `Revive`, which any bot without a master gets after too many deaths."""
    if bot.ai:
        bot.ai.deaths = 0
    refresh(bot)
    playerbots.teleport_at_random(bot)
