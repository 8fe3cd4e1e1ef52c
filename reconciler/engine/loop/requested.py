"""The end of an operation that the plan didn't make: an operator's, or a resident's."""

import json

from reconciler.engine.loop.session import Session
from reconciler.engine.operations.base import Timing, Verdict
from reconciler.model.hooks import Hook
from reconciler.model.journal import Entry, Json, Operation, State
from reconciler.store import state

#: The key of each of the lane's operations starts with this.
KEY_PREFIX = "operator:"
#: The journal is kept for good, so it has only the start of a long result.
JOURNALLED_CHARS = 4000
IN_THE_LOG = "the command is queued; its output is in the worldserver's log"


def judge_request(op: Operation, timing: Timing) -> Verdict | None:
    """Nothing plans it again, so every refusal is final, and silence proves nothing."""
    if op.answer:
        failed = not op.answer["ok"]
        return Verdict(State.FAILED, op.answer["error"]) if failed else Verdict(State.SUCCEEDED)
    if timing.beyond_answer:
        return Verdict(State.UNKNOWN, "no answer came, so it may or may not have run")
    return None


def note_outcome(session: Session, op: Operation, outcome: State, detail: str | None) -> None:
    """Just before it is closed."""
    op.entry = op.entry._replace(detail=detail)
    if outcome is State.SUCCEEDED and op.key.startswith(KEY_PREFIX):
        if op.message["kind"] == "hooks":
            _keep_hooks(session, op)
        op.entry = with_result(op.entry, result_of(op))


def with_result(entry: Entry, result: object) -> Entry:
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    if len(text) > JOURNALLED_CHARS:
        return entry._replace(after={"result": text[:JOURNALLED_CHARS], "truncated": True})
    return entry._replace(after={"result": result})


def changed_hooks(hooks: frozenset[Hook], context: Json) -> frozenset[Hook]:
    """The lane's own subscriptions, after the operation that has this context."""
    family, event = context["hook"]
    return hooks | {(family, event)} if context["subscribe"] else hooks - {(family, event)}


def result_of(op: Operation) -> object:
    match op.message["kind"]:
        case "command":
            return IN_THE_LOG
        case "reload":
            return "ALE reloads once the bridge has no request in flight"
        case "hooks":
            return {"hooks": op.message["hooks"]}
    return (op.answer or {}).get("value")


def _keep_hooks(session: Session, op: Operation) -> None:
    # Only now, because a hook that ALE refuses would fail every later plan.
    ledger, hooks = (
        session.ledger,
        changed_hooks(frozenset(session.ledger.inventory.hooks), op.context),
    )
    ledger.revise(hooks=hooks)
    ledger.set_state(state.HOOKS, sorted(hooks))
    session.live.hooks = frozenset((family, event) for family, event in op.message["hooks"])
    # With no realm there is no plan to save this, and `diff` would take it for drift.
    session.confirmed = session.confirmed | {"hooks": op.message["hooks"]}
    ledger.set_state(state.BRIDGE, session.confirmed)
    session.outdated = True
