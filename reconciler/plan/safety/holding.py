"""What is enforced while a change waits for approval.

A held change may be a mistake, such as half a file. So the applied realm stays whole and in force,
and only what the change adds goes ahead. Otherwise it would do harm while it waited, and reverting
it would count as a second edit.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from reconciler.model.artifact import Artifact, Revision
from reconciler.model.inventory import Applied
from reconciler.model.plan import Plan
from reconciler.model.realm import Lifecycle, Loader, Realm, Rotation, Surplus
from reconciler.model.realm.pools import Pool
from reconciler.model.realm.values import Section
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.targets import Goal

S = TypeVar("S", bound=Section)

_NO_ROTATION = Rotation.model_construct(percent=0)
_NOTHING = Realm.model_construct(version=1, rotation=_NO_ROTATION)
_PACE = {"interval_ms", "initial_delay_s", "max_pending", "max_world_diff_ms", "idle_alone"}
_HOW_MANY = {"target", "schedule", "when_empty"}
_WEIGHTS = {"levels", "roles", "classes", "races", "recipes"}


def _new_entries(old: Mapping[Any, Any], new: Mapping[Any, Any]) -> dict[Any, Any]:
    return dict(sorted({**new, **old}.items()))


def _both_lists(old: tuple[Any, ...], new: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(sorted({*old, *new}))


def _written_pace(old: Loader, new: Loader) -> Loader:
    return old.model_copy(
        update={name: getattr(new, name) for name in new.model_fields_set & _PACE}
    )


def _higher_targets(old: S, new: S) -> S:
    """Only where the bots that it makes are of a kind that both realms want."""
    if not (isinstance(old, Pool) and isinstance(new, Pool)):
        return old.model_copy(update={k: _higher_targets(v, getattr(new, k)) for k, v in old})
    if not (old.target or old.schedule):
        return old.model_copy(update={name: getattr(new, name) for name in _HOW_MANY | _WEIGHTS})
    alike = all(value == getattr(new, name) for name, value in old if name not in _HOW_MANY)
    return old.model_copy(update={"target": max(old.target, new.target)}) if alike else old


#: What goes ahead of each section, from its applied and its proposed value. A section that is not
#: here stays as it was applied.
GOES_AHEAD: Mapping[str, Callable[[Any, Any], object]] = {
    "pools_by_faction": _higher_targets,
    "loader": _written_pace,
    "protected": _both_lists,
    "hooks": _both_lists,
    "recipes": _new_entries,
    "identities": _new_entries,
    "zones": _new_entries,
}


# Its argument is the realm's whole text, so no entry can be stale.
@lru_cache(maxsize=4)
def applied_state(applied: Applied | None) -> DesiredState:
    if applied is None:
        return DesiredState(Artifact(_NOTHING, Revision("")))
    return DesiredState.of_applied(applied, Revision(applied.digest))


@lru_cache(maxsize=4)
def applied_beside(applied: Applied | None, proposed: DesiredState) -> DesiredState:
    """As `applied_state`. Only edited identities are read anew, and the others are shared."""
    if applied is None or not proposed.realm.identities:
        return applied_state(applied)
    whole, known = json.loads(applied.realm_json), json.loads(proposed.realm_json)["identities"]
    written = whole.get("identities", {})
    whole["identities"] = {name: each for name, each in written.items() if each != known.get(name)}
    realm = Realm.from_json(json.dumps(whole))
    checked = {**proposed.realm.identities, **realm.identities}
    realm = realm.model_copy(update={"identities": {name: checked[name] for name in written}})
    return DesiredState(Artifact(realm, Revision(applied.digest)))


# No argument ever changes.
@lru_cache(maxsize=4)
def while_held(
    proposed: DesiredState, applied: Applied | None, withheld: frozenset[str] = frozenset()
) -> DesiredState:
    living = {
        name: identity
        for name, identity in proposed.realm.identities.items()
        if name not in withheld and identity.state not in (Lifecycle.RETIRED, Lifecycle.DELETED)
    }
    new = proposed.realm.model_copy(update={"identities": living})
    if applied is None:
        # Only adopted bots can have something to lose, and no realm speaks for them yet.
        loader = new.loader.model_copy(update={"surplus": Surplus.KEEP})
        realm = new.model_copy(update={"rotation": _NO_ROTATION, "loader": loader})
    else:
        old = applied_beside(applied, proposed).realm
        merged = {k: merge(getattr(old, k), getattr(new, k)) for k, merge in GOES_AHEAD.items()}
        realm = old.model_copy(update=merged)
    return DesiredState(replace(proposed.artifact, realm=realm))


def in_force(proposed: DesiredState, applied: Applied | None, plan: Plan) -> DesiredState:
    """The realm that `plan` enforces. During a stall no change has been judged."""
    if plan.hold:
        return while_held(proposed, applied, plan.hold.withheld)
    if plan.stall and applied and applied.digest != proposed.digest:
        return applied_state(applied)
    return proposed


def more_generous(new: Goal, old: Goal) -> Goal:
    higher = old if old.target > new.target else new
    return higher._replace(drain=new.drain and old.drain)
