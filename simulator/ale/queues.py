"""mod-realmctl's calls for the queues, and the little that mod-ale has for them."""

from typing import Any

from simulator import lifecycle, social
from simulator.entities import Group, Player, World
from simulator.gamedata import INSTANCES
from simulator.queues import battlegrounds, finder, state
from simulator.queues.state import Dungeon
from simulator.scripting.binding import U8, BadArgument, Uint64, getters, method

_SIDES = ("alliance", "horde")

getters(
    Player,
    IsUsingLfg=lambda player: bool(finder.ticket_of(player) or finder.run_of(player)),
    InBattlegroundQueue=lambda player: battlegrounds.place_of(player) is not None,
)


@method
def SetLeader(group: Group, guid: Uint64) -> None:
    if guid.value in group.members:
        group.members.remove(guid.value)
        group.members.insert(0, guid.value)


def _player(world: World, who: Any, argument: int = 1) -> Player:
    """By its object or its guid, also between maps."""
    player = who if isinstance(who, Player) else world.players.get(who)
    if player is None:
        raise BadArgument(argument, "no such player is online")
    return player


def as_bot(world: World, who: Any) -> Player:
    player = _player(world, who)
    if player.guid not in world.bots:
        raise BadArgument(1, "a human plays or controls that character")
    return player


@method
def RealmctlShelter(world: World, who: Any, on: bool) -> None:
    bot, sheltered = as_bot(world, who), state.of(world).sheltered
    (sheltered.add if on else sheltered.discard)(bot.guid)
    if on:
        bot.on_flight = bot.casting = bot.seems_to_fall = False
    if on and bot.in_combat:
        lifecycle.stop_combat(bot)


def _described(dungeons: set[Dungeon]) -> list[dict[str, int]]:
    return [dungeon._asdict() for dungeon in sorted(dungeons)]


@method
def RealmctlFinderStatus(world: World, who: Any) -> dict[str, Any] | None:
    player = _player(world, who)
    ticket, run, group = finder.ticket_of(player), finder.run_of(player), player.group
    status: dict[str, Any] = {"group": group.id} if run and group else {}
    if ticket:
        roles = {member.guid: role for member, role in ticket.roles.items()}
        status["state"] = "proposed" if ticket.proposed else "queued"
        status |= {"dungeons": _described(ticket.dungeons), "name": ticket.name}
    elif run and group:
        roles = {guid: run.roles[guid] for guid in group.members}
        status["state"] = "finished" if run.finished else "dungeon"
        status |= {"dungeons": _described({run.dungeon}), "name": INSTANCES[run.dungeon.map].name}
    else:
        return None
    return status | {"members": [{"guid": guid, "roles": role} for guid, role in roles.items()]}


@method
def RealmctlFinderIgnores(world: World, one: Any, other: Any) -> bool:
    return {_player(world, one).guid, _player(world, other, 2).guid} in state.of(world).ignores


@method
def RealmctlFinderJoin(world: World, who: Any, roles: U8, dungeons: Any) -> bool:
    bot = as_bot(world, who)
    if not (bot.group or finder.ticket_of(bot)):
        finder.join({bot: roles}, set(dungeons.values()))
    return finder.ticket_of(bot) is not None


@method
def RealmctlFinderSeat(world: World, who: Any, roles: U8, member: Any) -> bool:
    group = _player(world, member, 3).group
    return group is not None and finder.seat(as_bot(world, who), roles, group)


@method
def RealmctlFinderTeleport(world: World, who: Any, member: Any) -> None:
    bot, guide = as_bot(world, who), _player(world, member, 2)
    run = finder.run_of(bot)
    if run and guide.group is bot.group and guide.position.map == run.dungeon.map and bot.in_world:
        finder.to_dungeon(bot, guide.position)


@method
def RealmctlFinderLeave(world: World, who: Any) -> None:
    bot = as_bot(world, who)
    if finder.run_of(bot):
        social.leave_group(world, bot.guid)
    if not bot.group:
        finder.leave(bot)
        if bot.position.map in INSTANCES and INSTANCES[bot.position.map].kind != "battleground":
            finder.go_back(bot)


@method
def RealmctlBattlegroundStatus(world: World, who: Any) -> dict[str, Any] | None:
    player = _player(world, who)
    if not (place := battlegrounds.place_of(player)):
        return None
    status: dict[str, Any] = {
        "state": "queued",
        "type": place.kind.id,
        "low": place.low,
        "high": battlegrounds.highest_level(place),
        "size": place.kind.most,
        "side": _SIDES.index(player.faction),
        "party": [] if place.inside else [member.guid for member in place.players],
    }
    if battle := place.battle:
        status["state"] = "over" if battle.over else "inside" if place.inside else "invited"
        taken = {side: battlegrounds.invited(world, battle, side) for side in _SIDES}
        status["battle"] = {"id": battle.id, "size": battle.kind.most, **taken}
    return status


@method
def RealmctlBattlegroundJoin(world: World, who: Any, type_: U8) -> None:
    bot = as_bot(world, who)
    if kind := next((each for each in battlegrounds.KINDS.values() if each.id == type_), None):
        lifecycle.later(bot, 0, lambda: battlegrounds.join([bot], kind))


@method
def RealmctlBattlegroundOpen(world: World, who: Any) -> None:
    place, places = battlegrounds.place_of(_player(world, who)), state.of(world).places
    if place and place.premade:
        place.premade = False
        places.insert(0, places.pop(places.index(place)))
        world.after(0, battlegrounds.update, world)


@method
def RealmctlBattlegroundLeave(world: World, who: Any) -> None:
    bot = as_bot(world, who)
    if (place := battlegrounds.place_of(bot)) and len(place.players) == 1 and bot.in_world:
        battlegrounds.leave(bot)
