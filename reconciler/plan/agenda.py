"""What a pass must look at again: whatever has changed, has work left, or is woken by the time."""

from collections import defaultdict
from collections.abc import Iterable


class Agenda:
    def __init__(self) -> None:
        self._context: tuple[object] | None = None
        self._open: set[str] = set()
        #: By second. One that rings early, or twice, only costs a look.
        self._alarms: defaultdict[int, list[str]] = defaultdict(list)

    def due(self, context: object, changed: Iterable[str], now: float) -> set[str] | None:
        """None for all of them: at first, and when the `context` that they share has changed."""
        keys, self._open = self._open, set()
        if self._context != (context,):
            self._context = (context,)
            self._alarms.clear()
            return None
        keys.update(changed)
        for second in [second for second in self._alarms if second <= now + 1]:
            keys.update(self._alarms.pop(second))
        return keys

    def keep_open(self, keys: Iterable[str]) -> None:
        """They are due at the next pass, whatever happens."""
        self._open.update(keys)

    def wake(self, key: str, at: float) -> None:
        self._alarms[int(at)].append(key)
