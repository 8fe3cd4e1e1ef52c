"""ALE's methods of Object, WorldObject and Unit, which players and creatures share."""

from typing import Any

from simulator import chat, combat, lifecycle
from simulator.ale.objects import Map
from simulator.entities import Creature, Player, Unit
from simulator.factory import creature_near
from simulator.gamedata import INSTANCES, Point
from simulator.scripting.binding import U8, U32, BadArgument, Uint64, getters, method, named
from simulator.sleep import EMPTY_PHASE

GRID_SIZE = 533.33333
IN_FLIGHT = 0x100
MANA = 0


def _creature_guid(entry: int, low: int) -> Uint64:
    return Uint64(0xF130 << 48 | entry << 24 | low & 0xFFFFFF)


def _percent(unit: Unit) -> float:
    return 100 * unit.health / unit.max_health


def _sleeps(unit: Unit) -> bool:
    return isinstance(unit, Player) and unit.guid in unit.world.sleepers


getters(
    Unit,
    GetName=lambda unit: unit.name,
    GetGUIDLow=lambda unit: unit.guid,
    GetLevel=lambda unit: unit.level,
    GetHealth=lambda unit: unit.health,
    GetMaxHealth=lambda unit: unit.max_health,
    GetHealthPct=_percent,
    IsFullHealth=lambda unit: unit.health == unit.max_health,
    IsAlive=lambda unit: unit.alive,
    IsDead=lambda unit: not unit.alive,
    IsInWorld=lambda unit: unit.in_world,
    IsInCombat=lambda unit: unit.in_combat,
    IsCasting=lambda unit: unit.casting,
    GetStandState=lambda unit: unit.stand_state,
    GetMap=lambda unit: Map(unit.world, unit.position.map),
    GetMapId=lambda unit: unit.position.map,
    GetInstanceId=lambda unit: int(unit.position.map in INSTANCES),
    GetZoneId=lambda unit: unit.zone,
    GetAreaId=lambda unit: unit.zone,
    GetX=lambda unit: unit.position.x,
    GetY=lambda unit: unit.position.y,
    GetZ=lambda unit: unit.position.z,
    GetO=lambda unit: unit.position.o,
    GetLocation=lambda unit: tuple(unit.position[1:]),
    GetPhaseMask=lambda unit: EMPTY_PHASE if _sleeps(unit) else 1,
    IsPlayer=combat.is_player,
    GetTypeId=lambda unit: 4 if isinstance(unit, Player) else 3,
    ToUnit=lambda unit: unit,
    ToPlayer=lambda unit: unit if isinstance(unit, Player) else None,
    ToCreature=lambda unit: unit if isinstance(unit, Creature) else None,
    # This asks whether the unit is a flight master, not whether it is on a flight.
    IsTaxi=lambda unit: False,
    IsOnVehicle=lambda unit: False,
)
getters(
    Creature,
    GetEntry=lambda creature: creature.entry,
    GetGUID=lambda creature: _creature_guid(creature.entry, creature.guid),
)
getters(
    Player,
    GetEntry=lambda player: 0,
    GetGUID=lambda player: Uint64(player.guid),
    GetRace=lambda player: player.race,
    GetClass=lambda player: player.class_id,
    GetGender=lambda player: player.gender,
    IsMounted=lambda player: player.mount is not None,
    GetMountId=lambda player: player.mount or 0,
    GetCritterGUID=lambda p: _creature_guid(p.companion, p.guid) if p.companion else Uint64(0),
    GetPetGUID=lambda p: _creature_guid(p.pet.entry, p.guid) if p.pet else Uint64(0),
)


@method
def HasUnitState(player: Player, state: U32) -> bool:
    return bool(
        state & (player.on_flight * IN_FLIGHT | player.casting * 0x8000 | (not player.alive))
    )


def _point(unit: Unit, target: Any, y: Any, z: Any) -> Point:
    """Distances ignore the map, as the core's do."""
    if isinstance(target, Unit):
        return target.position._replace(map=unit.position.map)
    if not all(type(value) in (int, float) for value in (target, y, z)):
        raise BadArgument(1, "number expected")
    return Point(unit.position.map, target, y, z)


@named("GetDistance", "GetExactDistance")
def _distance(unit: Unit, target: Any, y: Any, z: Any) -> float:
    return unit.distance_to(_point(unit, target, y, z))


@named("GetDistance2d", "GetExactDistance2d")
def _flat_distance(unit: Unit, target: Any, y: Any) -> float:
    return unit.distance_to(_point(unit, target, y, 0)._replace(z=unit.position.z))


@method
def IsWithinDist3d(unit: Unit, x: float, y: float, z: float, limit: float) -> bool:
    return _distance(unit, x, y, z) < limit


@method
def IsWithinDist2d(unit: Unit, x: float, y: float, limit: float) -> bool:
    return _flat_distance(unit, x, y) < limit


@method
def IsWithinDistInMap(unit: Unit, other: Unit, limit: float) -> bool:
    return other.in_world and unit.distance_to(other.position) < limit


@method
def IsInMap(unit: Unit, other: Unit) -> bool:
    return unit.in_world and other.in_world and unit.position.map == other.position.map


@method
def GetPlayersInRange(
    unit: Unit, limit: float = GRID_SIZE, hostile: U32 = 0, dead: U32 = 1
) -> list[Player]:
    """`hostile` is 1 for enemies and 2 for friends; `dead` is 1 for the living, 2 for the dead."""
    side = unit.faction if isinstance(unit, Player) else None
    west, east = unit.position.x - limit, unit.position.x + limit
    return [
        other
        for other in unit.world.players.values()
        if west <= other.position.x <= east
        if other is not unit and other.in_world and unit.distance_to(other.position) <= limit
        if hostile in (0, 2 if other.faction == side else 1)
        and dead in (0, 1 if other.alive else 2)
    ]


@method
def SetLevel(player: Player, level: U8) -> None:
    if level < 1:
        raise BadArgument(1, "level cannot be below 1")
    lifecycle.set_level(player, level)


@method
def SetHealth(unit: Unit, health: U32) -> None:
    unit.health = min(health, unit.max_health)


def _require_mana(power: int, argument: int) -> None:
    if power != MANA:
        raise BadArgument(argument, "only mana is simulated")


@method
def GetPower(unit: Unit, power: U8) -> int:
    _require_mana(power, 1)
    return unit.mana


@method
def GetMaxPower(unit: Unit, power: U8) -> int:
    _require_mana(power, 1)
    return unit.max_mana


@method
def SetPower(unit: Unit, amount: U32, power: U8) -> None:
    _require_mana(power, 2)
    unit.mana = min(amount, unit.max_mana)


@method
def SetStandState(unit: Unit, state: U8) -> None:
    unit.stand_state = state


@method
def DealDamage(unit: Unit, target: Unit, damage: U32) -> None:
    combat.deal_damage(unit, target, damage)


@method
def Kill(unit: Unit, target: Unit) -> None:
    combat.kill(unit, target)


@method
def SpawnCreature(player: Player, entry: U32, x: float, y: float, z: float, o: float) -> Creature:
    """It does nothing by itself, and is gone when the script lets go of it."""
    creature = creature_near(player, f"Creature {entry}")
    creature.entry, creature.position = entry, Point(player.position.map, x, y, z, o)
    return creature


@method
def SetInCombatWith(player: Player, enemy: Unit) -> None:
    lifecycle.start_combat(player, enemy)


@method
def ClearInCombat(player: Player) -> None:
    lifecycle.stop_combat(player)


@method
def NearTeleport(player: Player, x: float, y: float, z: float, o: float) -> None:
    lifecycle.teleport(player, Point(player.position.map, x, y, z, o))


@method
def CastSpell(player: Player, target: Any, spell: U32, triggered: bool = False) -> None:
    lifecycle.cast(player, spell)


@method
def HasAura(unit: Unit, spell: U32) -> bool:
    return spell in unit.auras


@method
def RemoveAura(player: Player, spell: U32) -> None:
    if spell == player.mount:
        lifecycle.dismount(player)
    player.auras.discard(spell)


@method
def Dismount(player: Player) -> None:
    lifecycle.dismount(player)


@method
def SendUnitSay(player: Player, text: str, language: U32) -> None:
    chat.speak(player, "say", text, lang=language)


@method
def SendUnitEmote(player: Player, text: str) -> None:
    chat.speak(player, "emote", text)


@named("PerformEmote", "EmoteState")
def _animate(unit: Unit, emote: U32) -> None:
    """Only a game client would show it."""


@named("MoveStop", "MoveIdle", "MoveClear", "AttackStop")
def _halt(unit: Unit) -> None:
    """Nobody walks or swings here."""
