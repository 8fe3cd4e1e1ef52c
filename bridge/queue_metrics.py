"""Prometheus metrics of the game's queues."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Histogram
from prometheus_client.core import GaugeMetricFamily

from reconciler.engine.engine import Engine
from reconciler.engine.report.queues import WAIT
from reconciler.model.journal import Entry

_KINDS = ("dungeon", "battleground")
_BUCKETS_S = (5, 10, 20, 30, 60, 120, 300, 900)


class QueueMetrics:
    def __init__(self, engine: Engine, registry: CollectorRegistry) -> None:
        self._engine = engine
        self._waits = Histogram(
            "realmctl_human_wait_seconds",
            "How long a human was in a queue",
            ["queue", "outcome"],
            buckets=_BUCKETS_S,
            registry=registry,
        )
        registry.register(self)
        engine.listeners.append(self._count_wait)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        humans, longest, bots = families = [
            GaugeMetricFamily(f"realmctl_{name}", meaning, labels=["queue"])
            for name, meaning in (
                ("humans_waiting", "Humans of the parties and brackets that are waiting"),
                ("longest_wait_seconds", "The longest wait that is still going on"),
                ("bots_serving", "Bots in a queue, a dungeon or a battleground for humans"),
            )
        ]
        status = self._engine.view.status
        for kind in () if status["unknown"] else _KINDS:
            queues = [q for q in status["queues"] if q["kind"] == kind]
            waiting = [q for q in queues if q["waiting_s"] is not None]
            humans.add_metric([kind], sum(len(q["humans"]) for q in waiting))
            longest.add_metric([kind], max((q["waiting_s"] for q in waiting), default=0))
            bots.add_metric([kind], sum(len(q["bots"]) for q in queues))
        yield from families

    def _count_wait(self, entry: Entry) -> None:
        if entry.kind == WAIT and entry.after:
            outcome = "entered" if entry.after["got_in"] else "left"
            self._waits.labels(entry.after["queue"], outcome).observe(entry.after["waited_s"])
