"""Operations, and the journal entries that they leave."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple

from reconciler.model.artifact import Revision

Json = dict[str, Any]

#: The actor of whatever the plan decides.
RECONCILER = "reconciler"


class State(StrEnum):
    PENDING = "pending"
    SENT = "sent"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    UNKNOWN = "unknown"
    DEFERRED = "deferred"


class Entry(NamedTuple):
    time: float
    actor: str
    kind: str
    state: State
    reason: str
    name: str | None = None
    pool: str | None = None
    revision: str | None = None
    author: str | None = None
    subject: str | None = None
    before: Json | None = None
    after: Json | None = None
    #: Why it ended as it did.
    detail: str | None = None
    operation: str | None = None
    #: Routine entries expire; all others are kept for good.
    routine: bool = False
    id: int | None = None


def timestamp(unix: float) -> str:
    return datetime.fromtimestamp(unix, UTC).isoformat(timespec="milliseconds")


def stamped(entry: Entry, revision: Revision | None) -> Entry:
    if revision is None:
        return entry
    return entry._replace(revision=revision.id, author=revision.author, subject=revision.subject)


@dataclass(slots=True)
class Operation:
    """One thing asked of the worldserver. Its id is its idempotency key."""

    id: str
    #: What it is about: a bot's key, or a key of its own.
    key: str
    #: What the Lua bridge is sent, as in docs/protocol.md.
    message: Json
    #: Its first journal entry; the later ones repeat it with their own time and state.
    entry: Entry
    boot: str = ""
    run: int = 0
    state: State = State.PENDING
    #: False once nothing more will be learned of it.
    open: bool = True
    #: The bridge's result.
    answer: Json | None = None
    #: What the engine needs in order to judge it, beyond the message.
    context: Json = field(default_factory=dict)

    @property
    def subjects(self) -> tuple[str, ...]:
        return (self.key, *self.context.get("others", ()))


class Event(NamedTuple):
    """Something that happened in the world, as it is kept for a while."""

    time: float
    kind: str
    name: str | None
    data: Json
    id: int | None = None
