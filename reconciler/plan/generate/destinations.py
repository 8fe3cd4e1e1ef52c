"""The zones that are open to a faction at a level, weighted by how well they suit it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from reconciler.model.catalog import Faction, Zone
from reconciler.plan.generate.dice import derive
from reconciler.plan.generate.places import LEVEL_REACH, has_prey, may_visit

_UNKNOWN_BAND = 0.05
_OFF_BAND = 0.2


class Destination(NamedTuple):
    zone: Zone
    #: The zone's own weight, lowered if its band is unknown or misses the level.
    weight: float
    #: Its band begins above the level.
    dangerous: bool
    has_inn: bool
    #: There is something to fight at this level.
    has_prey: bool


class Destinations(NamedTuple):
    capitals: tuple[Destination, ...]
    #: Worth adventuring in at this level.
    suitable: tuple[Destination, ...]
    outgrown: tuple[Destination, ...]


class _Zones(tuple[Zone, ...]):
    """A cache key that is compared by content, so it can't go stale, yet is quick to hash."""

    def __hash__(self) -> int:
        return len(self)


def destinations(catalog: Mapping[int, Zone], faction: Faction, level: int) -> Destinations:
    return _destinations(_Zones(catalog.values()), faction, level)


def favourites(catalog: Mapping[int, Zone], faction: Faction, level: int) -> Destinations:
    """The same, by the bands at which zones are liked."""
    return _destinations(_as_liked(_Zones(catalog.values())), faction, level)


@lru_cache(maxsize=4)
def _as_liked(zones: _Zones) -> _Zones:
    return _Zones(replace(zone, levels=zone.liked_at) for zone in zones)


@lru_cache(maxsize=512)
def _destinations(zones: _Zones, faction: Faction, level: int) -> Destinations:
    capital_ids = {zone.id for zone in zones if zone.kind == "capital"}
    capitals, suitable, outgrown = [], [], []
    for zone in sorted(zones, key=lambda zone: zone.id):
        if zone.weight == 0 or not may_visit(zone, faction, level):
            continue
        has_inn = any(point.kind == "inn" and point.welcomes(faction) for point in zone.points)
        plain = Destination(zone, zone.weight, False, has_inn, has_prey(zone, faction, level))
        if (zone.parent or zone.id) in capital_ids:
            capitals.append(plain)
        elif zone.levels is None:
            suitable.append(plain._replace(weight=zone.weight * _UNKNOWN_BAND))
        elif level > zone.levels.high + LEVEL_REACH:
            outgrown.append(plain)
        elif zone.levels.low <= level <= zone.levels.high:
            suitable.append(plain)
        else:
            dangerous = level < zone.levels.low
            suitable.append(plain._replace(weight=zone.weight * _OFF_BAND, dangerous=dangerous))
    return Destinations(tuple(capitals), tuple(suitable), tuple(outgrown))


def catalog_basis(catalog: Mapping[int, Zone]) -> str:
    """A digest of all that day plans take from the catalog."""
    parts = [
        f"{zone.id} {zone.kind} {zone.parent} {zone.region} {zone.faction} {zone.levels} "
        f"{zone.min_level} {zone.max_level} {zone.enabled} {float(zone.weight)} "
        f"{sorted({(point.kind, point.faction, point.level or 0) for point in zone.points})}"
        for zone in catalog.values()
    ]
    return f"{derive(*sorted(parts)):014x}"
