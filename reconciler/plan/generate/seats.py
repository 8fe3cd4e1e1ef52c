"""Keeps bots apart: each point has numbered seats around it, and a seat holds one bot.

Seats lie on a sunflower's spiral (Vogel, 1979), which keeps any two over a yard apart and leaves
the middle to the innkeeper or creature that stands there. The terrain is unknown here, so a seat is
close to its point, and the Lua script takes the bot further out where the ground allows.
"""

from collections.abc import Mapping, Sequence, Set
from math import cos, hypot, pi, sin, sqrt, tau
from typing import NamedTuple

from reconciler.model.catalog import Point, PointKind
from reconciler.model.day import Intent
from reconciler.plan.generate.dice import Dice, derive

#: The longest `stand` that the protocol allows.
_MOST_YARDS = 25
_GOLDEN_ANGLE = pi * (3 - sqrt(5))
_SPIRAL_YARDS = 0.8
#: The spiral's innermost places, which stay empty: two yards.
_MIDDLE = 6.5
_RING = 12
_INDOORS = frozenset({Intent.TAVERN, Intent.REST})


class _Room(NamedTuple):
    rings: int
    #: How many times further out the script may take a bot.
    stretch: float
    #: Yards up, since on a slope the ground beside a point can be above it.
    lift: float = 0


_ROOMS: Mapping[PointKind, _Room] = {
    "inn": _Room(3, 0.5),
    "town": _Room(5, 3),
    "start": _Room(10, 2),
    "graveyard": _Room(3, 3, 0.5),
    # Out of reach of the creature whose place it may be.
    "wild": _Room(2, 5.5, 0.5),
}


class Seat(NamedTuple):
    point: Point
    number: int


class Landing(NamedTuple):
    seat: Seat
    x: float
    y: float
    z: float
    #: Yards further along x and y, for where the ground is level, and radians to face.
    stand: tuple[float, float, float]


def land(
    points: Sequence[Point], intent: str, seed: int, taken: Mapping[Point, Set[int]]
) -> Landing:
    """A free seat at one of the points, or a shared one when all are taken."""
    dice = Dice(derive(seed, "seat"))
    seat = _free_seat(points, intent, dice, taken)
    point, room = seat.point, _ROOMS[seat.point.kind]
    yards, angle = _SPIRAL_YARDS * sqrt(seat.number + _MIDDLE), seat.number * _GOLDEN_ANGLE
    dx, dy = yards * cos(angle), yards * sin(angle)
    stretch = min(room.stretch, (_MOST_YARDS - 0.1) / hypot(dx, dy))
    facing = dice.below(int(tau * 100)) / 100
    return Landing(
        seat,
        round(point.x + dx, 2),
        round(point.y + dy, 2),
        round(point.z + room.lift, 2),
        (round(dx * stretch, 2), round(dy * stretch, 2), facing),
    )


def _free_seat(
    points: Sequence[Point], intent: str, dice: Dice, taken: Mapping[Point, Set[int]]
) -> Seat:
    def crowding(point: Point) -> tuple[int, bool]:
        """Inner rings fill first, everywhere; one who means to sit down tries the inn first."""
        return len(taken.get(point, ())) // _RING, intent in _INDOORS and point.kind != "inn"

    roomy = {p: crowding(p) for p in points if crowding(p)[0] < _ROOMS[p.kind].rings}
    if not roomy:
        point = dice.choice(points)
        return Seat(point, dice.below(_RING * _ROOMS[point.kind].rings))
    least = min(roomy.values())
    point = dice.choice([point for point, crowd in roomy.items() if crowd == least])
    held = taken.get(point, ())
    return Seat(point, dice.choice([n for n in range(_RING * (least[0] + 1)) if n not in held]))
