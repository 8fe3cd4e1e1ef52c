"""Judges a change of the realm file against the limits under `guards`.

A change is judged by what it declares, and together with the changes just before it. What its
plan does right now is counted as well, so a new kind of step is guarded without a word here.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from reconciler.model.actions import Logout
from reconciler.model.inventory import Applied, Recent
from reconciler.model.realm import Lifecycle
from reconciler.model.world import BOT
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.desired import DesiredState
from reconciler.plan.safety import losses
from reconciler.plan.safety.holding import applied_beside, applied_state
from reconciler.plan.safety.presence import GUARDED_FROM, Loss, keeps_all, online_now, worst_loss

__all__ = ["GUARDED_FROM", "QUIET_S", "Judgement", "breaches", "short_id"]

#: Changes add up until there has been none for this long, or one is approved.
QUIET_S = 3600
_TOGETHER = "with the changes just before it, "


def short_id(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]


def breaches(proposed: PlanBuilder, applied: PlanBuilder | None) -> list[str]:
    """Of one change alone."""
    if applied is None:
        return Judgement(proposed, None, lambda: None).reasons
    return Judgement(proposed, applied.desired, lambda: applied).reasons


class Judgement:
    def __init__(
        self,
        proposed: PlanBuilder,
        applied: DesiredState | None,
        plan_applied: Callable[[], PlanBuilder | None],
        recent: Recent | None = None,
    ) -> None:
        """`plan_applied` gives what the applied realm would do anyway, and is seldom needed."""
        self._proposed, self._plan_applied = proposed, plan_applied
        self._first = applied is None
        self._old = (applied or applied_state(None)).at(proposed.now)
        self._new, self._census = proposed.desired, proposed.census
        adds_up = recent and proposed.now - recent.changed_at < QUIET_S
        self._recent = recent if recent and adds_up else Recent(proposed.now)

    @property
    def reasons(self) -> list[str]:
        return [*self._too_many_logouts(), *self._too_many_deletes(), *self._too_much_for_good()]

    def remembered(self, applied: Applied | None) -> Recent:
        """What the next change is added to. Of two realms, one that has all of the other's does."""
        recent, builder = self._recent, self._proposed
        old, new = self._old, self._new
        realms = {each: applied_beside(each, new) for each in recent.realms}
        if applied and not any(keeps_all(old, earlier, builder) for earlier in realms.values()):
            realms[applied] = old
        return Recent(
            builder.now,
            tuple(each for each, earlier in realms.items() if not keeps_all(earlier, new, builder)),
            recent.deleted | self._deleted,
            recent.irreversible | self._irreversible,
            recent.rotated + self._rotated,
        )

    @cached_property
    def _losing_levels(self) -> set[str]:
        return losses.losing_levels(self._old, self._new, self._census)

    def _too_many_logouts(self) -> Iterator[str]:
        limit = self._new.realm.guards.max_logout_percent
        for lead, loss in self._logouts():
            if loss.percent > limit:
                yield (
                    f"{lead}the change logs out {loss.bots} of {loss.of} online bots "
                    f"({loss.percent:.0f}%){' ' * bool(loss.when)}{loss.when}, "
                    f"and max_logout_percent is {limit:g}"
                )
                return

    def _logouts(self) -> Iterator[tuple[str, Loss]]:
        proposed = self._proposed
        declared = worst_loss(self._old, proposed)
        yield "", declared
        if (leaving := _planned_logouts(proposed)) and self._anyway:
            leaving -= _planned_logouts(self._anyway)
        if leaving:
            online = sum(player.flags & BOT for player in self._census.online.values())
            due = online_now(self._anyway) if self._anyway else 0
            yield "", Loss(leaving.total(), max(online, due))
        if declared.bots or leaving:
            for earlier in self._recent.realms:
                yield _TOGETHER, worst_loss(applied_beside(earlier, self._new), proposed)

    def _too_many_deletes(self) -> Iterator[str]:
        limit, own = self._new.realm.guards.max_deletes, self._deleted
        if own and (count := len(own | self._recent.deleted)) > limit:
            lead = _TOGETHER * (count > len(own))
            yield f"{lead}the change deletes {_characters(count)}, and max_deletes is {limit}"

    def _too_much_for_good(self) -> Iterator[str]:
        limit = self._new.realm.guards.max_irreversible
        if limit is None:
            # Leaving it out is no consent: half a file does that too.
            limit = self._old.realm.guards.max_irreversible
        if limit is None:
            return
        recent, own = self._recent, len(self._irreversible) + self._rotated
        count = len(self._irreversible | recent.irreversible) + self._rotated + recent.rotated
        if own and count > limit:
            yield (
                f"{_TOGETHER * (count > own)}the change is irreversible for {_characters(count)} "
                f"({', '.join(self._what_is_for_good())}), and max_irreversible is {limit}"
            )

    def _what_is_for_good(self) -> Iterator[str]:
        others = self._irreversible - self._retired - self._losing_levels
        for count, what in (
            (len(self._retired), "retired"),
            (len(self._losing_levels), "losing levels"),
            (self._rotated, "more for rotation to erase"),
            (len(others), "by other steps"),
        ):
            if count:
                yield f"{count} {what}"

    @cached_property
    def _anyway(self) -> PlanBuilder | None:
        return self._plan_applied()

    @cached_property
    def _deleted(self) -> set[str]:
        return self._newly(Lifecycle.DELETED) | self._newly_planned(losses.planned_deletes)

    @cached_property
    def _retired(self) -> set[str]:
        return self._newly(Lifecycle.RETIRED)

    @cached_property
    def _irreversible(self) -> set[str]:
        planned = self._newly_planned(losses.planned_irreversibles)
        return self._retired | self._losing_levels | planned

    @cached_property
    def _rotated(self) -> int:
        return 0 if self._first else losses.newly_rotated(self._old, self._new, self._census)

    def _newly(self, end: Lifecycle) -> set[str]:
        census = self._census
        return losses.ending(self._new, census, end) - losses.ending(self._old, census, end)

    def _newly_planned(self, find: Callable[[PlanBuilder], set[str]]) -> set[str]:
        found = find(self._proposed)
        return found - find(self._anyway) if found and self._anyway else found


def _planned_logouts(builder: PlanBuilder) -> Counter[str]:
    # Which of a pool's bots leave depends on its weights, so only their number is compared.
    return Counter(x.pool or x.key for x in builder.actions if isinstance(x, Logout))


def _characters(count: int) -> str:
    return f"{count} character{'s' * (count != 1)}"
