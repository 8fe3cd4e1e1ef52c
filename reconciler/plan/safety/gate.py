"""Lets a change of the realm file through, or plans the applied realm in its place."""

from collections.abc import Callable, Set
from typing import NamedTuple

from reconciler.model.actions import Create
from reconciler.model.inventory import Applied, Inventory, Recent
from reconciler.model.plan import HELD_EARLIER, Hold
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.attendance import IN_THE_WORLD
from reconciler.plan.safety.guards import Judgement
from reconciler.plan.safety.holding import applied_beside, while_held
from reconciler.plan.safety.losses import losing_levels

#: Plans a realm, leaving the identities of those names as they are.
Build = Callable[[DesiredState, Set[str]], PlanBuilder]


class Passage(NamedTuple):
    builder: PlanBuilder
    hold: Hold | None = None
    recent: Recent | None = None


def pass_guards(desired: DesiredState, inventory: Inventory, id_: str, build: Build) -> Passage:
    proposed, applied = build(desired, frozenset()), inventory.applied
    if (applied and applied.digest == desired.digest) or id_ in inventory.approvals:
        return Passage(proposed)
    before = applied_beside(applied, desired)
    judgement = Judgement(
        proposed,
        before if applied else None,
        lambda: build(before, frozenset()) if applied else None,
        inventory.recent,
    )
    reasons = judgement.reasons
    if not reasons and inventory.held != id_:
        return Passage(proposed, None, judgement.remembered(applied))
    withheld = _withheld(desired, applied, proposed.census)
    harmless = build(while_held(desired, applied, withheld), withheld)
    going_on = {(type(action), action.key) for action in harmless.actions}
    held = [
        action
        for action in proposed.actions
        if not isinstance(action, Create) and (type(action), action.key) not in going_on
    ]
    return Passage(harmless, Hold(reasons or [HELD_EARLIER], held, withheld))


def _withheld(desired: DesiredState, applied: Applied | None, census: Census) -> frozenset[str]:
    """The applied realm says nothing of these characters, so they stay as they are."""
    before = applied_beside(applied, desired)
    unspoken = {bot.key for bot in census.pools[None] if bot.key not in before.identities}
    added = unspoken & desired.identities.keys()
    welcome = {key for key in added if desired.identities[key].state in IN_THE_WORLD}
    if welcome:
        welcome -= losing_levels(before, while_held(desired, applied), census)
    return frozenset(unspoken - welcome)
