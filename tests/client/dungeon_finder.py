"""The Dungeon Finder's queue."""

from enum import IntFlag

from tests.client.connection import Refused
from tests.client.opcodes import Op
from tests.client.packets import pack, string

_STATES = {5: "queued", 12: "queued", 4: "none", 6: "none", 7: "none"}
_PROPOSAL_STATES = ["proposed", "failed", "found"]


class Role(IntFlag):
    LEADER, TANK, HEALER, DAMAGE = 1, 2, 4, 8


class DungeonFinder:
    """`state` is none, queued, proposed, failed or found. `needed` counts the missing, by role."""

    def __init__(self, connection):
        self._connection = connection
        self.state, self.needed = "none", None
        self._proposal = self._refusal = None
        connection.on(Op.SMSG_LFG_JOIN_RESULT, self._joined)
        connection.on(Op.SMSG_LFG_UPDATE_PLAYER, self._update)
        connection.on(Op.SMSG_LFG_UPDATE_PARTY, self._update)
        connection.on(Op.SMSG_LFG_QUEUE_STATUS, self._waiting)
        connection.on(Op.SMSG_LFG_PROPOSAL_UPDATE, self._proposed)

    def join(self, *dungeons, roles=Role.DAMAGE, **deadline):
        """By their ids in LFGDungeons.dbc. In a group, it waits for the others' roles too."""
        self.state, self._refusal = "none", None
        wishes = pack(f"I2xB{len(dungeons)}IB3x", roles, len(dungeons), *dungeons, 3)
        self._connection.send(Op.CMSG_LFG_JOIN, wishes + string(""))
        self._connection.until(
            lambda: self._refusal or self.state != "none", what="the queue", **deadline
        )
        if self._refusal:
            raise Refused("the Dungeon Finder", self._refusal)

    def choose(self, roles):
        """Answers the role check of a group's leader."""
        self._connection.send(Op.CMSG_LFG_SET_ROLES, pack("B", roles))

    def accept(self, **deadline):
        """Waits for a proposal and agrees. The state is `found` once all have."""
        self._connection.until(lambda: self.state == "proposed", what="a group", **deadline)
        self._connection.send(Op.CMSG_LFG_PROPOSAL_RESULT, pack("I?", self._proposal, True))

    def leave(self):
        self._connection.send(Op.CMSG_LFG_LEAVE)
        self._connection.until(lambda: self.state != "queued", what="the end of the queue")

    def teleport(self, *, out):
        self._connection.send(Op.CMSG_LFG_TELEPORT, pack("?", out))

    def _joined(self, packet):
        self._refusal = packet.one("I")

    def _update(self, packet):
        state = _STATES.get(packet.one("B"), self.state)
        # Those for whom a group is found are taken off the queue too.
        if (self.state, state) != ("found", "none"):
            self.state = state

    def _waiting(self, packet):
        roles = Role.TANK, Role.HEALER, Role.DAMAGE
        self.needed = dict(zip(roles, packet.many("24x3B"), strict=True))

    def _proposed(self, packet):
        state, self._proposal = packet.many("4xBI")
        self.state = _PROPOSAL_STATES[state]
