"""Keeps the inventory true to the game: levels that bots have gained, and bots that are gone."""

from reconciler.model.actions import Action, Evict, Forget, NoteLevel
from reconciler.model.inventory import Bot
from reconciler.model.realm import PoolId
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.census import Census
from reconciler.plan.settled import unless_settled

_NAMED_IN_A_NOTE = 5


def tidy_records(builder: PlanBuilder) -> list[Action]:
    """Reports characters that are ours no more, and forgets those that can't come back."""
    census, operations = builder.census, builder.in_flight.operations
    altered = sorted(bot.name for bot in census.altered.values())
    gone = sorted(bot for bot in census.gone.values() if not bot.retired)
    for names, what in (
        (altered, "renamed, moved or deleted by someone else, and left alone"),
        ([bot.name for bot in gone], "gone from the database; whoever has the guid is left alone"),
    ):
        if names:
            more = f" and {len(names) - _NAMED_IN_A_NOTE} more" * (len(names) > _NAMED_IN_A_NOTE)
            builder.notes.append(
                f"not ours any more: {', '.join(names[:_NAMED_IN_A_NOTE])}{more} ({what})"
            )
    unwanted = sorted(bot for bot in census.reserved.values() if bot.pool is None)
    if not (gone or unwanted):
        return []
    remade = {action.key for action in builder.actions}
    return [
        Forget(bot.key, bot.name, bot.pool, _why_forgotten(bot))
        for bot in (*gone, *unwanted)
        if bot.key not in remade and bot.key not in operations
    ]


def evict_ghosts(builder: PlanBuilder, *, alone: bool = False) -> None:
    """Before any other step about them, or an identity that is made anew would meet itself."""
    reason = "its character was erased while it was in the world"
    evictions = [Evict(bot.key, bot.name, None, reason) for bot in builder.census.ghosts]
    builder.actions[: len(builder.actions) if alone else 0] = evictions


def levels_gained(builder: PlanBuilder) -> list[Action]:
    """Kept current, so that fixing a pool's level again holds each bot where it is."""
    free = [pool_id for pool_id, pool in builder.desired.pools.items() if not pool.fixed_level]
    inputs = [builder.carryover.revisions[pool_id] for pool_id in free]
    return unless_settled(builder, levels_gained, inputs, lambda: _levels_in(builder.census, free))


def _levels_in(census: Census, free: list[PoolId]) -> list[Action]:
    gained = [
        (bot, player.level)
        for pool_id in free
        for bot in census.pools[pool_id]
        if (player := census.online.get(bot.key)) and player.level != bot.blueprint.level
    ]
    return [
        NoteLevel(bot.key, bot.name, bot.pool, "its pool's level is not fixed", level)
        for bot, level in sorted(gained)
        if "level" not in bot.owed
    ]


def _why_forgotten(bot: Bot) -> str:
    return "it was never made" if bot.guid is None else "its character is gone from the database"
