"""How many of each pool should be online at this moment."""

from typing import NamedTuple

from reconciler.model.realm import Pool, PoolId, Surplus
from reconciler.model.realm.windows import Moment, first_open
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState


class Goal(NamedTuple):
    target: int
    drain: bool
    #: Where the target comes from, as the diff says it.
    because: str


def goals(desired: DesiredState, census: Census, now: float) -> dict[PoolId, Goal]:
    drain = desired.realm.loader.surplus is Surplus.DRAIN
    moment = desired.moment(now, census.live.game_events)
    found = {}
    for pool_id, pool in desired.pools.items():
        target, because = scheduled(pool, moment)
        quiet = pool.when_empty
        if (
            quiet
            and quiet.target < target
            and _empty_for_s(census, now) >= quiet.after_minutes * 60
        ):
            target, because = quiet.target, "its target with no human online"
        found[pool_id] = Goal(target, drain, f"{because} is {target}")
    return found


def scheduled(pool: Pool, moment: Moment) -> tuple[int, str]:
    window = first_open(pool.schedule, moment)
    if window is None:
        return pool.target, "its target"
    occasion = f" ({window.describe()})" if window.dates or window.event else ""
    return window.target, f"its scheduled target{occasion}"


def _empty_for_s(census: Census, now: float) -> float:
    return -1 if census.humans else now - census.live.human_seen_at
