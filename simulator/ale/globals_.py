"""ALE's global functions."""

import re
from collections.abc import Callable
from typing import Any

from simulator import console, persistence, templates
from simulator.databases import REALM_ID
from simulator.entities import Guild, Player, World
from simulator.errors import LuaError
from simulator.gamedata import ZONES
from simulator.scripting.binding import (
    I32,
    U16,
    U32,
    BadArgument,
    Function,
    Int64,
    Uint64,
    bind,
    getters,
    method,
    named,
)
from simulator.scripting.engine import Timer
from simulator.transport import HttpRequest

TEAMS = ("alliance", "horde")
# For each function's middle word: the family, and one more than its highest event.
_FAMILIES = {
    "Server": ("server", 36),
    "Player": ("player", 74),
    "AllCreature": ("creature", 14),
    "Group": ("group", 7),
    "Guild": ("guild", 12),
    "BG": ("battleground", 5),
    "Ticket": ("ticket", 5),
}


def _bind_family(word: str, family: str, count: int) -> None:
    def register(world: World, event: U32, handler: Function, shots: U32 = 0) -> Callable[[], None]:
        if event >= count:
            raise LuaError(f"Unknown event type (family {family}, event {event})")
        return world.ale.register(family, event, handler, shots)

    def clear(world: World, event: Any = None) -> None:
        for key, handlers in world.ale.handlers.items():
            if key[0] == family and event in (None, key[1]):
                handlers.clear()

    bind(f"Register{word}Event", register)
    bind(f"Clear{'BattleGround' if word == 'BG' else word}Events", clear)


for _word, _family in _FAMILIES.items():
    _bind_family(_word, *_family)


@method
def RegisterPacketEvent(
    world: World, opcode: U32, event: U32, handler: Function, shots: U32 = 0
) -> Callable[[], None]:
    return world.ale.register(f"packet{opcode}", event, handler, shots)


getters(
    World,
    GetLuaEngine=lambda world: "ALEEngine",
    GetCoreName=lambda world: "AzerothCore",
    GetCoreVersion=lambda world: console.VERSION,
    GetCoreExpansion=lambda world: 2,
    GetRealmID=lambda world: REALM_ID,
    GetStateMapId=lambda world: -1,
    GetStateInstanceId=lambda world: 0,
    GetGameTime=lambda world: Int64(world.seconds()),
    GetPlayerCount=lambda world: sum(not player.is_bot for player in world.players.values()),
    GetActiveGameEvents=lambda world: sorted(world.game_events),
)


@method
def GetCurrTime(world: World) -> int:
    return (world.ms() - world.started_ms) % 2**32


@method
def GetTimeDiff(world: World, then: U32) -> int:
    return (GetCurrTime(world) - then) % 2**32


@method
def GetConfigValue(world: World, key: str) -> str | int | bool:
    text = str(world.setup.config.get(key, "")).replace('"', "")
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return int(text) if re.fullmatch("[0-9]+", text) and int(text) < 2**32 else text


@method
def CreateLuaEvent(world: World, function: Function, delay: Any, repeats: U32 = 1) -> int:
    given = (delay[1], delay[2]) if world.ale.state.lua_type(delay) == "table" else (delay, delay)
    try:
        shortest, longest = (int(float(value)) for value in given)
    except (TypeError, ValueError, OverflowError):
        raise BadArgument(2, "number expected") from None
    if shortest < 0:
        raise BadArgument(2, "value must be greater than or equal to 0")
    if shortest > longest:
        raise BadArgument(2, "min is bigger than max delay")
    return world.ale.add_timer(Timer(function, (shortest, longest), repeats))


@method
def RemoveEventById(world: World, number: I32) -> None:
    world.ale.timers.pop(number, None)


@method
def RemoveEvents(world: World) -> None:
    world.ale.timers.clear()


@method
def ReloadALE(world: World) -> None:
    world.ale.reload_wanted = True


@method
def RunCommand(world: World, text: str) -> None:
    world.after(0, lambda: world.note(f"> {text}: {console.run(world, text).text.strip()}"))


@named("HttpRequest")
def _http_request(world: World, verb: str, url: str, a: Any, b: Any, c: Any, d: Any) -> None:
    rest, body = [a, b, c, d], ""
    headers = {"Accept": "*/*", "Connection": "close", "User-Agent": "cpp-httplib/0.13.1"}
    if all(type(value) in (str, int, float) for value in (a, b)):
        body, headers["Content-Type"], rest = str(a).partition("\0")[0], str(b), [c, d]
    if world.ale.state.lua_type(rest[0]) == "table":
        for name, value in rest.pop(0).items():
            if type(value) not in (str, int, float):
                world.abort(f"the HTTP header {name} is neither a string nor a number")
            headers[str(name)] = str(value)
    if rest[0] is None:
        raise BadArgument(3, "unable to make a ref to function")
    if world.ale.state.lua_type(rest[0]) != "function":
        world.abort("an HTTP callback is not a function")
    request = HttpRequest(verb, url, headers, body.encode(errors="surrogateescape"))
    world.ale.send(request, rest[0])


@method
def GetPlayerGUID(world: World, low: U32) -> Uint64:
    return Uint64(low)


@method
def GetGUIDLow(world: World, guid: Uint64) -> int:
    return guid.value & (0xFFFFFF if guid.value >> 52 == 0xF13 else 0xFFFFFFFF)


@method
def GetGUIDEntry(world: World, guid: Uint64) -> int:
    return guid.value >> 24 & 0xFFFFFF if guid.value >> 52 == 0xF13 else 0


@method
def CreateUint64(world: World, digits: str = "0") -> Uint64:
    return Uint64(CreateInt64(world, digits).value % 2**64)


@method
def CreateInt64(world: World, digits: str = "0") -> Int64:
    if not re.fullmatch("-?[0-9]+", digits):
        raise BadArgument(1, "long long (as string) could not be converted")
    return Int64(int(digits))


@method
def GetPlayerByGUID(world: World, guid: Uint64) -> Player | None:
    return world.find(guid.value)


@method
def GetPlayerByName(world: World, name: str) -> Player | None:
    return world.find_named(name)


@method
def GetPlayersInWorld(world: World, team: U32 = 2, only_gm: bool = False) -> list[Player]:
    found = [] if only_gm else [player for player in world.players.values() if player.in_world]
    return found if team == 2 else [p for p in found if TEAMS.index(p.faction) == team]


@method
def GetGuildByName(world: World, name: str) -> Guild | None:
    return world.guilds.get(name.upper())


@method
def GetItemTemplate(world: World, entry: U32) -> templates.ItemTemplate | None:
    return templates.template(entry) if templates.exists(entry) else None


@method
def GetAreaName(world: World, area: U32) -> str:
    if area not in ZONES:
        raise BadArgument(1, "valid Area or Zone ID expected")
    return str(ZONES[area]["name"])


@method
def SendWorldMessage(world: World, text: str) -> None:
    world.note(f"[SERVER] {text}")


@method
def SaveAllPlayers(world: World) -> None:
    for player in list(world.players.values()):
        persistence.save(player)


@method
def IsGameEventActive(world: World, event: U16) -> bool:
    return event in world.game_events


@method
def StartGameEvent(world: World, event: U16) -> None:
    world.set_game_event(event, True)


@method
def StopGameEvent(world: World, event: U16) -> None:
    world.set_game_event(event, False)


@method
def bit_and(world: World, a: U32, b: U32) -> int:
    return a & b


@method
def bit_or(world: World, a: U32, b: U32) -> int:
    return a | b
