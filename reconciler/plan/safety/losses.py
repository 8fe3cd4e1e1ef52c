"""What a change of the realm file takes from characters for good.

It goes by the two files and the inventory, and not only by the plan: a step that has to wait, for
a human or for the worldserver, must not get past the guards.
"""

import math
from collections.abc import Iterator

from reconciler.model.actions import Delete, Demote, Rotate
from reconciler.model.inventory import Bot
from reconciler.model.realm import Lifecycle
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState
from reconciler.plan.edits import redeclaration


def ending(desired: DesiredState, census: Census, end: Lifecycle) -> set[str]:
    """The identities in that state that have a character, or may turn out to have one."""
    return {
        name
        for name, identity in desired.identities.items()
        if identity.state is end
        and (bot := census.known(name))
        and not (bot.retired or bot.misnamed)
    }


def losing_levels(old: DesiredState, new: DesiredState, census: Census) -> set[str]:
    return {
        bot.key
        for bot, level in _at_risk(new, census)
        if (left := _level_under(new, bot, level)) < level and left < _level_under(old, bot, level)
    }


def planned_deletes(builder: PlanBuilder) -> set[str]:
    """A temporary bot is rotation's to erase, and a misnamed one was never of use."""
    return {
        x.key
        for x in builder.actions
        if isinstance(x, Delete)
        and not (x.pool and x.pool.temporary)
        and not builder.census.owned[x.key].misnamed
    }


def planned_irreversibles(builder: PlanBuilder) -> set[str]:
    return {x.key for x in builder.actions if x.irreversible and not isinstance(x, Delete | Rotate)}


def newly_rotated(old: DesiredState, new: DesiredState, census: Census) -> int:
    """How many more of the old realm's temporary bots one run of the worldserver may erase."""
    was, becomes = old.realm.rotation, new.realm.rotation
    # Those that were too young had no chance of it at all.
    sooner = becomes.min_age_hours < was.min_age_hours
    percent = becomes.percent - (0 if sooner else was.percent)
    exposed = sum(
        max(len(census.pools[pool_id]), pool.target, *(each.target for each in pool.schedule))
        for pool_id, pool in old.pools.items()
        if pool_id.temporary
    )
    return max(math.ceil(exposed * percent / 100), 0)


def _at_risk(new: DesiredState, census: Census) -> Iterator[tuple[Bot, int]]:
    """With the level that each has, or is owed."""
    rows, online = census.roster.characters, census.online
    for key, bot in census.owned.items():
        level, made_at = (online.get(key) or rows[bot.guid or 0]).level, bot.blueprint.level
        if "level" in bot.owed:
            level = max(level, made_at)
        written = new.written(bot) if bot.pool is None or bot.declared else None
        if level > made_at or (written and written.level and written.level < level):
            yield bot, level


def _level_under(desired: DesiredState, bot: Bot, level: int) -> int:
    if bot.retired or (bot.pool is None and bot.key not in desired.identities):
        return level
    declared = desired.declared(bot)
    edit = redeclaration(desired, bot, declared, level) if declared != bot.declared else None
    return edit.blueprint.level if isinstance(edit, Demote) else desired.intended_level(bot, level)
