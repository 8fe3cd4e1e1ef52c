"""Prometheus gauges of who is where, and of what level."""

from collections import Counter
from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily

from reconciler.engine.engine import Engine
from reconciler.model.catalog import DECADES, MAX_LEVEL
from reconciler.model.world import BOT

#: All places outside the catalog share a label, so that a mod can't add series without end.
_ELSEWHERE = "elsewhere"
_WHO = ("humans", "bots")


class WorldMetrics:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def collect(self) -> Iterator[GaugeMetricFamily]:
        view = self._engine.view
        if view.status["unknown"] or not (view.actual and view.in_force):
            return
        catalog = view.in_force.catalog
        names = {zone.id: zone.name for zone in catalog.values() if zone.parent is None}
        players = view.actual.observed.live.players.values()
        places = Counter((names.get(x.zone, _ELSEWHERE), _WHO[x.flags & BOT]) for x in players)
        bands = Counter((_band(x.level), _WHO[x.flags & BOT]) for x in players)
        yield _online("zone", "zone", [*dict.fromkeys(names.values()), _ELSEWHERE], places)
        yield _online("level", "band", list(map(str, DECADES)), bands)
        wanted, short = (
            GaugeMetricFamily(f"realmctl_zone_{name}", meaning, labels=["zone"])
            for name, meaning in (
                ("wanted", "Bots that min_bots or the director wants there"),
                ("short", "How many of those are not there"),
            )
        )
        for demand in view.status["zones"]:
            if zone := catalog.get(demand["zone"]):
                wanted.add_metric([zone.name], demand["wanted"])
                short.add_metric([zone.name], max(demand["wanted"] - demand["bots"], 0))
        yield from (wanted, short)


def _band(level: int) -> str:
    return str(DECADES[min(level, MAX_LEVEL) // 10])


def _online(
    by: str, label: str, values: list[str], counts: Counter[tuple[str, str]]
) -> GaugeMetricFamily:
    meaning = f"Characters in the world, by {by}"
    family = GaugeMetricFamily(f"realmctl_{by}_online", meaning, labels=[label, "who"])
    for value in values:
        for who in _WHO:
            family.add_metric([value, who], counts[value, who])
    return family
