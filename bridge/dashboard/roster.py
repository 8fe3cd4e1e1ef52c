"""The roster: our characters and whoever else is in the world, searched and paged."""

from collections.abc import Callable, Iterator, Mapping
from math import ceil
from typing import Any, Literal, NamedTuple

from bridge.dashboard.picture import is_seen
from bridge.dashboard.places import place_name
from bridge.dashboard.search_terms import parse_search
from reconciler.engine.state.observe import ActualState
from reconciler.model.catalog import CLASSES, RACES, ZONES
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json
from reconciler.model.world import BOT, DEAD, PAUSED, Character, Player
from reconciler.plan.desired import DesiredState

PAGE_SIZE = 50

Order = Literal["name", "level", "zone"]
Presence = Literal["any", "online", "offline"]


class Member(NamedTuple):
    name: str
    #: A pool's name, `identity`, `human`, or `other` for a bot that isn't ours.
    group: str
    state: str
    #: None while the world is out of sight.
    online: bool | None
    level: int
    #: These three are empty for a newcomer whose row hasn't been read yet.
    faction: str
    race: str
    class_name: str
    zone: str
    zone_id: int = 0
    #: No table shows these two, so they are empty unless realmctl chose them.
    spec: str = ""
    role: str = ""


_ORDERS: dict[Order, Callable[[Member], Any]] = {
    "name": lambda member: member.name,
    "level": lambda member: (-member.level, member.name),
    "zone": lambda member: (not member.zone, member.zone, member.name),
}


def search(
    actual: ActualState,
    text: str,
    group: str,
    presence: Presence,
    order: Order,
    page: int,
    desired: DesiredState | None = None,
    fields: Mapping[str, object] | None = None,
) -> Json:
    """Every term of `text` and all `fields` must match. A page past the end gives the last one."""
    terms = parse_search(text)
    exact = [(name, value) for name, value in {"group": group, **(fields or {})}.items() if value]
    everyone = list(members(actual, desired))
    found = [
        member
        for member in everyone
        if (presence == "any" or member.online is (presence == "online"))
        and all(getattr(member, name) == value for name, value in exact)
        and all(term(member) for term in terms)
    ]
    found.sort(key=_ORDERS[order])
    pages = max(ceil(len(found) / PAGE_SIZE), 1)
    start = (min(page, pages) - 1) * PAGE_SIZE
    return {
        "total": len(everyone),
        "found": len(found),
        "page": min(page, pages),
        "pages": pages,
        "members": [member._asdict() for member in found[start : start + PAGE_SIZE]],
    }


def members(actual: ActualState, desired: DesiredState | None = None) -> Iterator[Member]:
    rows, players = actual.observed.roster.characters, dict(actual.observed.live.players)
    for bot in actual.inventory.bots.values():
        row = rows.get(bot.guid or 0)
        if row and bot.is_in(row):
            member = _ours(bot, row, players.pop(row.guid, None), desired)
        else:
            member = _ours(bot, None, None, desired)
        unknown = member.state == "offline" and not is_seen(actual)
        yield member._replace(state="unknown", online=None) if unknown else member
    for player in players.values():
        row = rows.get(player.guid)
        group = "other" if player.flags & BOT else "human"
        kind = _kind(row.race, row.class_id) if row else ("", "", "")
        place = _place(player.zone, desired)
        yield Member(player.name, group, _state(player), True, player.level, *kind, *place)


def _ours(
    bot: Bot, row: Character | None, player: Player | None, desired: DesiredState | None
) -> Member:
    if player:
        state = _state(player)
    elif row:
        state = "retired" if bot.retired else "offline"
    else:
        state = "being made" if bot.guid is None else "missing"
    made, seen = bot.blueprint, player or row
    level, zone = (seen.level, seen.zone) if seen else (made.level, 0)
    known = desired.knows_spec(bot) if desired else not bot.adopted
    spec = CLASSES[made.class_id].specs[made.spec]
    return Member(
        *(made.name, bot.pool or "identity", state, bool(player), level),
        *_kind(made.race, made.class_id),
        *_place(zone, desired),
        *((spec.name, spec.role) if known else ("", "")),
    )


def _state(player: Player) -> str:
    return "dead" if player.flags & DEAD else "paused" if player.flags & PAUSED else "online"


def _place(zone: int, desired: DesiredState | None) -> tuple[str, int]:
    return place_name(zone, desired.catalog if desired else ZONES), zone


def _kind(race_id: int, class_id: int) -> tuple[str, str, str]:
    """A modded realm can have races and classes of its own."""
    race, its_class = RACES.get(race_id), CLASSES.get(class_id)
    return (
        race.faction if race else "",
        race.name if race else "",
        its_class.name if its_class else "",
    )
