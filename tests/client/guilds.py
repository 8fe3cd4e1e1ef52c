"""The roster of the player's guild."""

from typing import NamedTuple

from tests.client.opcodes import Op

# Its rights, and its limits at the bank and at each of six tabs.
_RANK_BYTES = 8 + 6 * 8


class Member(NamedTuple):
    rank: int
    level: int
    online: bool


def ask_roster(connection):
    """By name. Only a member of a guild is answered."""
    packet = connection.ask(Op.CMSG_GUILD_ROSTER, b"", Op.SMSG_GUILD_ROSTER)
    count, _, _ = packet.one("I"), packet.string(), packet.string()
    packet.skip(packet.one("I") * _RANK_BYTES)
    members = {}
    for _ in range(count):
        online, name = bool(packet.one("8xB")), packet.string()
        members[name] = Member(*packet.many("iB6x"), online)
        packet.skip(0 if online else 4)
        packet.string(), packet.string()
    return members
