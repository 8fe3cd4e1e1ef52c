"""The player's group, and invitations to and from it."""

from typing import NamedTuple

from tests.client.opcodes import Op
from tests.client.packets import string

_FROM_DUNGEON_FINDER, _ONLINE = 0x8, 0x1


class Member(NamedTuple):
    guid: int
    online: bool
    roles: int


class Party:
    """`members` has the others by name. `errors` has (name, the core's PartyResult)."""

    def __init__(self, connection):
        self._connection = connection
        self.members, self.leader_guid, self.invited_by = {}, 0, None
        self.declined, self.errors = [], []
        connection.on(Op.SMSG_GROUP_LIST, self._list)
        connection.on(Op.SMSG_GROUP_INVITE, self._invited)
        connection.on(Op.SMSG_GROUP_DECLINE, lambda packet: self.declined.append(packet.string()))
        connection.on(Op.SMSG_PARTY_COMMAND_RESULT, self._result)
        for opcode in (Op.SMSG_GROUP_DESTROYED, Op.SMSG_LOGOUT_COMPLETE):
            connection.on(opcode, self._forget)

    def invite(self, name):
        """Only asks: a script that forbids the invitation leaves it unanswered."""
        self._connection.send(Op.CMSG_GROUP_INVITE, string(name) + bytes(4))

    def recruit(self, name, **deadline):
        """Invites, and waits until that player has joined."""
        self.invite(name)
        self._connection.until(lambda: name in self.members, what=f"{name} to join", **deadline)

    def accept(self, **deadline):
        """Waits for an invitation, joins, and gives the name of who sent it."""
        inviter = self._answer(Op.CMSG_GROUP_ACCEPT, bytes(4), deadline)
        self._connection.until(lambda: self.members, what="the group")
        return inviter

    def decline(self, **deadline):
        return self._answer(Op.CMSG_GROUP_DECLINE, b"", deadline)

    def remove(self, name):
        self._connection.send(Op.CMSG_GROUP_UNINVITE, string(name))
        self._connection.until(lambda: name not in self.members, what=f"{name} to go")

    def leave(self):
        self._connection.send(Op.CMSG_GROUP_DISBAND)
        self._connection.until(lambda: not self.members, what="the end of the group")

    def _answer(self, opcode, body, deadline):
        inviter = self._connection.until(lambda: self.invited_by, what="an invitation", **deadline)
        self.invited_by = None
        self._connection.send(opcode, body)
        return inviter

    def _list(self, packet):
        packet.skip(5 if packet.one("B3x") & _FROM_DUNGEON_FINDER else 0)
        members = {}
        for _ in range(packet.one("12xI")):
            name, (guid, status, roles) = packet.string(), packet.many("QB2xB")
            members[name] = Member(guid, bool(status & _ONLINE), roles)
        self.leader_guid, self.members = packet.one("Q"), members

    def _invited(self, packet):
        may_accept, name = packet.one("B"), packet.string()
        if may_accept:
            self.invited_by = name

    def _result(self, packet):
        packet.skip(4)
        name, result = packet.string(), packet.one("I")
        if result:
            self.errors.append((name, result))

    def _forget(self, _):
        self.leader_guid, self.members = 0, {}
