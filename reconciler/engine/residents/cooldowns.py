"""Lets each thing through once in a while, by when it happened."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from reconciler.model.journal import Json

_TIDY_FROM = 1024
#: A wider gap within one batch of events is the worldserver's clock being set.
_LONGEST_BACKLOG_S = 300


class Cooldowns:
    def __init__(self) -> None:
        self._until: dict[Hashable, float] = {}
        self._tidy_at = _TIDY_FROM

    def left(self, what: Hashable, now: float) -> float:
        return max(self._until.get(what, now) - now, 0)

    def take(self, what: Hashable, now: float, seconds: float) -> bool:
        # Far more than was ever asked for is left only when the clock was set back.
        if 0 < self.left(what, now) <= seconds + 1:
            return False
        self._until[what] = now + seconds
        if len(self._until) > self._tidy_at:
            self._until = {each: until for each, until in self._until.items() if until > now}
            self._tidy_at = _TIDY_FROM + 2 * len(self._until)
        return True

    def shift(self, seconds: float) -> None:
        self._until = {each: until + seconds for each, until in self._until.items()}


class When(NamedTuple):
    #: By the worldserver's clock, which may be far from ours. Cooldowns go by it.
    at: float
    #: By ours.
    time: float


def timed(events: Sequence[Json], now: float) -> Iterator[tuple[Json, When]]:
    """The newest event is taken to have just happened, and the rest are dated from it."""
    newest = _stamp(events[-1], now) if events else now
    for event in events:
        at = _stamp(event, newest)
        yield event, When(at, now - min(max(newest - at, 0), _LONGEST_BACKLOG_S))


def _stamp(event: Json, default: float) -> float:
    at = event.get("at")
    return at if isinstance(at, int | float) else default
