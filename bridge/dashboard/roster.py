"""The roster: our characters and whoever else is in the world, searched and paged."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

from reconciler.engine.state.observe import ActualState
from reconciler.model.catalog import CLASSES, RACES, ZONES
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json
from reconciler.model.world import BOT, DEAD, PAUSED, Character, Player
from reconciler.render.day import zone_name

PAGE_SIZE = 50

Order = Literal["name", "level", "zone"]
Presence = Literal["any", "online", "offline"]


class Member(NamedTuple):
    name: str
    #: A pool's name, `identity`, `human`, or `other` for a bot that isn't ours.
    group: str
    state: str
    online: bool
    level: int
    #: These three are empty for a newcomer whose row hasn't been read yet.
    faction: str
    race: str
    class_name: str
    zone: str


_ORDERS: dict[Order, Callable[[Member], Any]] = {
    "name": lambda member: member.name,
    "level": lambda member: (-member.level, member.name),
    "zone": lambda member: (not member.zone, member.zone, member.name),
}


def search(
    actual: ActualState, text: str, group: str, presence: Presence, order: Order, page: int
) -> Json:
    """Every word of `text` must occur. A page past the end gives the last one."""
    words = normalize("NFC", text).casefold().split()
    everyone = list(members(actual))
    found = [
        member
        for member in everyone
        if group in ("", member.group)
        and (presence == "any" or member.online == (presence == "online"))
        and (not words or _matches(member, words))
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


def members(actual: ActualState) -> Iterator[Member]:
    rows, players = actual.observed.roster.characters, dict(actual.observed.live.players)
    for bot in actual.inventory.bots.values():
        row = rows.get(bot.guid or 0)
        if row and bot.is_in(row):
            yield _ours(bot, row, players.pop(row.guid, None))
        else:
            yield _ours(bot, None, None)
    for player in players.values():
        row = rows.get(player.guid)
        group = "other" if player.flags & BOT else "human"
        kind = _kind(row.race, row.class_id) if row else ("", "", "")
        yield Member(player.name, group, _state(player), True, player.level, *kind, _zone(player))


def _ours(bot: Bot, row: Character | None, player: Player | None) -> Member:
    if player:
        state = _state(player)
    elif row:
        state = "retired" if bot.retired else "offline"
    else:
        state = "being made" if bot.guid is None else "missing"
    made, seen = bot.blueprint, player or row
    level, zone = (seen.level, _zone(seen)) if seen else (made.level, "")
    kind = _kind(made.race, made.class_id)
    return Member(made.name, bot.pool or "identity", state, bool(player), level, *kind, zone)


def _state(player: Player) -> str:
    return "dead" if player.flags & DEAD else "paused" if player.flags & PAUSED else "online"


def _zone(seen: Player | Character) -> str:
    return zone_name(seen.zone, ZONES) if seen.zone else ""


def _kind(race_id: int, class_id: int) -> tuple[str, str, str]:
    """A modded realm can have races and classes of its own."""
    race, its_class = RACES.get(race_id), CLASSES.get(class_id)
    return (
        race.faction if race else "",
        race.name if race else "",
        its_class.name if its_class else "",
    )


def _matches(member: Member, words: list[str]) -> bool:
    text = f"{member.name} {member.faction} {member.race} {member.class_name} {member.zone}"
    text = text.casefold()
    return all(word in text for word in words)
