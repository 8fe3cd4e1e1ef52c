"""The queues for battlegrounds."""

from typing import NamedTuple

from tests.client.connection import Refused
from tests.client.opcodes import Op
from tests.client.packets import pack

ALTERAC_VALLEY, WARSONG_GULCH, ARATHI_BASIN = 1, 2, 3
_STATES = ["none", "queued", "invited", "inside", "over"]


class _Place(NamedTuple):
    battleground: int
    state: str


def _named(battleground):
    return pack("2xIH", battleground, 0x1F90)


class Battlegrounds:
    """A battleground is named by its id in BattlemasterList.dbc."""

    def __init__(self, connection):
        self._connection, self._places, self._refusal = connection, {}, None
        connection.on(Op.SMSG_BATTLEFIELD_STATUS, self._status)
        connection.on(Op.SMSG_GROUP_JOINED_BATTLEGROUND, self._joined)

    def state(self, battleground):
        """none, queued, invited, inside or over."""
        return dict(self._places.copy().values()).get(battleground, "none")

    def join(self, battleground, *, as_group=False):
        self._refusal = None
        self._connection.send(Op.CMSG_BATTLEMASTER_JOIN, pack("8xI4x?", battleground, as_group))
        self._connection.until(
            lambda: self._refusal is not None or self.state(battleground) != "none",
            what="the queue",
        )
        if self._refusal is not None:
            raise Refused("the battleground's queue", self._refusal)

    def accept(self, battleground, **deadline):
        """Waits to be invited, and goes in."""
        self._wait(battleground, "invited", **deadline)
        self._connection.send(Op.CMSG_BATTLEFIELD_PORT, _named(battleground) + pack("?", True))
        self._wait(battleground, "inside")

    def leave(self, battleground):
        """The battle, or the queue for it."""
        if self.state(battleground) in ("inside", "over"):
            self._connection.send(Op.CMSG_LEAVE_BATTLEFIELD, _named(battleground))
        else:
            self._connection.send(Op.CMSG_BATTLEFIELD_PORT, _named(battleground) + pack("?", False))
        self._wait(battleground, "none")

    def _wait(self, battleground, state, **deadline):
        what = f"the state {state} in battleground {battleground}"
        self._connection.until(lambda: self.state(battleground) == state, what=what, **deadline)

    def _status(self, packet):
        slot, battleground = packet.many("I2xI2x")
        self._places[slot] = _Place(battleground, _STATES[packet.one("7xI") if battleground else 0])

    def _joined(self, packet):
        # Success is the battleground's own id.
        if (result := packet.one("i")) <= 0:
            self._refusal = result
