"""Follows each open operation until its handler knows what became of it."""

from collections import defaultdict

from reconciler.engine.loop.absences import Absences
from reconciler.engine.loop.outcomes import conclude, step_of
from reconciler.engine.loop.requested import judge_request
from reconciler.engine.loop.session import OUTBOX_S, TTL_S, Session
from reconciler.engine.operations.base import Timing
from reconciler.engine.transport.link import Inbox
from reconciler.model.journal import RECONCILER, Operation, State
from reconciler.store import state

#: The script answers a login within 15 s of starting it.
_ANSWERED_WITHIN_S = TTL_S + 15 + 5
#: Results that waited out an outage come in the first few requests after it.
_CATCH_UP_S = 2

NEVER_FETCHED = "the Lua bridge did not fetch it in time"


def take_answers(session: Session, inbox: Inbox) -> None:
    operations = session.ledger.operations
    for id_, boot in inbox.fetched.items():
        if op := operations.get(id_):
            op.boot, op.context["fetched_at"] = boot, session.now
            if op.state is State.PENDING:
                session.mark_state(op, State.SENT, journal=False)
    for result in inbox.results:
        if op := operations.get(result["id"]):
            op.answer = result
            session.mark_state(op, op.state, journal=False)


def withdraw(session: Session, *, everything_planned: bool = False) -> None:
    """Closes what the script has not fetched and no longer should."""
    operations, boot = session.ledger.operations, session.live.boot
    ids = session.link.withdraw(
        lambda parcel: (
            parcel.expires < session.now
            or (parcel.boot is not None and (everything_planned or parcel.boot != boot))
        )
    )
    for op in filter(None, map(operations.get, ids)):
        # A create that is offered again may have been taken the first time.
        if op.state is State.PENDING:
            planned = op.entry.actor == RECONCILER
            conclude(session, op, State.DEFERRED if planned else State.FAILED, NEVER_FETCHED)


def recover(session: Session) -> None:
    """The last controller may have sent any of these without recording that it had."""
    for op in session.ledger.operations.values():
        # It can't start later than this, and a login that started shows in the live view.
        startable_until = op.context["posted_at"] + OUTBOX_S + TTL_S
        op.context["fetched_at"] = min(startable_until, session.now + TTL_S) - _ANSWERED_WITHIN_S
        if op.state is State.PENDING:
            session.mark_state(op, State.SENT, journal=False)


def shift_times(session: Session, by: float) -> None:
    for op in session.ledger.operations.values():
        op.context |= {
            k: op.context[k] + by for k in ("posted_at", "fetched_at") if k in op.context
        }
    session.backoff.clear()
    session.absences = Absences()
    if recent := session.ledger.inventory.recent:
        recent = recent._replace(changed_at=recent.changed_at + by)
        session.ledger.revise(recent=recent)
        session.ledger.set_state(state.RECENT, state.recent_value(recent))


def judge_open(session: Session) -> None:
    sent = [op for op in session.ledger.operations.values() if op.state is not State.PENDING]
    planned = defaultdict(list)
    for op in sent:
        if op.entry.actor == RECONCILER:
            planned[op.message["kind"], op.entry.routine].append(op)
    for alike in planned.values():
        session.outdated |= session.handlers.of_operation(alike[0]).look(alike)
    for op in sent:
        handler = session.handlers.of_operation(op) if op.entry.actor == RECONCILER else None
        timing = _timing(session, op)
        if verdict := (handler.judge if handler else judge_request)(op, timing):
            conclude(session, op, *verdict)
        elif _overdue(session, op):
            _note_unknown(session, op)
            if handler and handler.offered_again and timing.beyond_answer:
                _offer_again(session, op)


def _overdue(session: Session, op: Operation) -> bool:
    return bool(session.now > op.context["fetched_at"] + _ANSWERED_WITHIN_S)


def _timing(session: Session, op: Operation) -> Timing:
    seeing, reloaded = session.seeing, op.boot != session.live.boot
    caught_up = session.now >= session.link.steady_since + _CATCH_UP_S
    beyond_answer = seeing and (reloaded or (caught_up and _overdue(session, op)))
    return Timing(seeing, beyond_answer, reloaded, op.run != session.roster.run)


def _note_unknown(session: Session, op: Operation) -> None:
    if op.state is not State.UNKNOWN:
        why = "queued, but no row has changed yet" if op.answer else "no answer has come"
        session.mark_state(op, State.UNKNOWN, why, journal=not op.entry.routine)
        session.backoff.deferred(step_of(op), why, session.now)
        session.outdated = True


def _offer_again(session: Session, op: Operation) -> None:
    # A script that doesn't know the id would do it a second time.
    if op.boot in session.live.remembered_boots and not (op.answer or session.controls.suspended):
        op.boot, op.context["fetched_at"] = session.live.boot, session.now
        session.post(op)
        session.mark_state(op, op.state, journal=False)
