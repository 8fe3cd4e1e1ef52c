"""Battlegrounds: first come, first served. Running battles are filled before a new one starts."""

from functools import partial

from simulator import combat, lifecycle, social
from simulator.entities import Group, Player, World
from simulator.gamedata import MAX_LEVEL, Point
from simulator.queues import finder, state
from simulator.queues.state import Battle, Battleground, Place

_SIDES = ("alliance", "horde")
_ANSWER_MS, _INVITATION_MS = 1500, 60_000

# As battleground_template and PvpDifficulty.dbc have them.
KINDS = {
    "alterac": Battleground(1, 30, 20, 40, (51, 61, 71, 80)),
    "warsong": Battleground(2, 489, 5, 10, (10, 20, 30, 40, 50, 60, 70, 80)),
    "arathi": Battleground(3, 529, 8, 15, (20, 30, 40, 50, 60, 70, 80)),
    "eye": Battleground(7, 566, 8, 15, (61, 70, 80)),
    "strand": Battleground(9, 607, 7, 15, (71, 80)),
    "isle": Battleground(30, 628, 20, 40, (71, 80)),
}


def highest_level(place: Place) -> int:
    return min((low - 1 for low in place.kind.brackets if low > place.low), default=MAX_LEVEL)


def place_of(player: Player) -> Place | None:
    return next((each for each in state.of(player.world).places if player in each.players), None)


def invited(world: World, battle: Battle, side: str) -> int:
    """With those who are inside."""
    places = (each for each in state.of(world).places if each.battle is battle)
    return sum(player.faction == side for each in places for player in each.players)


def join(players: list[Player], kind: Battleground) -> bool:
    world = players[0].world
    lows = {max((low for low in kind.brackets if low <= p.level), default=0) for p in players}
    busy = any(place_of(p) or finder.ticket_of(p) or finder.run_of(p) for p in players)
    if busy or len(lows) > 1 or 0 in lows or len(players) > kind.most:
        return False
    state.of(world).places.append(Place(players, kind, lows.pop(), len(players) >= kind.fewest))
    world.on_logout.add(leave)
    world.after(0, update, world)
    return True


def update(world: World) -> None:
    queues = state.of(world)
    for battle in dict.fromkeys(each.battle for each in queues.places):
        if battle and not battle.over:
            _invite(world, battle)
    for kind, low in dict.fromkeys((each.kind, each.low) for each in queues.places):
        waiting = [p.faction for each in _line(world, kind, low) for p in each.players]
        if all(waiting.count(side) >= kind.fewest for side in _SIDES):
            queues.battles_started += 1
            _invite(world, Battle(queues.battles_started, kind, low))


def _line(world: World, kind: Battleground, low: int) -> list[Place]:
    """A premade group waits for another, which never comes here."""
    places = (each for each in state.of(world).places if not (each.battle or each.premade))
    return [each for each in places if (each.kind, each.low) == (kind, low)]


def _invite(world: World, battle: Battle) -> None:
    for place in _line(world, battle.kind, battle.low):
        if (
            invited(world, battle, place.players[0].faction) + len(place.players)
            <= battle.kind.most
        ):
            place.battle = battle
            for player in place.players:
                lifecycle.later(player, _ANSWER_MS, partial(accept, player))
                lifecycle.later(player, _INVITATION_MS, partial(_lapse, player, place))


def _lapse(player: Player, place: Place) -> None:
    if place_of(player) is place and not place.inside:
        leave(player)


def remind(bot: Player) -> bool:
    """It asks for its place again, and answers an invitation that it had missed."""
    lifecycle.later(bot, _ANSWER_MS, partial(accept, bot))
    return place_of(bot) is not None


def accept(player: Player) -> None:
    """The server ignores it from anyone who is fighting."""
    world, place = player.world, place_of(player)
    queues = state.of(world)
    if not (place and place.battle) or place.inside or player.in_combat:
        return
    if player.guid in queues.immovable:
        return
    _vacate(player, place)
    queues.places.append(Place([player], place.kind, place.low, battle=place.battle, inside=True))
    if not player.alive:
        combat.resurrect(player, 1)
    # The core would keep its own group for when it comes out.
    social.leave_group(world, player.guid)
    finder.teleport(player, Point(place.kind.map, 0, 0, 0))
    lifecycle.later(player, 0, partial(_join_raid, player, place.battle))


def _join_raid(player: Player, battle: Battle) -> None:
    world, raid = player.world, battle.raids.get(player.faction)
    if not place_of(player):
        return
    if not (raid and raid.members):
        number = max((group.id for group in world.group_of.values()), default=0) + 1
        raid = battle.raids[player.faction] = Group(world, number, [], raid=True, kind="battle")
    social.join_group(raid, player)


def _vacate(player: Player, place: Place) -> None:
    place.players.remove(player)
    if not place.players:
        state.of(player.world).places.remove(place)


def leave(player: Player) -> None:
    """The battle, or the queue for it."""
    if place := place_of(player):
        _vacate(player, place)
        if place.inside:
            social.leave_group(player.world, player.guid)
            finder.go_back(player)
        player.world.after(0, update, player.world)


def end(battle: Battle, world: World) -> None:
    """Playerbots takes each bot out as soon as it hears of it."""
    battle.over = True
    for place in [each for each in state.of(world).places if each.battle is battle]:
        for bot in [player for player in place.players if player.is_bot]:
            lifecycle.later(bot, 0, partial(leave, bot))
