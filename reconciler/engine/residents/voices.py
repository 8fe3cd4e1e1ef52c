"""Tells the script for which bots we answer, and whom they greet or refuse.

It is a lease, renewed while residents can act, so that a service that is down leaves no bot mute.
It is not journalled: like a request for a snapshot, it does nothing to any character.
"""

import math
import secrets
from collections.abc import Sequence

from reconciler.engine.loop.session import OUTBOX_S, TTL_S, Session
from reconciler.engine.residents.lane import can_act, is_free
from reconciler.engine.residents.situation import VOICES, humans_in, knows_voices, resident_at
from reconciler.engine.transport.link import Parcel
from reconciler.model.journal import Json
from reconciler.model.world import BOT, Player
from reconciler.plan.desired import DesiredState
from reconciler.residents.experience import GROUP, player_in
from reconciler.residents.feelings import FRIEND, GRUDGE
from reconciler.store.memories import affinities_for

_LEASE_S, _RENEW_EVERY_S = 45, 15
_AT_MOST_EVERY_S = 1
_MOST_PAIRS = 200
_STIRRING = (GROUP, "whisper", "chat", "kicked")


class Voices:
    def __init__(self) -> None:
        self._sent_at = -math.inf
        self._sent_for: object = None
        self._is_outdated = self._needs_roll_call = self._is_held = False

    def turn(self, session: Session, desired: DesiredState, events: Sequence[Json]) -> None:
        has_residents = bool(desired.identities or desired.realm.residents.pool_bots)
        wanted = has_residents and can_act(session)
        if not (wanted or self._is_held) or not knows_voices(session):
            return
        occasion = (desired, wanted, session.live.boot, session.live.synced)
        if occasion != self._sent_for:
            self._is_outdated = self._needs_roll_call = True
        for event in events:
            self._is_outdated |= _changes_the_lease(desired, event)
            self._needs_roll_call |= event["kind"] == GROUP and not event.get("joined")
        every_s = _AT_MOST_EVERY_S if self._is_outdated else _RENEW_EVERY_S
        if abs(session.now - self._sent_at) < every_s:
            return
        terms = _terms(session, desired) if wanted else {"guids": [], "friends": [], "grudges": []}
        head = {"id": secrets.token_hex(12), "kind": VOICES, "ttl_ms": TTL_S * 1000}
        message = {**head, **terms, "lease_ms": _LEASE_S * 1000, "roll_call": self._needs_roll_call}
        poll_s = session.live.hello.poll_s if session.live.hello else 0
        session.link.post(Parcel(message, None, session.now + OUTBOX_S + poll_s))
        self._sent_at, self._sent_for, self._is_held = session.now, occasion, wanted
        self._is_outdated = self._needs_roll_call = False


def attachments(
    session: Session, desired: DesiredState, humans: Sequence[Player]
) -> list[tuple[float, Player, Player]]:
    """The affinity, the resident and the human, for friends and grudges; the strongest first."""
    by_name, bots = {human.name: human for human in humans}, session.ledger.bots
    if not by_name:
        return []
    with session.ledger.lock.transaction() as db:
        affinities = affinities_for(db, by_name, min(FRIEND, -GRUDGE), session.now)
    for key in {*desired.identities, *(key for key, _ in affinities)} & bots.keys():
        written = desired.written(bots[key])
        for other, each in ((written and written.relationships) or {}).items():
            affinities[key, other] = each.affinity
    found = [
        (affinity, session.live.players[guid], by_name[other])
        for (key, other), affinity in affinities.items()
        if other in by_name and key in bots and not GRUDGE < affinity < FRIEND
        if (guid := bots[key].guid) and resident_at(session, desired, guid)
    ]
    return sorted(found, key=lambda each: -abs(each[0]))


def _terms(session: Session, desired: DesiredState) -> Json:
    strong, bots = attachments(session, desired, humans_in(session)), session.ledger.bots
    friends = [[bot.guid, human.guid] for affinity, bot, human in strong if affinity > 0]
    grudges = [[bot.guid, human.guid] for affinity, bot, human in strong if affinity < 0]
    return {
        "guids": [bots[key].guid for key in desired.identities if is_free(session, key)],
        "all": desired.realm.residents.pool_bots,
        "friends": friends[:_MOST_PAIRS],
        "grudges": grudges[:_MOST_PAIRS],
    }


def _changes_the_lease(desired: DesiredState, event: Json) -> bool:
    if event["kind"] != "login":
        return event["kind"] in _STIRRING
    who = player_in(event["who"])
    return not who.flags & BOT or who.name in desired.identities
