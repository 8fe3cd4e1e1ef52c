"""The realm file: a module for each section, and `document` for the whole."""

from reconciler.model.realm.director import Director
from reconciler.model.realm.document import VERSION, Realm
from reconciler.model.realm.guards import Guards
from reconciler.model.realm.identities import (
    Gear,
    Identity,
    Lifecycle,
    Mounts,
    Personality,
    Recipe,
    Recruiter,
    Relationship,
)
from reconciler.model.realm.info import RealmInfo
from reconciler.model.realm.loader import Loader, Surplus
from reconciler.model.realm.maintenance import Maintenance
from reconciler.model.realm.pools import WEEK, Pool, PoolId, WhenEmpty, Window
from reconciler.model.realm.residents import Budgets, Provider, Residents
from reconciler.model.realm.rotation import Rotation
from reconciler.model.realm.zones import ZoneEdit

__all__ = [
    "VERSION",
    "WEEK",
    "Budgets",
    "Director",
    "Gear",
    "Guards",
    "Identity",
    "Lifecycle",
    "Loader",
    "Maintenance",
    "Mounts",
    "Personality",
    "Pool",
    "PoolId",
    "Provider",
    "Realm",
    "RealmInfo",
    "Recipe",
    "Recruiter",
    "Relationship",
    "Residents",
    "Rotation",
    "Surplus",
    "WhenEmpty",
    "Window",
    "ZoneEdit",
]
