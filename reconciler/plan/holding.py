"""What is enforced while a change waits for approval.

A held change may be a mistake, such as half a file, so only what it adds goes ahead. All that the
applied realm says of existing characters stays in force; otherwise the change would do harm while
it waited, and reverting it would count as a second edit.
"""

from dataclasses import replace
from functools import lru_cache

from reconciler.model.desired import Desired, Revision
from reconciler.model.inventory import Applied
from reconciler.model.realm import Realm, Rotation, State
from reconciler.plan.targets import Goal
from reconciler.plan.wishes import Wishes

_NOTHING = Realm.model_construct(version=1, rotation=Rotation.model_construct(percent=0))


# Its argument is the realm's whole text, so the entry can't be stale.
@lru_cache(maxsize=1)
def applied_wishes(applied: Applied | None) -> Wishes:
    if applied is None:
        return Wishes(Desired(_NOTHING, Revision("")))
    return Wishes.of_applied(applied, Revision(applied.digest))


# Neither argument ever changes.
@lru_cache(maxsize=1)
def while_held(proposed: Wishes, applied: Applied | None) -> Wishes:
    before = applied_wishes(applied)
    new, old = proposed.realm, before.realm
    kept = {
        "rotation": old.rotation,
        "maintenance": old.maintenance,
        "protected": tuple(sorted({*old.protected, *new.protected})),
        "recipes": {**new.recipes, **old.recipes},
    }
    wishes = Wishes(replace(proposed.desired, realm=new.model_copy(update=kept)))
    added = {
        name: identity
        for name, identity in proposed.identities.items()
        if identity.state not in (State.RETIRED, State.DELETED)
    }
    wishes.identities = dict(sorted({**added, **before.identities}.items()))
    wishes.pools = {
        pool_id: pool if pool.target > before.pools[pool_id].target else before.pools[pool_id]
        for pool_id, pool in proposed.pools.items()
    }
    return wishes


def more_generous(new: Goal, old: Goal) -> Goal:
    higher = old if old.target > new.target else new
    return higher._replace(drain=new.drain and old.drain)
