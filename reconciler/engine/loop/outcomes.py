"""What follows from an operation's end: its journal entry, effects, backoff and the next step."""

from typing import Any

from reconciler.engine.loop.backoff import FIGHT
from reconciler.engine.loop.requested import note_outcome
from reconciler.engine.loop.session import Session
from reconciler.engine.operations.base import Handler, RoutineHandler
from reconciler.model.journal import RECONCILER, Operation, State


def conclude(session: Session, op: Operation, state: State, detail: str | None = None) -> None:
    if op.entry.actor != RECONCILER:
        note_outcome(session, op, state, detail)
        session.close(op, state, detail)
        return
    handler = session.handlers.of_operation(op)
    if isinstance(handler, RoutineHandler):
        aftermath = handler.conclude(op, state, session.now)
        session.outdated |= aftermath.replan
        session.close(op, state, detail, journal=aftermath.journal or state is State.FAILED)
        session.queue.advance(*op.subjects)
        return
    session.close(op, state, detail)
    session.outdated = True
    if state is State.SUCCEEDED:
        _succeed(session, op, handler)
    else:
        handler.note_failure(op)
        _back_off(session, op, state, detail)


def step_of(op: Operation) -> str:
    return str(op.context.get("step", op.key))


def _succeed(session: Session, op: Operation, handler: Handler[Any]) -> None:
    what = op.entry.kind if handler.handles.paced else f"{op.entry.kind} {op.entry.after}"
    if handler.recurs:
        session.backoff.reset(step_of(op))
    elif session.backoff.succeeded(op.key, what, session.now, step_of(op)):
        reason = f"{FIGHT}: {op.entry.kind} has succeeded three times running; backing off"
        session.ledger.record(session.entry("fight", State.FAILED, reason, op.entry.name))
    handler.effects(op, session.now)
    session.drop_departed()
    session.queue.advance(*op.subjects)


def _back_off(session: Session, op: Operation, state: State, detail: str | None) -> None:
    session.queue.abandon(*op.subjects)
    if state is State.FAILED:
        session.backoff.failed(step_of(op), detail or "it failed", session.now)
    elif op.answer and op.answer.get("code") != "expired":
        session.backoff.deferred(step_of(op), detail or "it has to wait", session.now)
