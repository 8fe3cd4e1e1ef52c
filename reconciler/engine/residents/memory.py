"""Keeps what residents take part in, in moderation, and notices when a human speaks to one."""

from collections.abc import Hashable, Iterator, Sequence

from reconciler.engine.loop.session import Session
from reconciler.engine.residents.situation import person
from reconciler.model.journal import Json
from reconciler.model.world import BOT
from reconciler.plan.desired import DesiredState
from reconciler.residents.experience import CHAT, WARMTH, WHISPER, as_data, impressions, player_in
from reconciler.residents.situation import Heard
from reconciler.store.memories import grow_fonder, remember

#: A flood of whispers makes no friend.
_FONDER_EVERY_S = 60
_TIDY_FROM = 1024


class Cooldowns:
    """Lets each thing through once in a while."""

    def __init__(self) -> None:
        self._until: dict[Hashable, float] = {}
        self._tidy_at = _TIDY_FROM

    def left(self, what: Hashable, now: float) -> float:
        return max(self._until.get(what, now) - now, 0)

    def take(self, what: Hashable, now: float, seconds: float) -> bool:
        if self.left(what, now):
            return False
        self._until[what] = now + seconds
        if len(self._until) > self._tidy_at:
            self._until = {each: until for each, until in self._until.items() if until > now}
            self._tidy_at = _TIDY_FROM + 2 * len(self._until)
        return True


def keep_memories(
    session: Session, desired: DesiredState, events: Sequence[Json], quiet: Cooldowns
) -> None:
    now = session.now
    kept = [
        (key, memory)
        for event in events
        if _may_concern_a_resident(session, desired, event)
        for guid, memory, quiet_s in impressions(event, desired.catalog, now)
        if (key := _resident_at(session, desired, guid))
        and quiet.take((key, memory.kind, memory.other), now, quiet_s)
    ]
    if not kept:
        return
    with session.ledger.lock.transaction() as db:
        remember(db, kept)
        for key, (_, kind, other, _) in kept:
            if other and quiet.take(("fonder", key, kind, other), now, _FONDER_EVERY_S):
                grow_fonder(db, key, other, *WARMTH[kind], now)


def spoken_to(
    session: Session, desired: DesiredState, events: Sequence[Json]
) -> Iterator[tuple[list[str], Heard]]:
    """What humans said, and the residents that heard it. Bots don't count, so no loop can start."""
    for event in events:
        if event["kind"] not in (WHISPER, CHAT) or (who := player_in(event["who"])).flags & BOT:
            continue
        whispered = event["kind"] == WHISPER
        guids = [event["to"][0]] if whispered else event.get("near", ())
        if keys := [key for guid in guids if (key := _resident_at(session, desired, guid))]:
            yield keys, Heard(person(desired, who), as_data(event["text"]), whispered, session.now)


def _may_concern_a_resident(session: Session, desired: DesiredState, event: Json) -> bool:
    """Wording a memory is slow, and nearly every event is about a pool bot, which keeps none."""
    if "who" not in event:
        return False
    who = player_in(event["who"])
    with_others = event["kind"] == "group" or not who.flags & BOT
    return with_others or _resident_at(session, desired, who.guid) is not None


def _resident_at(session: Session, desired: DesiredState, guid: int) -> str | None:
    player = session.live.players.get(guid)
    if player is None or not player.flags & BOT or player.name not in desired.identities:
        return None
    bot = session.ledger.bots.get(player.name)
    return bot.key if bot and (bot.guid, bot.account) == (guid, player.account) else None
