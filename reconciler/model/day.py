"""A bot's plan for one date: what each hour is for, and where it is spent."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from itertools import groupby
from typing import NamedTuple

HOURS = 24
#: The zone of a slot that moves nobody, because the catalog leaves the bot nowhere to go.
STAY = 0
#: Each bot's hour starts up to this much late, by its seed, so that they don't all move at once.
STAGGER_S = 600


class Intent(StrEnum):
    QUEST = "quest"
    GRIND = "grind"
    TOWN = "town"
    TAVERN = "tavern"
    WANDER = "wander"
    REST = "rest"
    #: Its zone is a dungeon's area id. Only a party goes there.
    DUNGEON = "dungeon"


class Slot(NamedTuple):
    intent: Intent
    zone: int


class Day(NamedTuple):
    #: An ISO date in the realm's time zone.
    date: str
    #: What it was planned from; a day with another basis is outdated.
    basis: str
    #: By wall-clock hour, so a repeated hour uses one slot twice and a skipped hour uses none.
    slots: tuple[Slot, ...]


class Block(NamedTuple):
    """Equal neighbouring slots, from the hour `start` up to the hour `end`."""

    start: int
    end: int
    intent: Intent
    zone: int


@cache
def shared_slot(intent: Intent, zone: int) -> Slot:
    """The one copy of a slot: a full realm holds half a million, and a few hundred differ."""
    return Slot(intent, zone)


def blocks(day: Day) -> list[Block]:
    found, start = [], 0
    for slot, hours in _runs(day.slots):
        found.append(Block(start, start + hours, *slot))
        start += hours
    return found


def encode_slots(slots: Iterable[Slot]) -> str:
    """Blocks as hours:intent:zone, such as `7:rest:12 3:quest:40`."""
    return " ".join([f"{hours}:{slot.intent}:{slot.zone}" for slot, hours in _runs(slots)])


def decode_slots(text: str) -> tuple[Slot, ...] | None:
    """None for a plan that is incomplete or unreadable, and must be made again."""
    slots: list[Slot] = []
    try:
        for block in text.split():
            hours, intent, zone = block.split(":")
            if not 0 < int(hours) <= HOURS - len(slots) or int(zone) < 0:
                return None
            slots += [shared_slot(Intent(intent), int(zone))] * int(hours)
    except ValueError:
        return None
    return tuple(slots) if len(slots) == HOURS else None


def _runs(slots: Iterable[Slot]) -> list[tuple[Slot, int]]:
    return [(slot, len(list(run))) for slot, run in groupby(slots)]
