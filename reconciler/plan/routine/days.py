"""Plans a bot's day: first what each block of hours is for, then where it is spent.

The blocks depend on the profile and the date alone. Each block's zone wins a weighted rendezvous:
every zone gets a score that no other zone affects, and the highest wins. So editing or avoiding a
zone changes only the slots that leave or enter it, and no earlier plan has to be remembered.
"""

from collections.abc import Iterable, Mapping, Set
from functools import cache
from math import fsum, log

from reconciler.model.catalog import Zone
from reconciler.model.day import HOURS, STAY, Intent, Slot, shared_slot
from reconciler.model.profile import Profile
from reconciler.plan.generate.destinations import Destination, destinations
from reconciler.plan.generate.dice import Dice, derive
from reconciler.plan.generate.places import SETTLED, is_safe, open_dungeons

_BLOCK_HOURS = {
    Intent.QUEST: (2, 3, 4),
    Intent.GRIND: (2, 3, 4),
    Intent.TOWN: (1, 2, 3),
    Intent.TAVERN: (1, 2, 3),
    Intent.WANDER: (1, 2, 3),
    Intent.DUNGEON: (1, 2, 3),
}
#: Not for one that is pinned to a zone. A questing bot takes flights to others.
_LEAVES = frozenset({Intent.QUEST, Intent.DUNGEON})
_LOTS = 8192
# A region that the profile leaves out still beats having nowhere to go.
_LAST_RESORT = 1e-30
# A zone with nothing to fight is for when no other in the profile's regions has anything.
_NO_PREY = 1e-6
#: Visits to an outgrown starting zone halve with so many levels.
_HOMESICK_LEVELS = 10

#: Weights by zone id.
_Choices = dict[int, float]


def plan_day(
    profile: Profile,
    date: str,
    catalog: Mapping[int, Zone],
    *,
    level: int,
    avoid: Set[int] = frozenset(),
) -> tuple[Slot, ...]:
    dice = Dice(derive(profile.seed, "day", date))
    routine = _routine(profile, dice)
    slots: list[Slot] = []
    if profile.zone is None:
        choices = _choices(profile, catalog, level, avoid)
        if profile.activities.get(Intent.DUNGEON):
            fitting = open_dungeons(catalog, profile.faction, level)
            choices[Intent.DUNGEON] = {d.zone: 1.0 for d in fitting if d.zone not in avoid}
        for wished, hours in routine:
            no_dungeon = wished is Intent.DUNGEON and not choices[wished]
            intent = Intent.GRIND if no_dungeon else wished
            zone = _rendezvous(choices[intent], dice.below(_LOTS))
            slots += [_slot(intent, zone, catalog)] * hours
    else:
        pinned = catalog.get(profile.zone)
        zone = pinned.id if pinned and is_safe(pinned, profile.faction) else STAY
        for intent, hours in routine:
            slots += [_slot(Intent.GRIND if intent in _LEAVES else intent, zone, catalog)] * hours
    # Each bot keeps its own hours, give or take one, so the realm is awake around the clock.
    midnight = (derive(profile.seed, "bedtime") + dice.below(3)) % HOURS
    return tuple(slots[midnight:] + slots[:midnight])


def _routine(profile: Profile, dice: Dice) -> list[tuple[Intent, int]]:
    """Blocks and their lengths, for 24 hours from bedtime."""
    waking = dict(profile.activities)
    rest = waking.pop(Intent.REST, 0.0)
    # By length, so that a weight is a share of the hours and not of the blocks.
    odds = {intent: weight / _BLOCK_HOURS[intent][1] for intent, weight in waking.items()}
    total = fsum(profile.activities.values())
    sleep = int(HOURS * (rest / total) + dice.fraction())
    routine, left = [(Intent.REST, sleep)], HOURS - sleep
    while left > 0:
        intent = dice.weighted(odds)
        hours = min(dice.choice(_BLOCK_HOURS[intent]), left)
        routine.append((intent, hours))
        left -= hours
    return routine


def _choices(
    profile: Profile, catalog: Mapping[int, Zone], level: int, avoid: Set[int]
) -> dict[Intent, _Choices]:
    traits, regions = profile.personality, profile.regions
    flatten = 1 - 0.6 * traits.curiosity
    daring = 0.1 + 1.5 * traits.danger_tolerance
    fondness = {
        profile.home_zone: 1 + 5 * traits.home_attachment,
        profile.capital: 4 + 8 * traits.city_affinity,
    }
    fondness[profile.favourite_zone] = 4 * fondness.get(profile.favourite_zone, 1.0)

    def weigh(places: Iterable[Destination]) -> _Choices:
        return {
            zone.id: (
                weight
                * (regions.get(zone.region) or _LAST_RESORT)
                * fondness.get(zone.id, 1.0)
                * (daring if dangerous else 1.0)
            )
            ** flatten
            for zone, weight, dangerous, _, _ in places
            if zone.id not in avoid
        }

    capitals, suitable, outgrown = destinations(catalog, profile.faction, level)
    field, cities = weigh(suitable), weigh(capitals)
    at_home = weigh([place for place in outgrown if place.zone.id == profile.home_zone])
    visit = {zone: weight * _pull(catalog[zone], level) for zone, weight in at_home.items()}
    wander = field | {zone: weight / 4 for zone, weight in visit.items()}
    town = {p.zone.id: field[p.zone.id] / 4 for p in suitable if p.has_inn and p.zone.id in field}
    town |= {zone: weight / 2 for zone, weight in cities.items()}
    for zone, weights in ((profile.home_zone, field | visit), (profile.capital, cities)):
        if zone in weights:
            town[zone] = weights[zone] * 2
    barren = {place.zone.id for place in suitable if not place.has_prey}
    field = field or weigh(outgrown) or cities
    hunt = {zone: weight * (_NO_PREY if zone in barren else 1) for zone, weight in field.items()}
    return {
        Intent.QUEST: hunt,
        Intent.GRIND: hunt,
        Intent.WANDER: wander or field,
        **dict.fromkeys(SETTLED, town or field),
    }


def _pull(home: Zone, level: int) -> float:
    """A crowd of veterans spoils a starting zone for those who start there."""
    if home.levels is None or home.levels.low > 1:
        return 1.0
    return float(0.5 ** ((level - home.levels.high) / _HOMESICK_LEVELS))


def _rendezvous(choices: _Choices, first_lot: int) -> int:
    lots = _lots()
    best, winner = 0.0, STAY
    for zone, weight in choices.items():
        score = weight * lots[(first_lot + zone) % _LOTS]
        if score > best:
            best, winner = score, zone
    return winner


@cache
def _lots() -> list[float]:
    """Reciprocals of exponential draws: times a weight, each is highest in proportion to it."""
    dice = Dice(0)
    return [-1 / log(dice.fraction()) for _ in range(_LOTS)]


def _slot(intent: Intent, zone_id: int, catalog: Mapping[int, Zone]) -> Slot:
    zone = catalog.get(zone_id)
    in_city = zone and catalog.get(zone.parent or zone.id, zone).kind == "capital"
    if in_city and intent in (Intent.QUEST, Intent.GRIND):
        intent = Intent.TOWN
    return shared_slot(intent, zone_id)
