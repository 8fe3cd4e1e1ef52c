"""Prometheus metrics. No label names a character, so their number doesn't grow with the realm."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily

from bridge.queue_metrics import QueueMetrics
from bridge.world_metrics import WorldMetrics
from reconciler.engine.engine import Engine
from reconciler.engine.report.status import in_control
from reconciler.model.journal import Entry, Json
from reconciler.model.sighting import Unseen

_PARTY_COUNTS = {
    "parties": ("realmctl_parties", "Parties of bots"),
    "members": ("realmctl_party_members", "Bots in those parties"),
    "instances": ("realmctl_party_instances", "Those parties that visit a dungeon"),
}
_POOL_COUNTS = {
    "target": "Bots that the pool should have online",
    "online": "Bots that the pool has online",
    "saved": "Bots that the pool has in the database",
}


class Metrics:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._registry = registry = CollectorRegistry()
        self._passes = Counter("realmctl_passes", "Turns of the loop", registry=registry)
        self._errors = Counter(
            "realmctl_pass_errors", "Turns without the database or the lock", registry=registry
        )
        self._duration = Histogram(
            "realmctl_pass_duration_seconds", "How long a turn took", registry=registry
        )
        self._entries = Counter(
            "realmctl_journal_entries", "Entries journalled", ["kind", "state"], registry=registry
        )
        registry.register(self)
        QueueMetrics(engine, registry)
        registry.register(WorldMetrics(engine))
        engine.watchers.append(self._count_pass)
        engine.listeners.append(self._count_entry)

    def text(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        status = self._engine.view.status
        pending = sum(status["pending"].values())
        yield GaugeMetricFamily("realmctl_queue_depth", "Steps left in the plan", pending)
        yield GaugeMetricFamily("realmctl_in_flight", "Steps under way", status["in_flight"])
        yield GaugeMetricFamily("realmctl_suspended", "1 while suspended", status["suspended"])
        if (tick_ms := status["pace"]["tick_ms"]) is not None:
            yield GaugeMetricFamily("realmctl_world_tick_seconds", "A world tick", tick_ms / 1000)
        for count, meaning in _POOL_COUNTS.items():
            pools = {pool: counts[count] for pool, counts in status["pools"].items()}
            yield _gauge(f"realmctl_pool_{count}", meaning, "pool", pools)
        yield _gauge("realmctl_online", "Characters in the world", "who", status["online"])
        yield from self._sighting(status["unknown"])
        for count, value in (status.get("parties") or {}).items():
            yield GaugeMetricFamily(*_PARTY_COUNTS[count], value)
        conditions = {each["type"]: each["status"] for each in status["conditions"]}
        yield _gauge("realmctl_condition", "1 while the condition holds", "type", conditions)

    def _sighting(self, unknown: Json | None) -> Iterator[GaugeMetricFamily]:
        meaning = "1 while it can't be told who is online; the online gauges are left out then"
        yield GaugeMetricFamily("realmctl_online_unknown", meaning, bool(unknown))
        if at := Unseen.from_json(unknown).last_seen if unknown else self._engine.link.heard_at:
            meaning = "When the worldserver was last heard of"
            yield GaugeMetricFamily("realmctl_last_seen_timestamp_seconds", meaning, at)

    def _count_pass(self, status: Json) -> None:
        self._passes.inc()
        self._errors.inc(not in_control(status))
        self._duration.observe(max(0, self._engine.now() - self._engine.turned_at))

    def _count_entry(self, entry: Entry) -> None:
        self._entries.labels(entry.kind, entry.state).inc()


def _gauge(name: str, meaning: str, label: str, values: Json) -> GaugeMetricFamily:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        if value is not None:
            family.add_metric([str(key)], value)
    return family
