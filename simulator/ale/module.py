"""The calls of mod-realmctl that are its own. Its bot calls are in `bots.py`."""

from typing import Any

from simulator.ale.players import set_skill
from simulator.ale.queues import as_bot
from simulator.entities import Player, World
from simulator.scripting.binding import U16, U32, method
from simulator.sleep import put_to_sleep
from simulator.transport import HttpRequest

VERSION = 2


@method
def RealmctlModule(world: World) -> tuple[int, bool]:
    return VERSION, not world.setup.playerbots_bindings


@method
def RealmctlSetSkill(
    world: World, player: Player, skill: U16, step: U16, value: U16, limit: U16
) -> None:
    set_skill(player, skill, value, limit)


@method
def RealmctlTradeOffer(world: World, player: Player) -> tuple[int, list[list[int]]]:
    if not (trade := player.trade):
        return 0, []
    return trade.money, [[entry, count] for entry, count in trade.items.items()]


@method
def RealmctlHttpStart(world: World, url: str, token: str, json: Any) -> None:
    headers = {"Authorization": f"Bearer {token}", "Connection": "close"}
    if json is not None:
        headers["Content-Type"] = "application/json"
    body = (json or "").encode(errors="surrogateescape")
    world.ale.start_request(HttpRequest("GET" if json is None else "POST", url, headers, body))


@method
def RealmctlHttpOutcome(world: World) -> tuple[object, ...]:
    outcome, world.ale.outcome = world.ale.outcome, ()
    return outcome


@method
def RealmctlAnnounce(world: World, guid: U32) -> None:
    """It bears only on achievements, which are not simulated."""


@method
def RealmctlSleep(world: World, who: Any) -> bool:
    return put_to_sleep(as_bot(world, who))


@method
def RealmctlWake(world: World, who: Any) -> None:
    world.sleepers.pop(who.guid if isinstance(who, Player) else who, None)


@method
def RealmctlDisturbed(world: World) -> list[int]:
    woken, world.disturbed = world.disturbed, []
    return woken
