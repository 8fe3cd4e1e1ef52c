"""How fast work is released: the loader's interval, stretched while the world tick is long."""

import math

MAX_SLOWDOWN = 32.0
#: Routine work gets round to every bot in this time, so a small realm's ticks stay light too.
_ROUND_S = 100
_LEAST_ROUTINE_PER_S = 60
#: Fills the largest battleground with new characters in about half a minute.
_URGENT_PER_S = 10
_ADJUST_EVERY_S = 2.0
_RECOVERY = 0.85


class Pacer:
    def __init__(self) -> None:
        #: 1 at full pace.
        self.slowdown = 1.0
        self.auto_gap_ms: int | None = None
        self._adjusted_at = -math.inf
        self._last_slot = -math.inf
        self._routine_at = -math.inf
        self._urgent_at = -math.inf

    def feel(self, tick_ms: float, limit_ms: int, now: float) -> None:
        """Backs off fast and comes back gently, so that the pace doesn't swing with the load."""
        if now - self._adjusted_at < _ADJUST_EVERY_S:
            return
        self._adjusted_at = now
        factor = 2 if tick_ms > limit_ms else _RECOVERY
        self.slowdown = min(max(self.slowdown * factor, 1.0), MAX_SLOWDOWN)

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
