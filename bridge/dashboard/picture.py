"""The realm as every page takes it. While the world is out of sight, nobody is in it."""

from dataclasses import replace
from typing import NamedTuple

from bridge.errors import Refusal
from reconciler.engine.engine import View
from reconciler.engine.state.observe import ActualState
from reconciler.model.plan import Plan
from reconciler.model.sighting import Unseen
from reconciler.plan.desired import DesiredState


class Picture(NamedTuple):
    actual: ActualState
    desired: DesiredState
    plan: Plan


def picture_of(view: View) -> Picture:
    if not (view.actual and view.in_force and view.plan):
        raise Refusal(404, "no realm has been read yet", "see the conditions on the overview")
    actual = view.actual._replace(status=view.status)
    if unknown := view.status["unknown"]:
        live = replace(actual.observed.live, players={}, unseen=Unseen.from_json(unknown))
        actual = actual._replace(observed=replace(actual.observed, live=live))
    return Picture(actual, view.in_force.at(actual.now), view.plan)


def is_seen(actual: ActualState) -> bool:
    return actual.observed.live.unseen is None
