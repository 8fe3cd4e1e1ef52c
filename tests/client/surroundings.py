"""Who and what is in sight."""

from tests.client.motion import read_movement, read_walk
from tests.client.opcodes import MOVEMENTS, Op
from tests.client.things import Kind
from tests.client.updates import apply_update, inflate

_BACKPACK = range(23, 39)


class Surroundings:
    def __init__(self, connection, names):
        self._connection, self._names = connection, names
        self.things, self.own_guid = {}, None
        connection.on(Op.SMSG_UPDATE_OBJECT, self._update)
        connection.on(Op.SMSG_COMPRESSED_UPDATE_OBJECT, lambda p: self._update(inflate(p)))
        connection.on(Op.SMSG_DESTROY_OBJECT, lambda p: self.things.pop(p.one("Q"), None))
        connection.on(Op.SMSG_MONSTER_MOVE, self._walks)
        for opcode in MOVEMENTS:
            connection.on(opcode, self._moves)
        for opcode in (Op.SMSG_NEW_WORLD, Op.SMSG_LOGOUT_COMPLETE):
            connection.on(opcode, lambda _: self.things.clear())

    @property
    def me(self):
        """Waits, between maps."""
        return self._connection.until(lambda: self.things.get(self.own_guid), what="the world")

    def players(self):
        """The others, by name."""
        others = [each for each in self._all(Kind.PLAYER) if each.guid != self.own_guid]
        for player in others:
            player.name = self._names.of(player.guid)
        return {player.name: player for player in others}

    def player(self, name, **deadline):
        """Waits until that player is in sight."""
        what = f"{name} to come into sight"
        return self._connection.until(lambda: self.players().get(name), what=what, **deadline)

    def creatures(self, entry=None):
        """The nearest first."""
        return self._nearest(c for c in self._all(Kind.CREATURE) if entry in (None, c.entry))

    def objects(self, object_type=None):
        found = self._all(Kind.GAME_OBJECT)
        return self._nearest(each for each in found if object_type in (None, each.object_type))

    def backpack(self):
        """Items by slot."""
        me = self.me
        return {slot: item for slot in _BACKPACK if (item := self.things.get(me.item_guid(slot)))}

    def _all(self, kind):
        return [thing for thing in self.things.copy().values() if thing.kind == kind]

    def _nearest(self, things):
        return sorted(things, key=self.me.distance)

    def _update(self, packet):
        for thing in apply_update(packet, self.things):
            if thing.kind == Kind.PLAYER:
                thing.name = self._names.get(thing.guid)

    def _walks(self, packet):
        if thing := self.things.get(packet.packed_guid()):
            thing.follow(read_walk(packet, thing.position.facing))

    def _moves(self, packet):
        if thing := self.things.get(packet.packed_guid()):
            thing.place(read_movement(packet)[1])
