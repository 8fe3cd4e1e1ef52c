"""An approval is for one change or one stall, and dies with it."""

from collections.abc import Set

from reconciler.model.plan import Plan

#: One that is given before its change is pushed waits this long for it.
AWAITS_ITS_CHANGE_S = 24 * 3600


class Approvals:
    def __init__(self) -> None:
        self._proposal: tuple[str, str] | None = None
        self._in_play: Set[str | None] = frozenset()
        self._waiting_since: dict[str, float] = {}

    def dead(self, approvals: Set[str], digest: str, plan: Plan, now: float) -> Set[str]:
        """What happened before the first plan is not known, so that counts as an edit too."""
        in_play = {plan.id, plan.accepted_stall}
        proposal, idle = (digest, plan.revision), approvals - in_play
        self._waiting_since = {id_: self._waiting_since.get(id_, now) for id_ in idle}
        dead = {
            id_
            for id_, since in self._waiting_since.items()
            if proposal != self._proposal
            or id_ in self._in_play
            or now - since > AWAITS_ITS_CHANGE_S
        }
        self._proposal = proposal
        self._in_play = {*in_play, plan.stall.id if plan.stall else None}
        return dead
