"""The Dungeon Finder: it proposes a party as soon as there is one, with a human in it."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import combinations, product

from simulator import instances, lifecycle, social
from simulator.entities import Group, Player, World
from simulator.gamedata import INSTANCES, STARTS, Point
from simulator.queues import state
from simulator.queues.state import DAMAGE, HEALER, TANK, Dungeon, Run, Ticket

_PARTY = Counter({TANK: 1, HEALER: 1, DAMAGE: 3})
_ANSWER_MS = 1500

# Some of LFGDungeons.dbc, enough for every level from 15.
DUNGEONS = {
    row[0]: Dungeon(*row)
    for row in (
        *((4, 389, 15, 21, 0), (6, 36, 15, 25, 0), (8, 33, 16, 26, 0), (14, 90, 23, 33, 0)),
        *((20, 129, 32, 42, 0), (24, 209, 41, 51, 0), (30, 230, 47, 57, 0), (2, 289, 55, 65, 0)),
        *(
            (136, 543, 57, 67, 1),
            (140, 547, 60, 69, 1),
            (202, 574, 68, 80, 2),
            (207, 602, 77, 80, 2),
        ),
    )
}
_RANDOM = (
    (69, 2, "Random Lich King Dungeon"),
    (59, 1, "Random Burning Crusade Dungeon"),
    (15, 0, "Random Classic Dungeon"),
)


def random_dungeon(level: int) -> tuple[str, set[int]]:
    _, expansion, name = next((each for each in _RANDOM if level >= each[0]), _RANDOM[-1])
    return name, {each.id for each in DUNGEONS.values() if each.expansion == expansion}


def ticket_of(player: Player) -> Ticket | None:
    return next((t for t in state.of(player.world).tickets if player in t.roles), None)


def run_of(player: Player) -> Run | None:
    return state.of(player.world).runs.get(player.group) if player.group else None


def join(roles: dict[Player, int], ids: set[int], name: str = "") -> bool:
    """A group joins whole. One in mid-dungeon can only ask for that dungeon again."""
    first = next(iter(roles))
    world, run = first.world, run_of(first)
    in_battle = {player for place in state.of(world).places for player in place.players}
    dungeons = {
        each
        for each in DUNGEONS.values()
        if each.id in ids and all(each.low <= player.level <= each.high for player in roles)
    }
    dungeons = {run.dungeon} if run and not run.finished else dungeons
    if not dungeons or in_battle & roles.keys() or _share_out(roles) is None:
        return False
    leave(first)
    state.of(world).tickets.append(Ticket(roles, dungeons, name))
    world.on_logout.add(leave)
    world.after(0, _match, world)
    return True


def leave(player: Player) -> None:
    if ticket := ticket_of(player):
        state.of(player.world).tickets.remove(ticket)


def _share_out(roles: dict[Player, int]) -> dict[Player, int] | None:
    offers = ([role for role in _PARTY if role & offered] for offered in roles.values())
    ways = (way for way in product(*offers) if Counter(way) <= _PARTY)
    return next((dict(zip(roles, way, strict=True)) for way in ways), None)


def _parties(world: World) -> Iterator[tuple[Ticket, ...]]:
    queues = state.of(world)
    waiting = [ticket for ticket in queues.tickets if not ticket.proposed]
    for party in (each for size in range(1, 6) for each in combinations(waiting, size)):
        roles = {player: role for ticket in party for player, role in ticket.roles.items()}
        if (
            len(roles) == _PARTY.total()
            and len({player.faction for player in roles}) == 1
            and not all(player.is_bot for player in roles)
            and set.intersection(*(ticket.dungeons for ticket in party))
            and not any(pair <= {player.guid for player in roles} for pair in queues.ignores)
            and _share_out(roles)
        ):
            yield party


def _match(world: World) -> None:
    while party := next(_parties(world), None):
        for ticket in party:
            ticket.proposed = True
        world.after(_ANSWER_MS, _answer, world, party)


def _answer(world: World, party: tuple[Ticket, ...]) -> None:
    """Humans accept. A bot declines if it is dead or fighting, and is then out of the queue."""
    tickets = state.of(world).tickets
    willing = [
        ticket
        for ticket in party
        if ticket in tickets
        and not any(p.is_bot and (p.in_combat or not p.alive) for p in ticket.roles)
    ]
    for ticket in party:
        ticket.proposed = False
        if ticket in tickets and (ticket not in willing or len(willing) == len(party)):
            tickets.remove(ticket)
    if len(willing) == len(party):
        _make_group(world, party)
    _match(world)


def _make_group(world: World, party: tuple[Ticket, ...]) -> None:
    roles = _share_out({p: role for ticket in party for p, role in ticket.roles.items()}) or {}
    dungeon = world.random.choice(sorted(set.intersection(*(t.dungeons for t in party))))
    group = next((player.group for player in roles if run_of(player)), None)
    for player in roles:
        if player.group is not group:
            social.leave_group(world, player.guid)
    group = group or social.create_group(world.random.choice(list(roles)))
    group.kind, group.on_leave = "finder", partial(_on_leave, group)
    state.of(world).runs[group] = Run(dungeon, {p.guid: role for p, role in roles.items()})
    for player in roles:
        social.join_group(group, player)
    for player in roles:
        if player.position.map != dungeon.map:
            to_dungeon(player, Point(dungeon.map, 0, 0, 0))


def seat(bot: Player, roles: int, group: Group) -> bool:
    run = state.of(bot.world).runs.get(group)
    is_queued = any(ticket_of(member) for member in group.online)
    if not run or run.finished or is_queued or not social.join_group(group, bot):
        return False
    run.roles[bot.guid] = roles
    return True


def to_dungeon(player: Player, point: Point) -> None:
    if not player.seems_to_fall:
        teleport(player, point)


def teleport(player: Player, point: Point) -> None:
    queues = state.of(player.world)
    if player.alive and not player.in_combat and player.guid not in queues.immovable:
        if player.position.map not in INSTANCES:
            queues.entry_points[player.guid] = player.position
        lifecycle.teleport(player, point)


def go_back(player: Player) -> None:
    """To where it stood before it went in."""
    point = state.of(player.world).entry_points.pop(player.guid, None)
    start = STARTS[player.race, player.class_id]
    if player.in_world and player.position.map in INSTANCES:
        lifecycle.teleport(player, point or instances.graveyard(player.position.map) or start)


def _on_leave(group: Group, guid: int) -> None:
    for player in group.world.online([*group.members, guid]):
        leave(player)
    for player in group.world.online([guid]):
        go_back(player)
    if not group.members:
        del state.of(group.world).runs[group]
