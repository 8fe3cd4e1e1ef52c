"""The protocol's plain values: little-endian numbers, strings that end in NUL, and packed guids."""

import struct


def pack(layout, *values):
    return struct.pack(f"<{layout}", *values)


def string(text):
    return text.encode() + b"\0"


def packed_guid(guid):
    """A mask of the bytes that are not zero, and then those bytes."""
    parts = guid.to_bytes(8, "little")
    mask = sum(1 << index for index, part in enumerate(parts) if part)
    return bytes([mask, *filter(None, parts)])


class Reader:
    """A packet's body, read from the front. Reading past its end raises."""

    def __init__(self, body):
        self._body, self._at = body, 0

    def many(self, layout):
        values = struct.unpack_from(f"<{layout}", self._body, self._at)
        self._at += struct.calcsize(f"<{layout}")
        return values

    def one(self, layout):
        (value,) = self.many(layout)
        return value

    def skip(self, size):
        self.many(f"{size}x")

    def string(self):
        end = self._body.index(0, self._at)
        return self.one(f"{end - self._at}sx").decode()

    def packed_guid(self):
        mask = self.one("B")
        return sum(self.one("B") << 8 * index for index in range(8) if mask >> index & 1)

    def rest(self):
        return self.one(f"{len(self._body) - self._at}s")
