"""How many bots each zone is to have at this moment, by its `min_bots` and its schedule."""

from math import ceil
from typing import NamedTuple

from reconciler.model.catalog import Faction
from reconciler.model.realm.windows import first_open
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.population.targets import goals


class Minimum(NamedTuple):
    wanted: int
    remark: str = ""


def minimums(builder: PlanBuilder) -> dict[int, Minimum]:
    written = _written(builder)
    catalog, found = builder.desired.catalog, {}
    for faction in {catalog[zone_id].faction for zone_id in written}:
        zones = {id_: each for id_, each in written.items() if catalog[id_].faction is faction}
        now, usual = _population(builder, faction, sum(each.wanted for each in zones.values()))
        for zone_id, (wanted, remark) in zones.items():
            shrunk = ceil(wanted * now / usual) if now < usual else wanted
            if shrunk < wanted:
                why = f"min_bots {wanted} shrinks to {shrunk} while the target is {now} of {usual}"
                remark = "; ".join(filter(None, (remark, why)))
            found[zone_id] = Minimum(shrunk, remark)
    return found


def _written(builder: PlanBuilder) -> dict[int, Minimum]:
    desired, found = builder.desired, {}
    for zone_id, edit in desired.realm.zones.items():
        zone = desired.catalog[zone_id]
        window = first_open(edit.schedule, builder.moment) if edit.schedule else None
        if window and desired.era.has_zone(zone):
            if window.min_bots:
                found[zone_id] = Minimum(window.min_bots, f"scheduled: {window.describe()}")
        elif zone.min_bots:
            found[zone_id] = Minimum(zone.min_bots)
    return found


def _population(builder: PlanBuilder, faction: Faction | None, claimed: int) -> tuple[int, int]:
    """Of the pools that can fill a faction's zones: now, and as the minimums were written for."""
    now = base = peak = 0
    for pool_id, goal in goals(builder.desired, builder.census, builder.now).items():
        if faction in (None, pool_id.faction):
            pool = builder.desired.pools[pool_id]
            staying = 0 if goal.drain else builder.census.online_in[pool_id]
            now += max(goal.target, staying)
            base, peak = base + pool.target, peak + pool.peak
    # Minimums that would take every bot of a quiet base target were meant for the busy hours.
    return now, (peak if claimed >= base else base)
