"""Each pool's online bots by level, class and role, beside what its weights ask for."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from typing import Any

from bridge.dashboard.picture import Picture, is_seen
from reconciler.model.catalog import CLASSES, DECADES, Levels, Role
from reconciler.model.journal import Json
from reconciler.plan.census import Census
from reconciler.plan.population.shapes import LEVELS, Shape

#: Their places in `weights_of`.
_ROLES, _CLASSES = LEVELS + 1, LEVELS + 2


def shapes(picture: Picture) -> Json:
    actual, desired, plan = picture
    census = Census(actual.inventory.bots.values(), actual.observed, ())
    pools = []
    for id_, pool in desired.pools.items():
        bots = [bot for bot in census.pools[id_] if bot.key in census.online]
        target = plan.pools[id_].target if id_ in plan.pools else pool.target
        if not (bots or target):
            continue
        shares = Shape(desired, id_, ()).shares
        bands = list(pool.levels) or DECADES
        levels = (census.online[bot.key].level for bot in bots)
        by_band = Counter(next((b for b in bands if b.low <= n <= b.high), None) for n in levels)
        by_class = Counter(bot.blueprint.class_id for bot in bots)
        by_role = Counter(
            CLASSES[bot.blueprint.class_id].specs[bot.blueprint.spec].role
            if desired.knows_spec(bot)
            else None
            for bot in bots
        )
        traits: dict[str, list[Json]] = {
            "levels": _rows(sorted(bands), by_band, shares.get(LEVELS), target, _band, "Other"),
            "classes": _rows(
                list(CLASSES), by_class, shares.get(_CLASSES), target, lambda c: CLASSES[c].name
            ),
            "roles": _rows(list(Role), by_role, shares.get(_ROLES), target, str.capitalize),
        }
        if not is_seen(actual):
            traits = {name: [x | {"online": None} for x in rows] for name, rows in traits.items()}
        pools.append(
            {"pool": id_, "target": target, "follows_humans": bool(pool.follow_humans), **traits}
        )
    return {"pools": pools}


def _rows(
    values: list[Any],
    counts: Counter[Any],
    shares: Mapping[Hashable, float] | None,
    target: int,
    label: Callable[[Any], str],
    rest: str = "Not known",
) -> list[Json]:
    """`asked` is None where the file gives no weights, and so leaves it to the seed."""
    return [
        {
            "label": rest if value is None else label(value),
            "online": counts[value],
            "asked": None if shares is None else round(shares.get(value, 0) * target, 1),
        }
        for value in (*values, *([None] if counts[None] else []))
    ]


def _band(band: Levels) -> str:
    return str(band.low) if band.low == band.high else f"{band.low}–{band.high}"
