"""What every operation's handler is made of.

A handler's fields name the parts of the engine that it uses, and it is given those alone. It
decides nothing: all that it sends is in the action, or comes from `Orders`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar, Generic, NamedTuple, TypeVar

from reconciler.engine.operations.batch import Batch
from reconciler.model.actions import Action
from reconciler.model.journal import Json, Operation, State

A = TypeVar("A", bound=Action)

#: With these the script did nothing, and the same may well work later.
_TRY_AGAIN = ("expired", "busy", "present", "absent")


class Subjects(Enum):
    """What each subject of an action must be, by rows that are read just before it starts."""

    ANYTHING = auto()
    OURS = auto()
    OFFLINE = auto()
    ONLINE = auto()


class Send(NamedTuple):
    """For the script, without `kind`, which is the action's `needs`."""

    message: Json
    #: For the journal. An update's changes are the default.
    before: Json | None = None
    after: Json | None = None
    #: Kept with the operation, for `judge` and `effects`.
    context: Json | None = None


class Stored(NamedTuple):
    """Only the store changes, so it is done, and journalled, in one transaction."""

    before: Json | None = None
    after: Json | None = None
    journal: bool = True
    replan: bool = True


class Declined(NamedTuple):
    """It can't start as planned. With a `state`, its next try waits."""

    state: State | None = None
    detail: str = ""
    #: The plan went by rows that have changed since.
    reread_rows: bool = False


class Verdict(NamedTuple):
    state: State
    detail: str | None = None


class Timing(NamedTuple):
    """What can be concluded from the silence about an operation."""

    #: The live view is current.
    seeing: bool
    #: The script is in touch, and would have answered by now.
    beyond_answer: bool
    #: The Lua state that took it is gone; and so is that worldserver process.
    reloaded: bool
    restarted: bool


class Aftermath(NamedTuple):
    replan: bool = False
    journal: bool = False


@dataclass
class Handler(Generic[A]):
    handles: ClassVar[type[Action]]
    subjects: ClassVar[Subjects] = Subjects.ONLINE
    #: Doing it over and over is no sign of a fight with another manager.
    recurs: ClassVar[bool] = False
    #: With no answer, it is offered again under its id, to a script that would know that id.
    offered_again: ClassVar[bool] = False

    def start(self, action: A, batch: Batch) -> Send | Stored | Declined:
        raise NotImplementedError

    def look(self, operations: Sequence[Operation]) -> bool:
        """Reads what `judge` needs, for all of its open operations. True if the plan must know."""
        return False

    def judge(self, op: Operation, timing: Timing) -> Verdict | None:
        """None while the outcome is not known. Unless overridden, the script's word is enough."""
        if op.answer:
            return refusal(op) or Verdict(State.SUCCEEDED)
        if timing.beyond_answer:
            return Verdict(
                State.DEFERRED, "no answer came; it is safe to repeat, and planned again"
            )
        return None

    def effects(self, op: Operation, now: float) -> None:
        """What its success changes in the store and the live view."""

    def note_failure(self, op: Operation) -> None:
        """What the next plan must know, so as not to try the very same again."""


@dataclass
class RoutineHandler(Handler[A]):
    """Its work is safe to repeat, so it has no backoff, and only its outcome is journalled."""

    def conclude(self, op: Operation, state: State, now: float) -> Aftermath:
        raise NotImplementedError


def refusal(op: Operation) -> Verdict | None:
    if op.answer is None or op.answer["ok"]:
        return None
    again = op.answer["code"] in _TRY_AGAIN
    return Verdict(State.DEFERRED if again else State.FAILED, op.answer["error"])


def target_guid(op: Operation) -> int:
    return int(op.message["target"]["guid"])


def answered(op: Operation) -> Json:
    return (op.answer or {}).get("value") or {}
