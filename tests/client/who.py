"""/who. The server renews its list every 5 s, and shows a player only its own faction."""

from typing import NamedTuple

from tests.client.opcodes import Op
from tests.client.packets import pack, string

_ANY = 0xFFFFFFFF


class Listed(NamedTuple):
    name: str
    guild: str
    level: int
    class_id: int
    race: int
    gender: int
    zone: int


class Who(NamedTuple):
    """`players` is by name, and ends at the server's MaxWhoListReturns; `matches` counts on."""

    players: dict
    matches: int


def ask_who(connection, name="", guild="", levels=(0, 100), zones=()):
    query = pack("II", *levels) + string(name) + string(guild)
    query += pack(f"III{len(zones)}I4x", _ANY, _ANY, len(zones), *zones)
    packet = connection.ask(Op.CMSG_WHO, query, Op.SMSG_WHO)
    shown, matches = packet.many("II")
    rows = [Listed(packet.string(), packet.string(), *packet.many("IIIBI")) for _ in range(shown)]
    return Who({row.name: row for row in rows}, matches)
