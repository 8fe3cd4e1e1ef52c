"""Which offline temporary bots are replaced in this run of the worldserver.

The roll depends on the bot and the run alone, so however often it is planned, and across restarts
of realmctl, each bot is considered once for each run.
"""

from typing import NamedTuple

from reconciler.model.inventory import Bot, ordinal_of
from reconciler.model.realm import PoolId
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.generate.dice import Dice, derive
from reconciler.plan.population.targets import Goal

REPLACED = "rotated out; its replacement is saved"


class Turnover(NamedTuple):
    staying: list[Bot]
    #: To be replaced by a bot that is yet to be drawn.
    chosen: list[Bot]
    #: Pairs of an old bot and the reservation for its replacement.
    resumed: list[tuple[Bot, Bot]]
    #: Their replacements are saved, so they can be erased.
    replaced: list[Bot]


def turnover(
    builder: PlanBuilder, pool: PoolId, goal: Goal, offline: list[Bot], reserved: list[Bot]
) -> Turnover:
    if not pool.temporary or not offline:
        return Turnover(offline, [], [], [])
    saved = [bot for bot in builder.census.pools[pool] if not bot.misnamed]
    successors = {bot.replaces: bot for bot in (*saved, *reserved) if bot.replaces}
    result = Turnover([], [], [], [])
    for bot in sorted(offline, key=lambda bot: ordinal_of(bot.key)):
        successor = successors.get(bot.key)
        due = successor is not None or (goal.target > 0 and _is_drawn(builder, bot))
        if not (due and _may_erase(builder, bot)):
            result.staying.append(bot)
        elif successor is None:
            result.chosen.append(bot)
        elif successor.guid is not None:
            result.replaced.append(bot)
        elif successor.key in builder.in_flight.backoff:
            # A failed creation keeps the original, for this run.
            result.staying.append(bot)
        else:
            result.resumed.append((bot, successor))
    return result


def spared_by_acquaintance(bot: Bot) -> bool:
    """Whether a friend or guildmate that isn't ours keeps it from being erased."""
    return bot.pool is not None and not bot.misnamed


def _is_drawn(builder: PlanBuilder, bot: Bot) -> bool:
    rotation, run = builder.desired.realm.rotation, builder.census.roster.run
    if bot.run == run:
        return False
    if builder.now < (of_age := bot.created + rotation.min_age_hours * 3600):
        builder.review_at(of_age)
        return False
    return Dice(derive(bot.blueprint.seed, "rotation", run)).fraction() * 100 < rotation.percent


def _may_erase(builder: PlanBuilder, bot: Bot) -> bool:
    census = builder.census
    return not (
        bot.retired
        or bot.key in census.online
        or bot.name in builder.protected
        or bot.guid in census.cherished
    )
