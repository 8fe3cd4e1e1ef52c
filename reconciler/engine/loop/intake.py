"""What the script has sent, from the link's inbox until it is stored. It outlives a session."""

import structlog

from reconciler.engine.loop import tracking
from reconciler.engine.loop.session import Session
from reconciler.engine.transport.link import GAP, HEARD_AT, INBOX_LIMIT, Inbox
from reconciler.model.journal import Event, Json
from reconciler.store.changes import Changes

_NOT_NEWS = (GAP, "hello", "snapshot", "queues")
#: If sessions start and yet can't store these events, the events themselves may be the cause.
_MOST_TRIES = 10

log = structlog.get_logger()


class Intake:
    def __init__(self) -> None:
        self._unstored = Inbox()
        self._unheard: list[Json] = []
        #: The changes that hold `_unstored`. A ledger starts others once it has saved them.
        self._saved_with: Changes | None = None
        self._tries = 0

    @property
    def is_overdue(self) -> bool:
        """It holds what an earlier session took and did not store."""
        return self._tries > 1

    def take(self, session: Session) -> list[Json]:
        """Gives the events that are news to this session."""
        inbox, unstored = session.link.collect(), self._unstored
        for event in inbox.events:
            session.live.apply(event, event[HEARD_AT])
        news = [event for event in inbox.events if event["kind"] not in _NOT_NEWS]
        self._unheard = [*self._unheard, *news][-INBOX_LIMIT:]
        unstored.events += news
        unstored.results += inbox.results
        unstored.fetched |= inbox.fetched
        self._saved_with, self._tries = session.ledger.changes, self._tries + 1
        tracking.take_answers(session, unstored)
        if self._tries <= _MOST_TRIES:
            self._saved_with.events += map(_as_stored, unstored.events)
        elif unstored.events:
            log.error("going on without events that can't be stored", count=len(unstored.events))
        return unstored.events

    def note_if_stored(self, session: Session) -> None:
        changes = session.ledger.changes
        if self._saved_with is not None and not (changes is self._saved_with and changes):
            session.link.note_stored(self._unstored.events)
            self._unstored, self._saved_with, self._tries = Inbox(), None, 0

    def keep_for_next_session(self, session: Session) -> None:
        self.note_if_stored(session)
        self._saved_with = None

    def hand_on(self) -> list[Json]:
        """Each event once, after it is stored."""
        events, self._unheard = self._unheard, []
        return events


def _as_stored(event: Json) -> Event:
    name = event["who"][2] if "who" in event else None
    data = {key: value for key, value in event.items() if key != HEARD_AT}
    return Event(event[HEARD_AT], event["kind"], name, data)
