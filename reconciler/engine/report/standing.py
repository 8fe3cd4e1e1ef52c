"""What the era and the pools' shapes mean for one bot or zone, for `why` and `zones`."""

from reconciler.engine.state.observe import ActualState
from reconciler.model.catalog import Zone
from reconciler.model.inventory import Bot
from reconciler.model.plan import Plan
from reconciler.model.realm import PoolId
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.bench import level_now
from reconciler.plan.population.following import followed_levels
from reconciler.plan.population.misfits import Misfits
from reconciler.plan.population.targets import goals


def place_of(actual: ActualState, desired: DesiredState, plan: Plan, bot: Bot) -> str | None:
    """Why its pool has a place for it, or has none."""
    desired, memory = desired.at(actual.now), plan.pool_memory or actual.inventory.pool_memory
    census = Census([bot], actual.observed, ())
    level = level_now(census, bot)
    if later := desired.too_early_for(bot, level):
        today = desired.local(actual.now).date()
        coming = (phase for phase in desired.realm.realm.phases if phase.from_ > today)
        welcoming = (p for p in coming if not desired.in_era(p.era).too_early_for(bot, level))
        first = next(welcoming, None)
        until = f" until {first.era} starts on {first.from_}" if first else ""
        return f"none{until}; it is of a later era: {later}"
    if not isinstance(bot.pool, PoolId):
        return None
    if misfit := Misfits(desired, census, bot.pool, memory).why(bot):
        return f"none; {misfit}"
    place = f"in {bot.pool}: {goals(desired, census, actual.now)[bot.pool].because}"
    follow, humans = desired.pools[bot.pool].follow_humans, followed_levels(desired, memory.humans)
    nearest = min(humans, key=lambda human: abs(human - level), default=0)
    if follow and nearest and abs(nearest - level) <= follow.within:
        return f"{place}; it follows a human of level {nearest}"
    return place


def closed_by_era(desired: DesiredState, zone: Zone) -> str:
    return "" if desired.era.has_zone(zone) else f"not in {desired.era.era}"
