"""Nothing is concluded from one reading: a table that is being restored is empty for a moment."""

import math
from collections.abc import Sequence

from reconciler.model.actions import Action, Create, Evict, Forget
from reconciler.model.plan import Plan

CONFIRMED_AFTER_S = 30


class Absences:
    def __init__(self) -> None:
        #: When each bot's row was first missed.
        self._since: dict[str, float] = {}
        self._in_doubt: set[str] = set()

    def note(self, plan: Plan, read_at: float, now: float) -> None:
        """`read_at` is when the roster was last read whole."""
        self._since = {key: self._since.get(key, now) for key in plan.missing}
        self._in_doubt = {k for k, at in self._since.items() if read_at < at + CONFIRMED_AFTER_S}

    def next_reading(self, read_at: float) -> float:
        """At once after a single row was missed, to see whether all are; and then to confirm."""
        times = (
            self._since[key] + wait for key in self._in_doubt for wait in (0, CONFIRMED_AFTER_S)
        )
        return min((at for at in times if at > read_at), default=math.inf)

    def without_doubtful(self, actions: Sequence[Action]) -> Sequence[Action]:
        """Nobody is forgotten or logged out for it, and no character is made in anyone's place."""
        if not self._in_doubt:
            return actions
        waiting = {
            x.key
            for x in actions
            if isinstance(x, Create) or (isinstance(x, Evict | Forget) and x.key in self._in_doubt)
        }
        return [action for action in actions if action.key not in waiting]
