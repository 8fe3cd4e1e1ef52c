"""The population and the world's tick over time, in memory, for the overview's charts."""

from collections import deque
from collections.abc import Callable
from math import inf
from typing import Literal, NamedTuple

from litestar import Litestar

from reconciler.model.catalog import Faction
from reconciler.model.journal import Json
from reconciler.model.sighting import Unseen

Span = Literal["15m", "2h", "24h"]

SAMPLES = 300
_SPANS_S: dict[Span, int] = {"15m": 900, "2h": 7200, "24h": 86400}


class Sample(NamedTuple):
    time: float
    alliance: int
    horde: int
    #: Identities, and bots that aren't ours.
    others: int
    humans: int
    target: int
    #: The longest of its step, so that a spike shows at every scale.
    tick_ms: float


class History:
    """Nothing is kept of a time when the world wasn't seen, which leaves a gap in the chart."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._series = {span: deque[Sample](maxlen=SAMPLES) for span in _SPANS_S}

    def watch(self, status: Json) -> None:
        if unknown := status.get("unknown"):
            self._forget_after(Unseen.from_json(unknown).last_seen or inf)
        if unknown or not status.get("pools"):
            return
        sample = _sample(status, self._now())
        for span, series in self._series.items():
            step = _SPANS_S[span] / SAMPLES
            if series and series[-1].time // step == sample.time // step:
                series[-1] = sample._replace(tick_ms=max(sample.tick_ms, series[-1].tick_ms))
            else:
                series.append(sample)

    def _forget_after(self, last_seen: float) -> None:
        """A silence takes a while to tell, and the readings of that while were only old ones."""
        for series in self._series.values():
            while series and series[-1].time > last_seen:
                series.pop()

    def over(self, span: Span) -> Json:
        now, length = self._now(), _SPANS_S[span]
        # A copy, since the engine's thread may append meanwhile.
        kept = self._series[span].copy()
        return {
            "now": now,
            "step_s": length / SAMPLES,
            "samples": [sample._asdict() for sample in kept if sample.time > now - length],
        }


def keep_history(app: Litestar) -> None:
    engine = app.state.service.engine
    app.state.history = history = History(engine.now)
    engine.watchers.append(history.watch)


def _sample(status: Json, now: float) -> Sample:
    pools, online = status["pools"], status["online"]
    alliance, horde = (
        sum(count["online"] for pool, count in pools.items() if pool.startswith(faction))
        for faction in Faction
    )
    others = max(online["bots"] - alliance - horde, 0)
    target = sum(count["target"] for count in pools.values())
    tick_ms = status["pace"]["tick_ms"] or 0
    return Sample(now, alliance, horde, others, online["humans"], target, tick_ms)
