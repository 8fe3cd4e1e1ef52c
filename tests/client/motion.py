"""Where something is and where it is heading, as movement packets and splines tell it."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

FORWARD, _ON_TRANSPORT, _FALLING = 0x1, 0x200, 0x1000
_SWIMMING_OR_FLYING, _ELEVATED, HAS_SPLINE = 0x2200000, 0x4000000, 0x8000000
_ALWAYS_PITCHED, _INTERPOLATED = 0x20, 0x400

_PARABOLIC, _SMOOTH, _CYCLIC, _ANIMATED = 0x800, 0x42000, 0x80000, 0x200000
_FINAL_POINT, _FINAL_TARGET, _FINAL_ANGLE = 0x8000, 0x10000, 0x20000
_STOP, _FACE_POINT, _FACE_TARGET, _FACE_ANGLE = 1, 2, 3, 4


class Position(NamedTuple):
    x: float
    y: float
    z: float
    facing: float = 0.0

    def distance(self, other):
        return math.dist(self[:3], other[:3])

    def bearing(self, other):
        return math.atan2(other[1] - self.y, other[0] - self.x) % math.tau

    def toward(self, other, yards):
        """That far along the straight line, facing along it, and never past its end."""
        length = self.distance(other)
        if not length:
            return self
        share = min(yards / length, 1)
        point = (a + (b - a) * share for a, b in zip(self[:3], other[:3], strict=True))
        return Position(*point, self.bearing(other))


@dataclass(frozen=True)
class Path:
    """The server sends a whole walk at its start, and nothing when it ends."""

    points: list
    seconds: float
    final_facing: float | None = None

    def after(self, seconds):
        share = min(seconds / self.seconds, 1) if self.seconds else 1
        yards = share * sum(math.dist(a[:3], b[:3]) for a, b in pairwise(self.points))
        here = Position(*self.points[0])
        for point in self.points[1:]:
            here, yards = here.toward(point, yards), yards - here.distance(point)
            if yards < 0:
                break
        if share == 1 and self.final_facing is not None:
            return here._replace(facing=self.final_facing)
        return here


def read_movement(packet):
    """The movement flags and the position."""
    flags, more_flags = packet.many("IH4x")
    position = Position(*packet.many("4f"))
    if flags & _ON_TRANSPORT:
        packet.packed_guid()
        packet.skip(25 if more_flags & _INTERPOLATED else 21)
    if flags & _SWIMMING_OR_FLYING or more_flags & _ALWAYS_PITCHED:
        packet.skip(4)
    packet.skip(20 if flags & _FALLING else 4)
    if flags & _ELEVATED:
        packet.skip(4)
    return flags, position


def read_walk_under_way(packet, position):
    """What is left of the spline of a unit that comes into sight, taken as a straight line."""
    flags = packet.one("I")
    facing = packet.one("f") if flags & _FINAL_ANGLE else None
    if facing is None:
        packet.skip(8 if flags & _FINAL_TARGET else 12 if flags & _FINAL_POINT else 0)
    passed_ms, whole_ms, nodes = packet.many("ii20xI")
    packet.skip(12 * nodes + 1)
    end = packet.many("3f")
    if flags & _CYCLIC:
        return Path([position], 0)
    return Path([position, end], max(whole_ms - passed_ms, 0) / 1000, facing)


def read_walk(packet, facing):
    """SMSG_MONSTER_MOVE after its guid. Bots move by it, as creatures do."""
    start, kind = Position(*packet.many("x3f4x"), facing), packet.one("B")
    if kind == _STOP:
        return Path([start], 0)
    final_facing = packet.one("f") if kind == _FACE_ANGLE else None
    packet.skip({_FACE_POINT: 12, _FACE_TARGET: 8}.get(kind, 0))
    flags = packet.one("I")
    packet.skip(5 if flags & _ANIMATED else 0)
    seconds = packet.one("i") / 1000
    packet.skip(8 if flags & _PARABOLIC else 0)
    count = packet.one("I")
    if flags & _SMOOTH:
        points = [packet.many("3f") for _ in range(count - bool(flags & _CYCLIC))]
    else:
        end = packet.many("3f")
        points = [*(_waypoint(packet.one("I"), start, end) for _ in range(count - 1)), end]
    return Path([start, *points], seconds, final_facing)


def _waypoint(packed, start, end):
    """Quarters of a yard back from the middle of the walk, in 11, 11 and 10 signed bits."""
    point = []
    for axis, (shift, bits) in enumerate([(0, 11), (11, 11), (22, 10)]):
        half = 1 << bits - 1
        quarters = ((packed >> shift) + half) % (2 * half) - half
        point.append((start[axis] + end[axis]) / 2 - quarters / 4)
    return tuple(point)
