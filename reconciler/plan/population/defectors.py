"""Generated bots whose faction was changed in the game. Their zones and guilds would be wrong."""

from reconciler.model.actions import Logout
from reconciler.model.world import BOT
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.population.leaving import must_stay


def plan_defectors(builder: PlanBuilder) -> None:
    """The census has them among the altered, so each one's pool or team fills its place."""
    census = builder.census
    for bot in sorted(census.altered.values()):
        if not bot.is_in(row := census.roster.characters.get(bot.guid or 0)) or row is None:
            continue
        builder.warnings.append(
            f"{bot.name} has changed faction, so it no longer counts for {bot.pool} and stays "
            f"offline: change it back, or let it go with `realmctl release {bot.name}`"
        )
        player = census.live.players.get(row.guid)
        if player and player.flags & BOT and not must_stay(player):
            builder.actions.append(Logout(bot.key, bot.name, bot.pool, "it has changed faction"))
