"""Starts a plan's actions, each through its handler, once its subjects prove to be ours still."""

from collections.abc import Sequence
from typing import assert_never

from reconciler.engine.loop.session import Session
from reconciler.engine.operations.base import Declined, RoutineHandler, Send, Stored, Subjects
from reconciler.model.actions import Action, Update
from reconciler.model.journal import Entry, State
from reconciler.model.world import BOT
from reconciler.plan.desired import DesiredState
from reconciler.plan.safety.holding import while_held


class Dispatch:
    def __init__(
        self, session: Session, desired: DesiredState, actions: Sequence[Action], gap_ms: int
    ) -> None:
        self._session = session
        inventory = session.ledger.inventory
        in_force = while_held(desired, inventory.applied) if inventory.held else desired
        self._batch = session.batch(actions, in_force)
        self._actions = actions
        self._gap_ms = gap_ms

    def run(self) -> None:
        for action in self._actions:
            self._start(action)

    def _start(self, action: Action) -> None:
        handler = self._session.handlers.of_action(action)
        fit = all(self._fits(key, handler.subjects) for key in action.subjects)
        match started := handler.start(action, self._batch) if fit else Declined():
            case Send():
                self._send(action, started, routine=isinstance(handler, RoutineHandler))
            case Stored():
                self._note_stored(action, started)
            case Declined():
                self._decline(action, started)
            case _:
                assert_never(started)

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
            message["gap_ms"] = self._gap_ms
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
        session = self._session
        if declined.state is State.FAILED:
            session.backoff.failed(action.key, declined.detail, session.now)
        elif declined.state:
            session.backoff.deferred(action.key, declined.detail, session.now)
        if declined.reread_rows:
            session.read_roster()
        session.queue.abandon(*action.subjects)
        session.outdated = True

    def _entry(self, action: Action, started: Send | Stored) -> Entry:
        told = action if isinstance(action, Update) else started
        return self._session.entry_for(action, told.before, told.after)
