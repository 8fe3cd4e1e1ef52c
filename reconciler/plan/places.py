"""Where a bot may go, and where in a zone it is put down."""

from collections.abc import Mapping

from reconciler.model.catalog import RACES, ZONES, Faction, Point, Zone
from reconciler.model.day import Intent
from reconciler.model.errors import RealmctlError
from reconciler.model.profile import Profile
from reconciler.plan.dice import Dice, derive

#: How far above a bot's level a zone's band may begin.
LEVEL_REACH = 5
#: Hours spent in a settlement.
SETTLED = frozenset({Intent.TOWN, Intent.TAVERN, Intent.REST})
# The death knights' start is phased: a bot there sees nobody, and can't quest its way out.
_PHASED_MAP = 609
_LAST_NOVICE_LEVEL = 5


def is_safe(zone: Zone, faction: Faction) -> bool:
    """Not enemy ground, and with somewhere to stand. Not even a pinned zone is exempt from this."""
    enemy_capital = any(
        race.capital in (zone.id, zone.parent) and race.faction != faction
        for race in RACES.values()
    )
    return (
        zone.open_to(faction)
        and not enemy_capital
        and any(point.welcomes(faction) for point in zone.points)
    )


def may_visit(zone: Zone, faction: Faction, level: int) -> bool:
    return (
        zone.enabled
        and level >= zone.min_level
        and (zone.levels is None or zone.levels.low <= level + LEVEL_REACH)
        and is_safe(zone, faction)
    )


def landing_point(zone: Zone, faction: Faction, intent: str, seed: int) -> Point:
    safe = [point for point in zone.points if point.welcomes(faction)]
    if not safe:
        raise RealmctlError(
            f"{zone.name} has no place that is safe for the {faction}",
            "give it `points` under `zones`, or choose another zone",
        )
    if intent in SETTLED:
        fitting = _of_kind(safe, "inn") or _of_kind(safe, "town", "start")
    else:
        fitting = [point for point in safe if point.kind != "inn"]
    return Dice(derive(seed, "landing")).choice(fitting or safe)


def birthplace(profile: Profile, catalog: Mapping[int, Zone]) -> tuple[int, Point]:
    """The zone, as the server would report it, and the point where a new character is created."""
    zone = _birth_zone(profile, catalog)
    starts = [p for p in zone.points if p.kind == "start" and p.welcomes(profile.faction)]
    if starts and profile.level <= _LAST_NOVICE_LEVEL:
        point = starts[0]
    else:
        point = landing_point(zone, profile.faction, Intent.TOWN, profile.seed)
    return zone.parent or zone.id, point


def _birth_zone(profile: Profile, catalog: Mapping[int, Zone]) -> Zone:
    pinned = catalog.get(profile.zone or 0)
    if pinned and pinned.map != _PHASED_MAP and is_safe(pinned, profile.faction):
        return pinned
    novice = profile.level <= _LAST_NOVICE_LEVEL
    first = profile.home_zone if novice else profile.favourite_zone
    for zone_id in (first, profile.capital, profile.home_zone, *catalog):
        zone = catalog.get(zone_id)
        if zone and zone.map != _PHASED_MAP and may_visit(zone, profile.faction, profile.level):
            return zone
    # Every zone is closed to it, but it must stand somewhere.
    return ZONES[RACES[profile.race].home_zone]


def _of_kind(points: list[Point], *kinds: str) -> list[Point]:
    return [point for point in points if point.kind in kinds]
