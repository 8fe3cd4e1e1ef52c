"""Decides what became of each open operation. Success means that the effect was seen."""

from typing import NamedTuple

from reconciler.engine.loop.creation import bind_reserved
from reconciler.engine.loop.outcomes import conclude
from reconciler.engine.loop.session import OUTBOX_S, TTL_S, Session
from reconciler.engine.transport.link import Inbox
from reconciler.model.journal import RECONCILER, Operation, State
from reconciler.model.world import BOT

#: The script answers a login within 15 s of starting it.
_ANSWERED_WITHIN_S = TTL_S + 15 + 5
#: Results that waited out an outage come in the first few requests after it.
_CATCH_UP_S = 2
#: With these the script did nothing, and the same may well work later.
_TRY_AGAIN = ("expired", "busy", "present", "absent")
_SEEN_IN_THE_WORLD = ("login", "logout")
_SEEN_IN_ROWS = ("create", "erase")

NEVER_FETCHED = "the Lua bridge did not fetch it in time"


class _Verdict(NamedTuple):
    state: State
    detail: str | None = None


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


def settle(session: Session) -> None:
    sent = [op for op in session.ledger.operations.values() if op.state is not State.PENDING]
    _look_for_rows(session, sent)
    for op in sent:
        if verdict := _judge(session, op):
            conclude(session, op, *verdict)
        elif _overdue(session, op):
            _keep_watching(session, op)


def _look_for_rows(session: Session, operations: list[Operation]) -> None:
    bots = session.ledger.bots
    bind_reserved(session, (bots[op.key] for op in operations if op.message["kind"] == "create"))
    erased = [op.message["target"]["guid"] for op in operations if op.message["kind"] == "erase"]
    for guid in erased:
        session.characters.pop(guid, None)
    session.characters.update(session.game.by_guid(erased))


def _judge(session: Session, op: Operation) -> _Verdict | None:
    kind, answer = op.message["kind"], op.answer
    if kind in _SEEN_IN_ROWS and _seen_in_rows(session, op):
        if kind == "create" and (bot := session.ledger.bots[op.key]).misnamed:
            return _Verdict(State.FAILED, f"the name was taken, so the server made {bot.name}")
        return _Verdict(State.SUCCEEDED)
    if answer and not answer["ok"]:
        again = answer["code"] in _TRY_AGAIN and op.entry.actor == RECONCILER
        return _Verdict(State.DEFERRED if again else State.FAILED, answer["error"])
    if kind in _SEEN_IN_ROWS:
        return _judge_queued(session, op)
    if kind in _SEEN_IN_THE_WORLD:
        return _judge_presence(session, op)
    if answer:
        return _Verdict(State.SUCCEEDED)
    if not _beyond_answer(session, op):
        return None
    if op.entry.actor == RECONCILER:
        return _Verdict(State.DEFERRED, "no answer came; it is safe to repeat, and planned again")
    return _Verdict(State.UNKNOWN, "no answer came, so it may or may not have run")


def _seen_in_rows(session: Session, op: Operation) -> bool:
    bot = session.ledger.bots[op.key]
    if op.message["kind"] == "create":
        return bot.guid is not None
    row = session.characters.get(op.message["target"]["guid"])
    return row is None or (row.account, row.created) != (bot.account, bot.created)


def _judge_queued(session: Session, op: Operation) -> _Verdict | None:
    """The server queues these writes. Only the end of its process shows that one won't land."""
    if session.seeing and op.boot != session.live.boot and op.run != session.roster.run:
        return _Verdict(State.DEFERRED, "the worldserver restarted before it took effect")
    # No guid is reused within a run, so a second erase can do no more than the first.
    if op.message["kind"] == "erase" and not op.answer and _beyond_answer(session, op):
        return _Verdict(State.DEFERRED, "no answer came, and the character is still there")
    return None


def _judge_presence(session: Session, op: Operation) -> _Verdict | None:
    if not session.seeing:
        return None
    player = session.live.players.get(op.message["target"]["guid"])
    wanted = op.message["kind"] == "login"
    seen = bool(player and player.flags & BOT) if wanted else player is None
    over = _beyond_answer(session, op)
    # Without its answer a login isn't complete: the bot has no AI yet.
    if seen and (op.answer or over or not wanted):
        return _Verdict(State.SUCCEEDED)
    if not over:
        return None
    if op.answer and op.boot == session.live.boot:
        return _Verdict(State.FAILED, "the bridge did it, but something undid it at once")
    return _Verdict(State.DEFERRED, "no answer came and no effect was seen")


def _overdue(session: Session, op: Operation) -> bool:
    return bool(session.now > op.context["fetched_at"] + _ANSWERED_WITHIN_S)


def _beyond_answer(session: Session, op: Operation) -> bool:
    """The script is in touch, and would have answered by now."""
    if not session.seeing:
        return False
    caught_up = session.now >= session.link.steady_since + _CATCH_UP_S
    return op.boot != session.live.boot or (caught_up and _overdue(session, op))


def _keep_watching(session: Session, op: Operation) -> None:
    if op.state is not State.UNKNOWN:
        why = "queued, but no row has changed yet" if op.answer else "no answer has come"
        session.mark_state(op, State.UNKNOWN, why, journal=not op.entry.routine)
        session.backoff.deferred(op.key, why, session.now)
        session.outdated = True
    if op.message["kind"] != "create" or op.answer or session.controls.suspended:
        return
    # Only a script that would know the id can be asked again without making a second character.
    if op.boot in session.live.remembered_boots and _beyond_answer(session, op):
        op.boot, op.context["fetched_at"] = session.live.boot, session.now
        session.post(op)
        session.mark_state(op, op.state, journal=False)
