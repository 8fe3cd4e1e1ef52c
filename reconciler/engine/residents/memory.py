"""Keeps what residents take part in, in moderation, and notices when a human speaks to one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from reconciler.engine.loop.session import Session
from reconciler.engine.residents.cooldowns import Cooldowns, When, timed
from reconciler.engine.residents.situation import person, resident_at
from reconciler.model.journal import Json
from reconciler.model.memory import Memory
from reconciler.model.world import BOT
from reconciler.plan.desired import DesiredState
from reconciler.residents.experience import (
    CHAT,
    GROUP,
    WARMTH,
    WHISPER,
    as_data,
    impressions,
    player_in,
)
from reconciler.residents.feelings import BY_TOPIC, Warmth
from reconciler.residents.situation import Heard
from reconciler.residents.topics import RUDE, topic_of
from reconciler.store.memories import grow_colder, grow_fonder, remember

__all__ = ["Address", "Cooldowns", "Diary", "heard_in", "keep_memories", "spoken_to"]

_ANSWERED_QUIET_S = 1


class Address(NamedTuple):
    """A human's line, and the residents that are to answer it."""

    keys: Sequence[str]
    heard: Heard


class Diary:
    """One turn's memories and feelings, which are saved together.

    Where `at` is None, the caller has seen to it that this is not too often.
    """

    def __init__(self, quiet: Cooldowns) -> None:
        self._quiet = quiet
        self._memories: list[tuple[str, Memory]] = []
        self._feelings: list[tuple[str, str, Warmth]] = []

    def note(self, key: str, memory: Memory, at: float | None, quiet_s: float) -> None:
        if at is None or self._quiet.take((key, memory.kind, memory.other), at, quiet_s):
            self._memories.append((key, memory))

    def feel(self, key: str, other: str, warmth: Warmth, at: float | None = None) -> None:
        if at is None or self._quiet.take((key, other, warmth), at, warmth.every_s):
            self._feelings.append((key, other, warmth))

    def save(self, session: Session) -> None:
        if not (self._memories or self._feelings):
            return
        with session.ledger.lock.transaction() as db:
            remember(db, self._memories)
            for key, other, warmth in self._feelings:
                move = grow_colder if warmth.lowers else grow_fonder
                move(db, key, other, warmth.share, warmth.note, session.now, warmth.limit)


def keep_memories(
    session: Session,
    desired: DesiredState,
    events: Sequence[Json],
    quiet: Cooldowns,
    addresses: Mapping[int, Address] | None = None,
) -> None:
    """`addresses` go by their events' places in the list."""
    diary = Diary(quiet)
    for place, (event, when) in enumerate(timed(events, session.now)):
        if _may_concern_a_resident(desired, event):
            _take_in(session, desired, event, when, (addresses or {}).get(place), diary)
    diary.save(session)


def _take_in(
    session: Session,
    desired: DesiredState,
    event: Json,
    when: When,
    address: Address | None,
    diary: Diary,
) -> None:
    for guid, memory, quiet_s in impressions(event, desired.catalog, when.time):
        bot = resident_at(session, desired, guid)
        answers = bool(bot and address and bot.key in address.keys)
        if bot is None or (bot.pool and not answers and memory.kind not in (WHISPER, GROUP)):
            continue
        diary.note(bot.key, memory, when.at, _ANSWERED_QUIET_S if answers else quiet_s)
        if memory.other is None:
            continue
        topic = topic_of(as_data(event.get("text", "")), desired.realm.residents.language)
        if memory.kind == WHISPER or (answers and address and address.heard.direct):
            diary.feel(bot.key, memory.other, BY_TOPIC.get(topic, WARMTH[WHISPER]), when.at)
        elif topic != RUDE:
            diary.feel(bot.key, memory.other, WARMTH[memory.kind], when.at)


def heard_in(session: Session, desired: DesiredState, event: Json, time: float) -> Address | None:
    """With every resident that heard it. Bots' words don't count, so no loop can start."""
    if event["kind"] not in (WHISPER, CHAT) or event.get("order"):
        return None
    who, whispered = player_in(event["who"]), event["kind"] == WHISPER
    guids = () if who.flags & BOT else [event["to"][0]] if whispered else event.get("near", ())
    keys = [bot.key for guid in guids if (bot := resident_at(session, desired, guid))]
    text, channel = as_data(event["text"]), event.get("channel")
    heard = Heard(person(desired, who), text, whispered, time, channel, direct=whispered)
    return Address(keys, heard) if keys else None


def spoken_to(
    session: Session, desired: DesiredState, events: Sequence[Json]
) -> Iterator[tuple[list[str], Heard]]:
    for event, when in timed(events, session.now):
        if found := heard_in(session, desired, event, when.time):
            yield list(found.keys), found.heard


def _may_concern_a_resident(desired: DesiredState, event: Json) -> bool:
    """Wording a memory is slow, and nearly every event is a pool bot's, which keeps no deeds."""
    if "who" not in event:
        return False
    who = player_in(event["who"])
    return event["kind"] == GROUP or not who.flags & BOT or who.name in desired.identities
