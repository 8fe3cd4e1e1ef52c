"""How fast work is released: the loader's interval, stretched while the world tick is long."""

import math
from collections import deque

MAX_SLOWDOWN = 32.0
#: Routine work gets round to every bot in this time, so a small realm's ticks stay light too.
_ROUND_S = 100
_LEAST_ROUTINE_PER_S = 60
#: Fills the largest battleground with new characters in about half a minute.
_URGENT_PER_S = 10
_ADJUST_EVERY_S = 2.0
_RECOVERY = 0.85
#: With `auto`, the script holds what it gets through in this time, well before that would expire.
_HELD_S = 4
_OPENING_STEPS, _FEWEST_STEPS = 60, 2


class Pacer:
    def __init__(self) -> None:
        #: 1 at full pace.
        self.slowdown = 1.0
        self.auto_gap_ms: int | None = None
        self._adjusted_at = -math.inf
        self._released_at: deque[float] = deque()
        self._last_slot = -math.inf
        self._routine_at = -math.inf
        self._urgent_at = -math.inf

    def feel(self, tick_ms: float, limit_ms: int, now: float) -> None:
        """Backs off fast and comes back gently, so that the pace doesn't swing with the load."""
        self.auto_gap_ms = None
        if now - self._adjusted_at < _ADJUST_EVERY_S:
            return
        self._adjusted_at = now
        factor = 2 if tick_ms > limit_ms else _RECOVERY
        self.slowdown = min(max(self.slowdown * factor, 1.0), MAX_SLOWDOWN)

    def follow(self, tick_ms: float, limit_ms: int, now: float) -> None:
        """With `auto`, the script sets the pace, tick by tick. Other work goes by the tick as it
        is, with no memory that could make it swing."""
        self.slowdown = min(max(tick_ms / limit_ms, 1.0) ** 4, MAX_SLOWDOWN)
        released = self._released_at
        while released and released[0] < now - _HELD_S:
            released.popleft()
        self.auto_gap_ms = math.ceil(_HELD_S * 1000 / max(len(released), 1))

    def window(self, pending: int, *, has_headroom: bool) -> int:
        """With `auto`: how many steps may be under way."""
        finished = max(len(self._released_at) - pending, 0)
        return finished + (_OPENING_STEPS if has_headroom else _FEWEST_STEPS)

    def note_released(self, count: int, now: float) -> None:
        self._released_at.extend([now] * count)

    def gap_ms(self, interval_ms: int) -> int:
        return round(interval_ms * self.slowdown)

    def has_slot(self, interval_ms: int, now: float, ahead_s: float) -> bool:
        """Slots are released a little ahead, since the script only asks now and then."""
        return self._last_slot + self.gap_ms(interval_ms) / 1000 <= now + ahead_s

    def take_slot(self, interval_ms: int, now: float) -> None:
        self._last_slot = max(self._last_slot + self.gap_ms(interval_ms) / 1000, now)

    def urgent_allowance(self, now: float) -> int:
        """What a human waits for ignores the interval, but not the world tick."""
        return int(min(now - self._urgent_at, self._urgent_burst_s) * _URGENT_PER_S / self.slowdown)

    def take_urgent(self, count: int, now: float) -> None:
        spent_s = count * self.slowdown / _URGENT_PER_S
        self._urgent_at = min(max(self._urgent_at, now - self._urgent_burst_s), now) + spent_s

    @property
    def _urgent_burst_s(self) -> float:
        return max(1.0, 1.5 * self.slowdown / _URGENT_PER_S)

    def routine_allowance(self, online: int, now: float) -> int:
        return int(min(now - self._routine_at, 1.0) * self._routine_per_s(online))

    def take_routine(self, count: int, online: int, now: float) -> None:
        self._routine_at = max(self._routine_at, now - 1) + count / self._routine_per_s(online)

    def _routine_per_s(self, online: int) -> float:
        return max(online / _ROUND_S, _LEAST_ROUTINE_PER_S) / self.slowdown
