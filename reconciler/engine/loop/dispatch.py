"""Starts a plan's actions, each through its handler, once its subjects prove to be ours still."""

from collections.abc import Sequence
from typing import assert_never

from reconciler.engine.loop.backups import BackupsFirst
from reconciler.engine.loop.session import Session
from reconciler.engine.operations.base import Declined, RoutineHandler, Send, Stored, Subjects
from reconciler.model.actions import Action, Evict, Update
from reconciler.model.journal import Entry, State
from reconciler.model.world import BOT
from reconciler.plan.census import is_in_the_world
from reconciler.plan.desired import DesiredState

#: With a slow database, the rest waits for the next plan, so that turns stay short.
_LONGEST_BATCH_S = 2
_NEVER_STARTS = "it keeps being planned, and can't start as planned"


class Dispatch:
    def __init__(
        self,
        session: Session,
        desired: DesiredState,
        actions: Sequence[Action],
        gap_ms: int,
        max_tick_ms: int | None = None,
    ) -> None:
        self._session = session
        self._batch = session.batch(actions, desired)
        self._backups = BackupsFirst(session, self._batch)
        self._actions = actions
        self._pace = {"gap_ms": gap_ms} | ({"max_tick_ms": max_tick_ms} if max_tick_ms else {})

    def run(self) -> None:
        session = self._session
        until = session.link.now() + _LONGEST_BATCH_S
        for action in self._actions:
            if action.needs and session.link.now() > until:
                session.queue.abandon(*action.subjects)
                session.outdated = True
            else:
                self._start(action)

    def _start(self, action: Action) -> None:
        try:
            handler = self._session.handlers.of_action(action)
        except LookupError as error:
            self._decline(action, Declined(State.FAILED, f"a fault in realmctl: {error}"))
            return
        if isinstance(action, Evict):
            fit = self._is_ghost(action.key)
        else:
            fit = all(self._fits(key, handler.subjects) for key in action.subjects)
        first = self._backups.before(action) if fit else Declined()
        if isinstance(first, Action):
            self._start(first)
            return
        match started := handler.start(action, self._batch) if first is None else first:
            case Send():
                self._send(action, started, routine=isinstance(handler, RoutineHandler))
            case Stored():
                self._note_stored(action, started)
            case Declined() if isinstance(handler, RoutineHandler) and not started.state:
                self._give_way(action, started)
            case Declined():
                self._decline(action, started)
            case _:
                assert_never(started)

    def _is_ghost(self, key: str) -> bool:
        session = self._session
        bot = session.ledger.bots.get(key)
        if bot and (row := self._batch.rows.get(bot.guid or 0)):
            session.characters[row.guid] = row
            return False
        return bool(bot and is_in_the_world(bot, session.live.players))

    def _fits(self, key: str, wanted: Subjects) -> bool:
        if wanted is Subjects.ANYTHING:
            return True
        session = self._session
        bot = session.ledger.bots.get(key)
        if bot is None or bot.guid is None:
            return False
        row = self._batch.rows.get(bot.guid)
        if not bot.is_in(row):
            # The next plan reports it.
            session.characters.pop(bot.guid, None)
            session.characters.update({row.guid: row} if row else {})
            return False
        player = session.live.players.get(bot.guid)
        if wanted is Subjects.ONLINE:
            return bool(player and player.flags & BOT)
        return wanted is Subjects.OURS or player is None

    def _send(self, action: Action, send: Send, *, routine: bool) -> None:
        message, context = {"kind": action.needs, **send.message}, dict(send.context or {})
        if action.paced:
            message |= self._pace
        if action.step != action.key:
            context["step"] = action.step
        if others := action.subjects[1:]:
            context["others"] = list(others)
        entry = self._entry(action, send)._replace(routine=routine)
        self._session.begin(action.key, entry, message, context)

    def _note_stored(self, action: Action, stored: Stored) -> None:
        session = self._session
        session.drop_departed()
        if stored.journal:
            session.ledger.record(self._entry(action, stored)._replace(state=State.SUCCEEDED))
        session.outdated |= stored.replan
        if action.key not in session.busy:
            session.queue.advance(*action.subjects)

    def _decline(self, action: Action, declined: Declined) -> None:
        session, state, detail = self._session, declined.state, declined.detail
        if state is None and session.backoff.keeps_being_declined(action.step, session.now):
            state, detail = State.FAILED, detail or _NEVER_STARTS
        if state is State.FAILED:
            session.backoff.failed(action.step, detail, session.now)
            entry = session.entry_for(action, None, None)
            session.ledger.record(entry._replace(state=state, detail=detail))
        elif state:
            session.backoff.deferred(action.step, detail, session.now)
        self._give_way(action, declined)

    def _give_way(self, action: Action, declined: Declined) -> None:
        session = self._session
        if declined.reread_rows:
            session.read_roster()
        session.queue.abandon(*action.subjects)
        session.outdated = True

    def _entry(self, action: Action, started: Send | Stored) -> Entry:
        told = action if isinstance(action, Update) else started
        return self._session.entry_for(action, told.before, told.after)
