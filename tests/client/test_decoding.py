"""The parts of the scripted client that need no server."""

import io
import math
import zlib

import pytest

from tests.client.chat import Line, read_line
from tests.client.cipher import FROM_SERVER, TO_SERVER, header_cipher
from tests.client.connection import read_packet
from tests.client.motion import Position, read_walk
from tests.client.packets import Reader, pack, packed_guid, string
from tests.client.updates import apply_update, inflate

# The enciphered headers below are what the library wow_srp 0.5.1 gives for this key.
KEY = bytes(range(40))
HEALTH, MONEY = 24, 1170


def test_the_clients_header_is_enciphered():
    assert header_cipher(TO_SERVER, KEY)(bytes.fromhex("000437000000")).hex() == "e653bfe6a6ce"


def test_short_long_and_empty_packets_are_read_from_one_stream():
    packets = [(0x1EE, b"\x0c"), (0xA9, bytes(0x9000)), (0x4D, b"")]
    headers = map(bytes.fromhex, ["da449ec5", "6f40be4271", "73c95951"])
    stream = io.BytesIO(b"".join(h + body for h, (_, body) in zip(headers, packets, strict=True)))
    decipher = header_cipher(FROM_SERVER, KEY)
    assert [read_packet(stream.read, decipher) for _ in packets] == packets


@pytest.mark.parametrize(
    ("guid", "packed"), [(0, "00"), (0x100, "0201"), (0xF130_0001_2B00_0007, "d9072b0130f1")]
)
def test_a_packed_guid_leaves_out_its_zero_bytes(guid, packed):
    assert packed_guid(guid).hex() == packed
    assert Reader(bytes.fromhex(packed)).packed_guid() == guid


def fields(values):
    words = max(values) // 32 + 1
    mask = sum(1 << index for index in values).to_bytes(4 * words, "little")
    return bytes([words]) + mask + b"".join(pack("I", values[index]) for index in sorted(values))


def test_a_player_comes_into_sight_changes_and_goes():
    own_and_living, falling, things = 0x61, 0x1000, {}
    movement = pack("HI6x4f20x36x", own_and_living, falling, 1, 2, 3, 0.5)
    created = pack("IB", 1, 3) + packed_guid(7) + b"\4" + movement + fields({HEALTH: 60, MONEY: 9})
    (me,) = apply_update(inflate(Reader(pack("I", len(created)) + zlib.compress(created))), things)
    assert (me.position, me.health, me.money) == ((1, 2, 3, 0.5), 60, 9)

    apply_update(Reader(pack("IB", 1, 0) + packed_guid(7) + fields({HEALTH: 1})), things)
    assert (me.health, me.money, things) == (1, 9, {7: me})
    apply_update(Reader(pack("IBI", 1, 4, 1) + packed_guid(7)), things)
    assert things == {}


def test_an_update_that_is_not_read_to_its_end_is_an_error():
    with pytest.raises(ValueError, match="1 bytes are left"):
        apply_update(Reader(pack("Ix", 0)), {})


def test_a_walk_goes_round_its_corner_and_ends_facing_as_told():
    # From (0, 0) to (8, 8) by (8, 0), which is (-4, 4) yards back from the middle.
    corner, face_angle = -16 & 0x7FF | 16 << 11, 4
    walk = read_walk(
        Reader(pack("x3f4xBfIiI3fI", 0, 0, 0, face_angle, 3, 0, 4000, 2, 8, 8, 0, corner)), 0
    )
    assert walk.after(1) == Position(4, 0, 0, 0)
    assert walk.after(3) == Position(8, 4, 0, math.pi / 2)
    assert walk.after(60) == Position(8, 8, 0, 3)


def test_a_creatures_line_has_its_name_and_a_players_has_a_guid():
    text, wolf = pack("I", 8) + string("Grüße") + b"\0", 0xF130 << 48
    whisper = pack("BiQ4xQ", 7, 0, 5, 6) + text
    growl = pack("BiQ4xI", 12, 0, wolf, 5) + string("Wolf") + pack("Q", 6) + text
    assert read_line(Reader(whisper)) == (Line("whisper", "", "Grüße"), 0, 5)
    assert read_line(Reader(growl)) == (Line("type 12", "Wolf", "Grüße"), 0, 0)
