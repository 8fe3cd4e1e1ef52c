"""The player's own movement: running, and agreeing to be teleported."""

import time

from tests.client.motion import FORWARD, Position, read_movement
from tests.client.opcodes import Op
from tests.client.packets import pack, packed_guid

YARDS_PER_S, HEARTBEAT_S = 7, 0.5


class Legs:
    def __init__(self, connection, around):
        self._connection, self._around = connection, around
        self.map = None
        connection.on(Op.SMSG_LOGIN_VERIFY_WORLD, self._note_map)
        connection.on(Op.SMSG_NEW_WORLD, self._change_map)
        connection.on(Op.MSG_MOVE_TELEPORT_ACK, self._teleport)
        connection.on(Op.SMSG_TIME_SYNC_REQ, self._tell_time)

    def run_to(self, goal):
        """In a straight line, and in the time that it takes. It knows nothing of the ground."""
        start, since = self._around.me.position, time.monotonic()
        seconds = start.distance(goal) / YARDS_PER_S
        self._report(Op.MSG_MOVE_START_FORWARD, start.toward(goal, 0), FORWARD)
        while (passed := time.monotonic() - since) < seconds:
            self._report(Op.MSG_MOVE_HEARTBEAT, start.toward(goal, passed * YARDS_PER_S), FORWARD)
            self._connection.idle(min(HEARTBEAT_S, seconds - passed))
        self._report(Op.MSG_MOVE_STOP, Position(*goal[:3], start.bearing(goal)))

    def approach(self, thing, yards=2):
        here, there = self._around.me.position, thing.position
        if here.distance(there) > yards:
            self.run_to(there.toward(here, yards))

    def _report(self, opcode, position, flags=0):
        me = self._around.me
        movement = pack("I2xI4f4x", flags, self._connection.ticks(), *position)
        self._connection.send(opcode, packed_guid(me.guid) + movement)
        me.place(position)

    def _note_map(self, packet):
        self.map = packet.one("I")

    def _change_map(self, packet):
        self._note_map(packet)
        self._connection.send(Op.MSG_MOVE_WORLDPORT_ACK)

    def _teleport(self, packet):
        guid, counter = packet.packed_guid(), packet.one("I")
        agreed = packed_guid(guid) + pack("II", counter, self._connection.ticks())
        self._connection.send(Op.MSG_MOVE_TELEPORT_ACK, agreed)
        if me := self._around.things.get(guid):
            me.place(read_movement(packet)[1])

    def _tell_time(self, packet):
        answer = pack("II", packet.one("I"), self._connection.ticks())
        self._connection.send(Op.CMSG_TIME_SYNC_RESP, answer)
