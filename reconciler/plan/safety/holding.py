"""What is enforced while a change waits for approval.

A held change may be a mistake, such as half a file, so only what it adds goes ahead. All that the
applied realm says of existing characters stays in force; otherwise the change would do harm while
it waited, and reverting it would count as a second edit.
"""

from dataclasses import replace
from functools import lru_cache

from reconciler.model.artifact import Artifact, Revision
from reconciler.model.inventory import Applied
from reconciler.model.realm import Lifecycle, Realm, Rotation
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.targets import Goal

_NOTHING = Realm.model_construct(version=1, rotation=Rotation.model_construct(percent=0))


# Its argument is the realm's whole text, so the entry can't be stale.
@lru_cache(maxsize=1)
def applied_state(applied: Applied | None) -> DesiredState:
    if applied is None:
        return DesiredState(Artifact(_NOTHING, Revision("")))
    return DesiredState.of_applied(applied, Revision(applied.digest))


# Neither argument ever changes.
@lru_cache(maxsize=1)
def while_held(proposed: DesiredState, applied: Applied | None) -> DesiredState:
    before = applied_state(applied)
    new, old = proposed.realm, before.realm
    kept = {
        "rotation": old.rotation,
        "maintenance": old.maintenance,
        "protected": tuple(sorted({*old.protected, *new.protected})),
        "recipes": {**new.recipes, **old.recipes},
    }
    desired = DesiredState(replace(proposed.artifact, realm=new.model_copy(update=kept)))
    added = {
        name: identity
        for name, identity in proposed.identities.items()
        if identity.state not in (Lifecycle.RETIRED, Lifecycle.DELETED)
    }
    desired.identities = dict(sorted({**added, **before.identities}.items()))
    desired.pools = {
        pool_id: pool if pool.target > before.pools[pool_id].target else before.pools[pool_id]
        for pool_id, pool in proposed.pools.items()
    }
    return desired


def more_generous(new: Goal, old: Goal) -> Goal:
    higher = old if old.target > new.target else new
    return higher._replace(drain=new.drain and old.drain)
