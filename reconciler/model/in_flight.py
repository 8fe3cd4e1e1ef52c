"""What the engine is in the middle of. The planner reads it so as to decide nothing twice."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from reconciler.model.day import Slot


class Retry(NamedTuple):
    """An action that failed, or has to wait, and is backing off."""

    until: float
    failures: int
    reason: str


class Duty(NamedTuple):
    """An online bot's routine so far. It ends with the bot's logout, as its strategies do."""

    #: The last direction that the bridge confirmed.
    doing: Slot | None = None
    #: When the director drew it to `doing.zone`; None while it follows its own day.
    drawn_at: float | None = None
    checked_at: float | None = None
    #: How often its next move has been put off, and when to try again.
    deferrals: int = 0
    retry_at: float = 0.0
    #: Zones that a move has failed to reach.
    avoid: frozenset[int] = frozenset()
    #: What a resident has chosen to do in place of its day plan, and until when.
    errand: Slot | None = None
    errand_until: float = 0.0
    #: Having left a party, or failed to join one, it joins no other before this.
    alone_until: float = 0.0


@dataclass(frozen=True, slots=True)
class InFlight:
    #: The kind of each open operation, under each of its subjects.
    operations: Mapping[str, str] = field(default_factory=dict)
    backoff: Mapping[str, Retry] = field(default_factory=dict)
    #: By guid. None outside the engine, where routine work can't be known and isn't planned.
    duties: Mapping[int, Duty] | None = None
