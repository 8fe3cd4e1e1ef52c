"""The engine's time: Unix seconds that run on a monotonic clock, and follow the machine's.

A small difference is made up gradually. A step is taken only between two turns, where the engine
moves every wait along with it, so no wait is made longer or shorter by setting the clock.
"""

import threading
from collections.abc import Callable

_STEP_FROM_S = 10
_SLEW = 0.05


class SteadyClock:
    def __init__(self, wall: Callable[[], float], monotonic: Callable[[], float] | None) -> None:
        self._wall = wall
        self._monotonic = monotonic or _Forward(wall)
        self._corrected_at = self._monotonic()
        self._offset = wall() - self._corrected_at if monotonic else 0.0

    def __call__(self) -> float:
        return self._monotonic() + self._offset

    def correct(self) -> float:
        """The step that it took, or 0."""
        at = self._monotonic()
        behind, most = self._wall() - at - self._offset, (at - self._corrected_at) * _SLEW
        self._corrected_at = at
        if abs(behind) < _STEP_FROM_S:
            self._offset += min(max(behind, -most), most)
            return 0
        self._offset += behind
        return behind


class _Forward:
    """With only one clock, a step forward can't be told from time passing. One back can."""

    def __init__(self, wall: Callable[[], float]) -> None:
        self._wall = wall
        self._mutex = threading.Lock()
        self._last, self._set_back = wall(), 0.0

    def __call__(self) -> float:
        with self._mutex:
            now = self._wall()
            self._set_back += max(self._last - now, 0)
            self._last = now
            return now + self._set_back
