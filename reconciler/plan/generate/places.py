"""Where a bot may go, and where in a zone it is put down."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from reconciler.model.catalog import RACES, ZONES, Faction, Point, Zone
from reconciler.model.day import Intent
from reconciler.model.dungeons import DUNGEONS, Dungeon
from reconciler.model.errors import RealmctlError
from reconciler.model.profile import Profile
from reconciler.plan.generate.dice import Dice, derive

#: How far above a bot's level a zone's band may begin.
LEVEL_REACH = 5
#: Hours spent in a settlement.
SETTLED = frozenset({Intent.TOWN, Intent.TAVERN, Intent.REST})
# The death knights' start is phased: a bot there sees nobody, and can't quest its way out.
_PHASED_MAP = 609
_LAST_NOVICE_LEVEL = 5
# How far below and above its own level a bot's prey may be: at best, as Playerbots sends random
# bots (RandomBotTeleHigherLevel and RandomBotTeleLowerLevel), and at worst.
_BEST_PREY = (3, 1)
_FAIR_PREY = (5, 2)
#: Bots fight worse than the people for whom the Dungeon Finder's lowest level is meant.
_DUNGEON_HANDICAP = 2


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
        and zone.min_level <= level <= zone.max_level
        and (zone.levels is None or zone.levels.low <= level + LEVEL_REACH)
        and is_safe(zone, faction)
    )


def fits_dungeon(dungeon: Dungeon, level: int) -> bool:
    return dungeon.levels.low + _DUNGEON_HANDICAP <= level <= dungeon.levels.high


def open_dungeons(catalog: Mapping[int, Zone], faction: Faction, level: int) -> list[Dungeon]:
    """A dungeon is closed with the zone that its door is in, by the file or by the era."""
    return [
        dungeon
        for dungeon in DUNGEONS.values()
        if fits_dungeon(dungeon, level)
        and (outside := catalog.get(dungeon.outside))
        and outside.enabled
        and is_safe(outside, faction)
    ]


def has_prey(zone: Zone, faction: Faction, level: int) -> bool:
    """Where the realm file writes a zone's levels or points, its word is taken for it."""
    built_in = ZONES.get(zone.id)
    if zone.own_points or built_in is None or built_in.levels != zone.levels:
        return True
    return bool(_with_prey(_welcoming(zone.points, faction), level, _FAIR_PREY))


def landing_points(
    zone: Zone, faction: Faction, intent: str, level: int | None, camps: Sequence[Point] = ()
) -> Sequence[Point]:
    """The best places for an intent. `camps` are the zone's, from the realm's own spawns."""
    safe = _welcoming(zone.points, faction)
    if not safe:
        raise RealmctlError(
            f"{zone.name} has no place that is safe for the {faction}",
            "give it `points` under `zones`, or choose another zone",
        )
    camps = () if zone.own_points else camps
    return next(filter(None, _best_first(safe, _welcoming(camps, faction), intent, level)))


def landing_point(
    zone: Zone, faction: Faction, intent: str, seed: int, level: int | None = None
) -> Point:
    return Dice(derive(seed, "landing")).choice(landing_points(zone, faction, intent, level))


def birthplaces(profile: Profile, catalog: Mapping[int, Zone]) -> tuple[int, Sequence[Point]]:
    """The zone, as the server would report it, and the points where a new character may be made."""
    zone = _birth_zone(profile, catalog)
    starts = _of_kind(_welcoming(zone.points, profile.faction), "start")
    if starts and profile.level <= _LAST_NOVICE_LEVEL:
        return zone.parent or zone.id, starts
    return zone.parent or zone.id, landing_points(zone, profile.faction, Intent.TOWN, profile.level)


def birthplace(profile: Profile, catalog: Mapping[int, Zone]) -> tuple[int, Point]:
    zone, points = birthplaces(profile, catalog)
    return zone, Dice(derive(profile.seed, "landing")).choice(points)


def _best_first(
    safe: list[Point], camps: list[Point], intent: str, level: int | None
) -> Iterator[list[Point]]:
    if intent in SETTLED:
        yield _of_kind(safe, "inn", "town")
        yield _of_kind(safe, "start")
        # With no settlement, peace and quiet comes first.
        yield [point for point in safe if point.level is None]
    elif level is not None and intent == Intent.WANDER:
        # It starts no fights, so any ground will do where it can win those that come to it.
        harmless = (point for point in safe if (point.level or 0) <= level)
        yield _of_kind(harmless, "wild", "town", "start")
    elif level is not None:
        for points in (camps, safe):
            yield _with_prey(points, level, _BEST_PREY)
            yield _with_prey(points, level, _FAIR_PREY)
        hardest = max((p.level for p in safe if p.level and p.level < level), default=None)
        yield _with_prey(safe, hardest, (_BEST_PREY[0], 0)) if hardest else []
    quiet = [point for point in safe if point.level is None or point.kind == "start"]
    yield _of_kind(quiet, "wild", "town", "start")
    yield _of_kind(quiet, "inn")
    yield quiet
    yield safe


def _with_prey(points: Iterable[Point], level: int, reach: tuple[int, int]) -> list[Point]:
    below, above = reach
    return [p for p in points if p.level and level - below <= p.level <= level + above]


def _welcoming(points: Iterable[Point], faction: Faction) -> list[Point]:
    return [point for point in points if point.welcomes(faction)]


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
    race = RACES[profile.race]
    home = catalog.get(race.home_zone)
    return ZONES[race.capital if home and profile.level > home.max_level else race.home_zone]


def _of_kind(points: Iterable[Point], *kinds: str) -> list[Point]:
    return [point for point in points if point.kind in kinds]
