"""Why a pool is off its target, and which steps keep being put off."""

from bridge.dashboard.picture import Picture
from reconciler.model.journal import Json
from reconciler.model.teams import AnyPool
from reconciler.plan.census import Census
from reconciler.plan.population.targets import goals

_MOST_RETRIES = 50


def pool_reasons(picture: Picture) -> dict[str, list[str]]:
    actual, desired, plan = picture
    off = [pool for pool, count in plan.pools.items() if count.online != count.target]
    wanted = goals(desired, Census((), actual.observed, ()), actual.now)
    found: dict[str, list[str]] = {
        pool: [goal.because]
        for pool, goal in wanted.items()
        if goal.target != desired.pools[pool].target
    }
    for pool in () if actual.observed.live.unseen else off:
        found.setdefault(pool, []).extend(_why_off(picture, pool))
    return found


def retries(picture: Picture) -> list[Json]:
    backoff, plan = picture.actual.in_flight.backoff, picture.plan
    found: dict[str, Json] = {}
    for action in (*plan.actions, *plan.routine) if backoff else ():
        if retry := backoff.get(action.step):
            found.setdefault(
                action.step, {"kind": action.kind, "name": action.name, **retry._asdict()}
            )
    return sorted(found.values(), key=lambda each: -each["failures"])[:_MOST_RETRIES]


def _why_off(picture: Picture, pool: AnyPool) -> list[str]:
    actual, desired, plan = picture
    status, count = actual.status or {}, plan.pools[pool]
    if not desired.realm.loader.enabled:
        return ["the loader is off; `loader: {enabled: true}` logs bots in and out"]
    notes = [note for note in plan.notes if note.startswith(f"{pool} ")]
    steps = [action for action in plan.actions if action.pool == pool]
    waits = (actual.in_flight.backoff.get(action.step) for action in steps)
    failing = next((retry.reason for retry in waits if retry and retry.failures), None)
    causes = {
        "the realm is suspended; `realmctl resume` lets it go on": steps and status["suspended"],
        f"a step keeps failing: {failing}; see the plan": failing,
        "a change waits for approval; see the plan": plan.hold or plan.stall,
        "it is on its way, at the pace of `loader.interval_ms`": steps and not notes,
        "some are lent to a human's queue, up to `queues.max_bots`": (
            count.online > count.target and any(queue.bots for queue in plan.queues)
        ),
    }
    cause = [text for text, holds in causes.items() if holds][:1]
    return [*notes, *cause] or ["no step is planned for it; `realmctl diff` has the details"]
