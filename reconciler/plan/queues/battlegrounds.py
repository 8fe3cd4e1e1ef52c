"""Battlegrounds: both sides are filled, and a bot makes way for a human who comes later."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from math import ceil

from reconciler.model.catalog import CLASSES, Faction, Levels, Role
from reconciler.model.queue_actions import Enlist
from reconciler.model.queues import BattleCall, QueueReport, battleground
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.queues.vacancies import (
    Demand,
    Release,
    Serving,
    Vacancy,
    beyond_reach,
    levels_of,
    names_of,
    nearest_in,
)

_PLACES_PER_HEALER = 5


def battle_demands(
    builder: PlanBuilder, calls: Sequence[BattleCall], serving: Sequence[Serving]
) -> Iterator[Demand]:
    desired, live = builder.desired, builder.census.live
    for call in calls:
        name, era = battleground(call.battleground)
        since = call.since if any(map(call.waiting.of, Faction)) else None
        demand = Demand(
            QueueReport("battleground", name, names_of(call.humans, live), since), call.since
        )
        if not desired.realm.queues.battlegrounds:
            demand.refuse("`queues.battlegrounds` is off")
        elif not desired.era.includes(era) or call.low > desired.level_cap:
            demand.refuse(beyond_reach(desired))
        for faction in Faction:
            side = [x for x in serving if x.bot.faction is faction and _serves(x, call, demand)]
            _fill_side(builder, call, faction, side, demand)
        # Neither side waits for the other's bots to be made.
        demand.vacancies = _in_turns(demand.vacancies)
        yield demand


def _serves(serving: Serving, call: BattleCall, demand: Demand) -> bool:
    post = serving.post
    if post.battle:
        return post.battle in call.battles
    in_bracket = post.battleground == call.battleground and call.low <= serving.level <= call.high
    return in_bracket and not demand.report.problem


def _places(call: BattleCall, faction: Faction) -> int:
    """For our bots. There is a new battle only for humans that the running ones can't take."""
    crowd = max(call.waiting.of(side) - call.room.of(side) for side in Faction)
    new_battles = ceil(max(crowd, 0) / call.size)
    return call.room.of(faction) + new_battles * call.size - call.waiting.of(faction)


def _fill_side(
    builder: PlanBuilder, call: BattleCall, faction: Faction, side: list[Serving], demand: Demand
) -> None:
    places, report = _places(call, faction), demand.report
    # Those that fight already stay longest, and of those the healers.
    side.sort(key=lambda x: (not x.post.battle, x.post.battle, not _heals(x), x.post.guid))
    demand.kept += side[:places]
    demand.released += [
        Release(each.bot, f"others have its place in {report.name}") for each in side[places:]
    ]
    if report.problem or not report.humans:
        return
    levels = Levels(call.low, min(call.high, builder.desired.level_cap))
    level = nearest_in(levels, max(levels_of(call.humans, builder.census.live)))
    reason = f"{report.humans[0]} needs both sides filled in {report.name}"
    order = Enlist("", "", None, reason, call.humans, call.battleground)
    healers = round(places / _PLACES_PER_HEALER) - sum(map(_heals, side))
    for index in range(places - len(side)):
        role = Role.HEALER if index < healers else Role.DAMAGE
        demand.vacancies.append(Vacancy(faction, levels, level, role, order, any_role=True))


def _heals(serving: Serving) -> bool:
    made_as = serving.bot.blueprint
    return CLASSES[made_as.class_id].specs[made_as.spec].role is Role.HEALER


def _in_turns(vacancies: list[Vacancy]) -> list[Vacancy]:
    sides = ([each for each in vacancies if each.faction is side] for side in Faction)
    return [each for pair in zip_longest(*sides) for each in pair if each]
