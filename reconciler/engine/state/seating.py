"""Who was put in which seat. It is kept in memory only, and a bot that walks off keeps its seat."""

from collections.abc import Container, Sequence

from reconciler.model.catalog import Point
from reconciler.plan.generate.seats import Landing, Seat, land


class Seating:
    def __init__(self) -> None:
        self._taken: dict[Point, set[int]] = {}
        self._held: dict[str, Seat] = {}
        #: A move can be refused, so a bot on its way holds both seats.
        self._promised: dict[str, Seat] = {}

    def promise(self, key: str, points: Sequence[Point], intent: str, seed: int) -> Landing:
        self._free(self._promised.pop(key, None))
        landing = land(points, intent, seed, self._taken)
        self._promised[key] = seat = landing.seat
        self._taken.setdefault(seat.point, set()).add(seat.number)
        return landing

    def conclude(self, key: str, *, arrived: bool) -> None:
        seat = self._promised.pop(key, None)
        if seat and arrived:
            self._free(self._held.get(key))
            self._held[key] = seat
        else:
            self._free(seat)

    def keep_only(self, keys: Container[str]) -> None:
        for key in [key for key in self._held if key not in keys]:
            self._free(self._held.pop(key))

    def _free(self, seat: Seat | None) -> None:
        if seat:
            self._taken[seat.point].discard(seat.number)
