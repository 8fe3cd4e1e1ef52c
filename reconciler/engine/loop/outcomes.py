"""What follows from an operation's end: its journal entry, the inventory, and the next step."""

from reconciler.engine.loop.backoff import FIGHT
from reconciler.engine.loop.session import Session
from reconciler.engine.operator.record import note_outcome
from reconciler.model.day import Intent, Slot
from reconciler.model.in_flight import Duty
from reconciler.model.journal import RECONCILER, Json, Operation, State
from reconciler.model.world import DEAD, PAUSED

_MOVE_RETRY_S = 30


def conclude(session: Session, op: Operation, state: State, detail: str | None = None) -> None:
    if op.entry.actor != RECONCILER:
        note_outcome(session, op, state, detail)
        session.close(op, state, detail)
    elif op.entry.routine:
        _conclude_routine(session, op, state, detail)
    else:
        _conclude_drift(session, op, state, detail)


def _conclude_drift(session: Session, op: Operation, state: State, detail: str | None) -> None:
    session.close(op, state, detail)
    session.outdated = True
    if state is not State.SUCCEEDED:
        session.queue.abandon(op.key)
        if state is State.FAILED:
            session.backoff.failed(op.key, detail or "it failed", session.now)
        elif op.answer and op.answer.get("code") != "expired":
            session.backoff.deferred(op.key, detail or "it has to wait", session.now)
        return
    what = op.entry.kind if "gap_ms" in op.message else f"{op.entry.kind} {op.entry.after}"
    if op.message["kind"] == "resurrect":
        # Dying again is no fight between managers, and mustn't be answered any slower.
        session.backoff.forget(op.key)
    elif session.backoff.succeeded(op.key, what, session.now):
        reason = f"{FIGHT}: {op.entry.kind} has succeeded three times running; backing off"
        session.ledger.record(session.entry("fight", State.FAILED, reason, op.entry.name))
    _take_effect(session, op)
    session.queue.advance(op.key)


def _take_effect(session: Session, op: Operation) -> None:
    ledger, live, message = session.ledger, session.live, op.message
    guid = message.get("target", {}).get("guid", 0)
    match message["kind"]:
        case "protect":
            live.protected = frozenset(message["names"])
        case "hooks":
            live.hooks = frozenset((family, event) for family, event in message["hooks"])
        case "resurrect":
            for dead in [each for each in live.players.values() if each.name == message["name"]]:
                live.revise_player(dead.guid, flags=dead.flags & ~DEAD)
        case "erase":
            ledger.remove_bot(op.key)
            session.backoff.forget(op.key)
        case "login" | "logout" if ledger.bots[op.key].paused:
            ledger.put_bot(ledger.bots[op.key]._replace(paused=False))
        case "guild":
            live.revise_player(guid, guild=session.roster.guilds.get(message["guild"].lower(), 0))
        case "outfit":
            bot = ledger.bots[op.key]
            ledger.put_bot(bot._replace(owed=bot.owed - frozenset(op.context["owed"])))
            if "level" in message["apply"]:
                live.revise_player(guid, level=message["build"]["level"])
            # A new spec resets its strategies.
            live.revise_duty(guid, doing=None, checked_at=session.now)
        case "direct":
            paused = message["conduct"]["intent"] == "paused"
            ledger.put_bot(ledger.bots[op.key]._replace(paused=paused))
            if player := live.players.get(guid):
                live.revise_player(guid, flags=player.flags & ~PAUSED | PAUSED * paused)
            live.revise_duty(guid, doing=None, drawn_at=None)


def _conclude_routine(session: Session, op: Operation, state: State, detail: str | None) -> None:
    value: Json = (op.answer or {}).get("value") or {}
    worth_telling = state is State.FAILED
    guid = op.message["target"]["guid"]
    if op.message["kind"] == "direct":
        _after_move(session, op, state)
        worth_telling |= state is State.SUCCEEDED
    else:
        # Whatever came of it, the next check is the next attempt.
        session.live.revise_duty(guid, checked_at=session.now)
        if repaired := value.get("repaired"):
            op.entry = op.entry._replace(after={"repaired": repaired})
            worth_telling = True
            if "who" in value:
                session.live.revise_player(guid, level=value["who"][3])
    session.close(op, state, detail, journal=worth_telling)
    session.queue.advance(op.key)


def _after_move(session: Session, op: Operation, state: State) -> None:
    guid, live, now = op.message["target"]["guid"], session.live, session.now
    duty = live.duties.get(guid, Duty())
    slot = Slot(Intent(op.message["conduct"]["intent"]), op.context["zone"])
    if state is State.SUCCEEDED:
        # `apply` is waiting for a plan in which nobody is idle.
        session.outdated |= duty.doing is None
        same_posting = duty.drawn_at and duty.doing and duty.doing.zone == slot.zone
        drawn_at = (duty.drawn_at if same_posting else now) if op.context["drawn"] else None
        # Only told what to do where it stands, it still has the move before it.
        waiting = {} if op.context["stopgap"] else {"deferrals": 0, "retry_at": 0.0}
        live.revise_duty(guid, doing=slot, drawn_at=drawn_at, **waiting)
        return
    session.outdated = True
    live.revise_duty(guid, deferrals=duty.deferrals + 1, retry_at=now + _MOVE_RETRY_S)
    if op.context["stopgap"]:
        live.revise_duty(guid, doing=slot)
    if state is State.FAILED and "point" in op.message:
        live.revise_duty(guid, avoid=duty.avoid | {slot.zone}, errand=None)
        session.ledger.put_day(op.key, None)
