"""A player's raw update fields. The simulator has only those that are named here."""

from simulator.entities import Player
from simulator.scripting.binding import U16, U32, BadArgument, method

PLAYER_FLAGS_FIELD = 150
_FIELDS = {PLAYER_FLAGS_FIELD: "flags", 151: "guild_id", 1021: "free_professions", 1198: "ammo"}


def _attribute(index: int) -> str:
    if index not in _FIELDS:
        raise BadArgument(1, f"the simulator has no field {index}")
    return _FIELDS[index]


@method
def GetUInt32Value(player: Player, index: U16) -> int:
    return int(getattr(player, _attribute(index)))


@method
def SetUInt32Value(player: Player, index: U16, value: U32) -> None:
    setattr(player, _attribute(index), value)


@method
def HasFlag(player: Player, index: U16, flag: U32) -> bool:
    return bool(GetUInt32Value(player, index) & flag)


@method
def SetFlag(player: Player, index: U16, flag: U32) -> None:
    SetUInt32Value(player, index, GetUInt32Value(player, index) | flag)


@method
def RemoveFlag(player: Player, index: U16, flag: U32) -> None:
    SetUInt32Value(player, index, GetUInt32Value(player, index) & ~flag)
