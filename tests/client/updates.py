"""SMSG_UPDATE_OBJECT: what comes into sight, what changes and what goes."""

import zlib

from tests.client.motion import HAS_SPLINE, Path, Position, read_movement, read_walk_under_way
from tests.client.packets import Reader
from tests.client.things import Kind, OwnCharacter, Thing

_VALUES, _CREATE, _SPAWN, _OUT_OF_RANGE = 0, 2, 3, 4
_SELF, _TRANSPORT, _HAS_TARGET, _UNKNOWN, _LOW_GUID = 0x1, 0x2, 0x4, 0x8, 0x10
_LIVING, _STATIONARY, _VEHICLE, _PLACED, _ROTATED = 0x20, 0x40, 0x80, 0x100, 0x200
_SPEEDS = 9


def inflate(packet):
    packet.skip(4)
    return Reader(zlib.decompress(packet.rest()))


def apply_update(packet, things):
    """Changes `things`, which is by guid, and gives those that are new."""
    new = []
    for _ in range(packet.one("I")):
        block = packet.one("B")
        if block == _OUT_OF_RANGE:
            for _ in range(packet.one("I")):
                things.pop(packet.packed_guid(), None)
        elif block == _VALUES:
            thing, fields = things.get(packet.packed_guid()), _read_fields(packet)
            if thing:
                thing.fields.update(fields)
        elif block in (_CREATE, _SPAWN):
            new.append(_read_thing(packet))
            things[new[-1].guid] = new[-1]
        else:
            raise ValueError(f"an update block of type {block}")
    if rest := packet.rest():
        raise ValueError(f"{len(rest)} bytes are left of an update")
    return new


def _read_thing(packet):
    guid, kind, flags = packet.packed_guid(), Kind(packet.one("B")), packet.one("H")
    path = _read_whereabouts(packet, flags)
    packet.skip(4 * bool(flags & _UNKNOWN) + 4 * bool(flags & _LOW_GUID))
    if flags & _HAS_TARGET:
        packet.packed_guid()
    sizes = {_TRANSPORT: 4, _VEHICLE: 8, _ROTATED: 8}
    packet.skip(sum(size for flag, size in sizes.items() if flags & flag))
    return (OwnCharacter if flags & _SELF else Thing)(guid, kind, _read_fields(packet), path)


def _read_whereabouts(packet, flags):
    if flags & _LIVING:
        movement, position = read_movement(packet)
        packet.skip(4 * _SPEEDS)
        if movement & HAS_SPLINE:
            return read_walk_under_way(packet, position)
    elif flags & _PLACED:
        packet.packed_guid()
        position = Position(*packet.many("3f12xf4x"))
    elif flags & _STATIONARY:
        position = Position(*packet.many("4f"))
    else:
        return None
    return Path([position], 0)


def _read_fields(packet):
    mask = int.from_bytes(packet.one(f"{4 * packet.one('B')}s"), "little")
    indexes = [index for index in range(mask.bit_length()) if mask >> index & 1]
    return dict(zip(indexes, packet.many(f"{len(indexes)}I"), strict=True))
