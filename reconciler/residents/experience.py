"""Turns the world's events into memories for those who took part in them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from reconciler.model.catalog import Zone
from reconciler.model.journal import Json
from reconciler.model.memory import Memory
from reconciler.model.world import BOT, Player
from reconciler.residents.choices import one_line
from reconciler.residents.feelings import Warmth

WHISPER, CHAT, REPLY, GROUP = "whisper", "chat", "reply", "group"
PARTY, GUILD = "party", "guild"
#: The kinds of memory that quote what a human said to more than one.
OVERHEARD = (CHAT, PARTY, GUILD)
#: What it went through with a human: to be glad of, and to resent.
SHARED, GRIEVANCES = (GROUP, "boss", "raised"), ("kicked", "left_dead")
MAX_QUOTED = 255

# An event that is not listed leaves no memory: that keeps what residents mustn't know from them.
#: By event: the memory, and the seconds before another of its kind is worth keeping.
_DEEDS = {
    "level": ("I reached level {level} in {place}.", 0),
    "killed": ("I was struck down by {by} in {place}.", 600),
    "achievement": ("I did a deed worth recording in {place}.", 600),
    "quest": ("I took on a new task in {place}.", 3600),
    "zone": ("I came to {place}.", 3600),
}
#: The kinds of memory that quote nobody.
DEEDS = (*_DEEDS, *SHARED, *GRIEVANCES)

# A player's link shows its label; the rest of its markup is noise.
_MARKUP = re.compile(r"\|c[0-9a-f]{8}|\|H[^|]*\|h|\|[hr]", re.IGNORECASE)
_UNMENTIONABLE = re.compile(r"plot[\W_]*armou?r", re.IGNORECASE)


class Impression(NamedTuple):
    #: Who took part; it may not be a resident.
    guid: int
    memory: Memory
    #: How long another of this kind, about the same character, is not worth keeping.
    quiet_s: float


#: What each kind of memory does for an inferred relationship.
WARMTH = {
    **dict.fromkeys(OVERHEARD, Warmth(0.01, "has spoken in my hearing")),
    WHISPER: Warmth(0.04, "has talked with me"),
    GROUP: Warmth(0.2, "has travelled with me", every_s=1800),
}


def player_in(row: Any) -> Player:
    return Player._make(row[: len(Player._fields)])


def place_name(catalog: Mapping[int, Zone], zone_id: int) -> str:
    return catalog[zone_id].name if zone_id in catalog else "a far-off place"


def as_data(text: str, most: int = MAX_QUOTED) -> str:
    """Someone else's words as one bounded line, which can close no quotation and no chat turn."""
    line = one_line(re.sub("[<>]", "", _MARKUP.sub("", text))).replace('"', "'")
    return _UNMENTIONABLE.sub("luck", line)[:most]


def words_in(memory: Memory) -> str:
    """What a memory of speech quotes."""
    return memory.text.partition(': "')[2].removesuffix('"')


def own_reply(to: str, text: str, now: float, openly: bool = False) -> Memory:
    return Memory(now, REPLY, to, f'I answered {to}{" openly" * openly}: "{as_data(text)}"')


def is_private(memory: Memory) -> bool:
    if memory.kind == REPLY:
        return not memory.text.startswith(f"I answered {memory.other} openly:")
    return memory.kind == WHISPER


def kind_of_speech(channel: str | None) -> str:
    return CHAT if channel is None else GUILD if channel == GUILD else PARTY


def impressions(event: Json, catalog: Mapping[int, Zone], now: float) -> Iterator[Impression]:
    kind = event["kind"]
    if "who" not in event:
        return
    who = player_in(event["who"])
    place = place_name(catalog, who.zone)
    if kind == GROUP:
        yield from _grouping(event, who, catalog, now)
    elif who.flags & BOT:
        # Levels are earned one at a time; any other change was made for it.
        if kind in _DEEDS and (kind != "level" or event.get("old") == who.level - 1):
            sentence, quiet_s = _DEEDS[kind]
            by = as_data(str(event.get("by", "something")), 60)
            text = sentence.format(level=who.level, place=place, by=by)
            yield Impression(who.guid, Memory(now, kind, None, text), quiet_s)
    elif kind == WHISPER and not event.get("order"):
        text = f'{who.name} whispered to me from {place}: "{as_data(event["text"])}"'
        yield Impression(event["to"][0], Memory(now, kind, who.name, text), 1)
    elif kind == CHAT:
        kind = kind_of_speech(event.get("channel"))
        where = f"near me in {place}" if kind == CHAT else f"to our {kind}"
        text = f'{who.name} said {where}: "{as_data(event["text"])}"'
        for guid in event.get("near", ()):
            yield Impression(guid, Memory(now, kind, who.name, text), 10)


def _grouping(
    event: Json, who: Player, catalog: Mapping[int, Zone], now: float
) -> Iterator[Impression]:
    for other in map(player_in, event.get("with", ()) if event.get("joined") else ()):
        for bot, human in ((who, other), (other, who)):
            if bot.flags & BOT and not human.flags & BOT:
                text = f"I joined {human.name}'s company in {place_name(catalog, bot.zone)}."
                yield Impression(bot.guid, Memory(now, GROUP, human.name, text), 1800)
