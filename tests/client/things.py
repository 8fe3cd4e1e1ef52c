"""A player, creature, item or game object, as far as the client has been told of it."""

import time
from enum import IntEnum

from tests.client.motion import Path

_ENTRY, _STACK, _RACE_AND_CLASS, _OBJECT_TYPE = 3, 14, 23, 17
_HEALTH, _MAX_HEALTH, _LEVEL, _UNIT_FLAGS, _MOUNT = 24, 32, 54, 59, 69
_GUILD, _QUEST_LOG, _INVENTORY, _MONEY = 151, 158, 324, 1170
_QUEST_LOG_SIZE, _FIELDS_PER_QUEST = 25, 5
_IN_COMBAT = 0x80000


class Kind(IntEnum):
    ITEM, BAG, CREATURE, PLAYER, GAME_OBJECT, SPELL_AREA, CORPSE = range(1, 8)


def _field(index, shift=0, mask=0xFFFFFFFF):
    # The server leaves out a field that is zero.
    return property(lambda self: self.fields.get(index, 0) >> shift & mask)


class Thing:
    """It stays up to date while it is in sight. Only players have a `name`."""

    entry, count, object_type = _field(_ENTRY), _field(_STACK), _field(_OBJECT_TYPE, 8, 0xFF)
    race, class_id = _field(_RACE_AND_CLASS, 0, 0xFF), _field(_RACE_AND_CLASS, 8, 0xFF)
    health, max_health, level = _field(_HEALTH), _field(_MAX_HEALTH), _field(_LEVEL)
    mount, guild = _field(_MOUNT), _field(_GUILD)

    def __init__(self, guid, kind, fields, path=None):
        self.guid, self.kind, self.fields, self.name = guid, kind, fields, None
        self.follow(path)

    def __repr__(self):
        return f"<{self.kind.name} {self.name or self.entry} at {self.position}>"

    def follow(self, path):
        self._walk = path, time.monotonic()

    def place(self, position):
        self.follow(Path([position], 0))

    @property
    def position(self):
        path, since = self._walk
        return path and path.after(time.monotonic() - since)

    def distance(self, other):
        return self.position.distance(other.position)

    @property
    def in_combat(self):
        return bool(self.fields.get(_UNIT_FLAGS, 0) & _IN_COMBAT)


class OwnCharacter(Thing):
    """With the fields that the server tells nobody else."""

    money = _field(_MONEY)

    @property
    def quests(self):
        slots = range(_QUEST_LOG_SIZE)
        return {self.fields.get(_QUEST_LOG + _FIELDS_PER_QUEST * slot, 0) for slot in slots} - {0}

    def item_guid(self, slot):
        low, high = (self.fields.get(_INVENTORY + 2 * slot + half, 0) for half in (0, 1))
        return high << 32 | low
