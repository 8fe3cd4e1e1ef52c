"""A table that knows which of its keys have changed, so that a reader need not look at them all.

Every way of writing to a dict is covered here, so no caller has to report what it did. The values
must be immutable, and never None.
"""

from collections.abc import Callable, Collection, Mapping
from operator import itemgetter
from typing import Any, Self, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Snapshot(dict[K, V]):
    """A `Tracked` at one moment. It is never written to, so any thread may read it."""

    __slots__ = ("_changed", "_follows", "_selections", "_token")

    def __init__(self, rows: Mapping[K, V]) -> None:
        super().__init__(rows)
        # Not the earlier snapshot itself, which would keep them all alive.
        self._token = object()
        self._follows: object = None
        self._changed: Collection[K] = ()
        self._selections: dict[Callable[[V], object], dict[K, V]] = {}

    def _revised(self, changes: Mapping[K, V | None]) -> "Snapshot[K, V]":
        later = Snapshot(self)
        _apply(later, changes)
        later._follows, later._changed = self._token, tuple(changes)
        for test, chosen in self._selections.copy().items():
            later._selections[test] = chosen = dict(chosen)
            _apply(
                chosen, {k: v if v is not None and test(v) else None for k, v in changes.items()}
            )
        return later


class Tracked(dict[K, V]):
    __slots__ = ("_last", "_touched")

    def __init__(self, rows: Mapping[K, V] | None = None) -> None:
        super().__init__(rows or {})
        self._last: Snapshot[K, V] | None = None
        #: In the order of writing, which is that of new keys in the next snapshot.
        self._touched: dict[K, None] = {}

    def snapshot(self) -> Snapshot[K, V]:
        """The same object for as long as no value differs."""
        if (last := self._last) is None:
            last = Snapshot(self)
        elif changes := {k: self.get(k) for k in self._touched if self.get(k) != last.get(k)}:
            last = last._revised(changes)
        self._last, self._touched = last, {}
        return last

    def __setitem__(self, key: K, value: V) -> None:
        super().__setitem__(key, value)
        self._touch(key)

    def __delitem__(self, key: K) -> None:
        super().__delitem__(key)
        self._touch(key)

    def __ior__(self, other: Any) -> Self:  # type: ignore[override,misc]
        self.update(other)
        return self

    def pop(self, key: K, *default: Any) -> Any:
        self._touch(key)
        return super().pop(key, *default)

    def popitem(self) -> tuple[K, V]:
        key, value = super().popitem()
        self._touch(key)
        return key, value

    def setdefault(self, key: K, default: Any = None) -> Any:
        self._touch(key)
        return super().setdefault(key, default)

    def update(self, *others: Any, **named: Any) -> None:
        rows: dict[Any, V] = dict(*others, **named)
        super().update(rows)
        if self._last is not None:
            self._touched.update(dict.fromkeys(rows))

    def clear(self) -> None:
        super().clear()
        self._last, self._touched = None, {}

    def _touch(self, key: K) -> None:
        if self._last is not None:
            self._touched[key] = None


def changed_keys(before: Mapping[K, V] | None, after: Mapping[K, V] | None) -> Collection[K] | None:
    """None where that is not known, and any may have."""
    if not (isinstance(before, Snapshot) and isinstance(after, Snapshot)):
        return None
    if before is after:
        return ()
    return after._changed if after._follows is before._token else None


def select(rows: Mapping[K, V], test: Callable[[V], object]) -> list[tuple[K, V]]:
    """By key. A snapshot hands its answer on to the next, so `test` must be a plain function."""
    known = rows._selections if isinstance(rows, Snapshot) else {}
    if test not in known:
        known[test] = {key: value for key, value in rows.items() if test(value)}
    return sorted(known[test].items(), key=itemgetter(0))


def _apply(rows: dict[K, V], changes: Mapping[K, V | None]) -> None:
    for key, value in changes.items():
        if value is None:
            rows.pop(key, None)
        else:
            rows[key] = value
