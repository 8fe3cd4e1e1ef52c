"""Ways to judge an operation by its effect, where the script's answer proves too little."""

from reconciler.engine.operations.base import Timing, Verdict, refusal
from reconciler.model.journal import Operation, State


def judge_presence(op: Operation, timing: Timing, *, seen: bool) -> Verdict | None:
    """For one whose effect shows in the live view."""
    if (refused := refusal(op)) or not timing.seeing:
        return refused
    if seen:
        return Verdict(State.SUCCEEDED)
    if not timing.beyond_answer:
        return None
    if op.answer and not timing.reloaded:
        return Verdict(State.FAILED, "the bridge did it, but something undid it at once")
    return Verdict(State.DEFERRED, "no answer came and no effect was seen")


def judge_queued(op: Operation, timing: Timing) -> Verdict | None:
    """For a write that the server queues. Only the end of its process shows that it won't land."""
    if refused := refusal(op):
        return refused
    if timing.seeing and timing.reloaded and timing.restarted:
        return Verdict(State.DEFERRED, "the worldserver restarted before it took effect")
    return None
