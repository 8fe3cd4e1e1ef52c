"""Makes, revises and loads profiles. What is written wins; the seed supplies the rest."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import (
    COMPANIONS,
    FLYING_MOUNTS,
    GROUND_MOUNTS,
    RACES,
    ZONES,
    Region,
    Stable,
    Zone,
)
from reconciler.model.day import Intent
from reconciler.model.eras import LATEST, EraRules
from reconciler.model.errors import RealmctlError
from reconciler.model.profile import PROFILE_VERSION, Profile, Traits
from reconciler.model.realm.identities import Recipe, Recruiter
from reconciler.plan.generate import stories
from reconciler.plan.generate.destinations import favourites
from reconciler.plan.generate.dice import Dice, derive

_SMITH, _LEATHER, _ALCHEMY, _HERBS, _MINING, _TAILOR = 164, 165, 171, 182, 186, 197
_ENGINEER, _ENCHANT, _SKINNING, _JEWELS, _SCRIBE = 202, 333, 393, 755, 773
# Pairs that supply each other, as players take them.
_ANYONES_TRADES = [
    (_ALCHEMY, _HERBS),
    (_HERBS, _SCRIBE),
    (_HERBS, _MINING),
    (_MINING, _ENGINEER),
    (_MINING, _JEWELS),
    (_MINING, _SKINNING),
]
#: The pair that makes a class's own armour.
_ARMOUR_TRADES = {
    **dict.fromkeys((1, 2, 6), (_SMITH, _MINING)),
    **dict.fromkeys((3, 4, 7, 11), (_LEATHER, _SKINNING)),
    **dict.fromkeys((5, 8, 9), (_TAILOR, _ENCHANT)),
}
_WRITTEN_AS_STORED = (
    "home_zone",
    "favourite_zone",
    "origin",
    "vocation",
    "background",
    "activities",
    "regions",
    "professions",
    "companions",
    "keep_items",
    "recruitable_by",
    "zone",
)


def make_profile(
    blueprint: Blueprint,
    written: Recipe | None,
    catalog: Mapping[int, Zone],
    era: EraRules = LATEST,
) -> Profile:
    return _complete(blueprint, _written_values(written), catalog, era)


def revise_profile(
    profile: Profile,
    blueprint: Blueprint,
    before: Recipe | None,
    after: Recipe | None,
    catalog: Mapping[int, Zone],
) -> Profile:
    """What is no longer written is generated again; what never was keeps its stored value."""
    stored = profile.as_dict()
    stored |= stored.pop("personality")
    was_written = _written_values(before)
    kept = {name: value for name, value in stored.items() if name not in was_written}
    return _complete(blueprint, kept | _written_values(after), catalog)


def load_profile(
    text: str, *, level: int, written: Recipe | None, catalog: Mapping[int, Zone]
) -> tuple[Profile, bool]:
    """The profile, and whether it was upgraded and so must be stored again."""
    try:
        stored = dict(json.loads(text))
        version = stored.pop("version")
        if version == PROFILE_VERSION:
            return Profile.from_stored(stored), False
        if version > PROFILE_VERSION:
            raise RealmctlError(
                f"the profile of {stored.get('name', 'a bot')} has version {version}, "
                f"and this realmctl reads up to version {PROFILE_VERSION}",
                "a later realmctl wrote it; upgrade this one",
            )
        blueprint = Blueprint(**stored)._replace(level=level)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise RealmctlError(
            f"a stored profile is damaged ({error!r}); it begins {text[:60]!r}",
            "restore that row of realmctl_profiles from a backup",
        ) from error
    return make_profile(blueprint, written, catalog), True


def _written_values(written: Recipe | None) -> dict[str, Any]:
    """By the name of the profile's field, or of the trait."""
    if written is None:
        return {}
    values = {name: getattr(written, name) for name in _WRITTEN_AS_STORED}
    if written.personality:
        values |= dict(written.personality)
    if written.mounts:
        values |= {"ground_mounts": written.mounts.ground, "flying_mounts": written.mounts.flying}
    if written.gear and written.gear.quality:
        values["gear_quality"] = int(written.gear.quality)
    return {
        # The order in which weights were typed must not change what the dice pick from them.
        name: dict(sorted(value.items())) if isinstance(value, dict) else value
        for name, value in values.items()
        if value is not None
    }


def _complete(
    blueprint: Blueprint, given: dict[str, Any], catalog: Mapping[int, Zone], era: EraRules = LATEST
) -> Profile:
    def value(name: str, generate: Callable[[Dice], Any]) -> Any:
        # Dice for each field, so that writing one field never rerolls an unrelated one.
        return given[name] if name in given else generate(Dice(derive(blueprint.seed, name)))

    race, class_id = RACES[blueprint.race], blueprint.class_id
    traits = Traits(*[value(name, _trait) for name in Traits._fields])
    home_zone, capital = given.get("home_zone", race.home_zone), given.get("capital", race.capital)
    home = catalog.get(home_zone, ZONES[race.home_zone])
    regions = value("regions", lambda dice: _regions(dice, traits, home.region))
    favourite_zone = value(
        "favourite_zone", lambda dice: _favourite_zone(dice, blueprint, regions, catalog)
    )
    favourite = catalog.get(favourite_zone, home)
    trades = [*_ANYONES_TRADES, *[_ARMOUR_TRADES[class_id]] * 4]
    trades = [pair for pair in trades if era.professions.issuperset(pair)]
    professions = value("professions", lambda dice: dice.choice(trades))
    origin = value("origin", lambda dice: stories.origin(dice, race.id))
    places = {"home": home.name, "capital": ZONES[capital].name, "haunt": favourite.name}
    return Profile(
        name=blueprint.name,
        race=race.id,
        class_id=class_id,
        gender=blueprint.gender,
        level=blueprint.level,
        spec=blueprint.spec,
        seed=blueprint.seed,
        home_zone=home_zone,
        capital=capital,
        favourite_zone=favourite_zone,
        favourite_region=favourite.region,
        origin=origin,
        vocation=value("vocation", lambda dice: stories.vocation(dice, class_id, professions)),
        background=value(
            "background",
            lambda dice: stories.background(dice, race.id, class_id, origin=origin, **places),
        ),
        personality=traits,
        activities=value("activities", lambda dice: _activities(dice, traits)),
        regions=regions,
        professions=professions,
        ground_mounts=value("ground_mounts", lambda dice: _mounts(dice, GROUND_MOUNTS[race.id])),
        flying_mounts=value(
            "flying_mounts", lambda dice: _mounts(dice, FLYING_MOUNTS[race.faction])
        ),
        companions=value("companions", lambda dice: _some_of(dice, sorted(COMPANIONS), 3)),
        keep_items=given.get("keep_items", ()),
        gear_quality=given.get("gear_quality", 0),
        recruitable_by=str(given.get("recruitable_by", Recruiter.ANYONE)),
        zone=given.get("zone"),
    )


def seeded_trait(seed: int, name: str) -> float:
    """What a profile has for a trait that the realm file doesn't write."""
    return _trait(Dice(derive(seed, name)))


def _trait(dice: Dice) -> float:
    """Two dice, so that most bots are moderate and a few are extreme."""
    return (dice.below(51) + dice.below(51)) / 100


def _activities(dice: Dice, traits: Traits) -> dict[Intent, float]:
    weights = {
        Intent.QUEST: 3 + 8 * traits.adventurousness,
        Intent.GRIND: 7 * traits.aggression,
        Intent.TOWN: 0.5 + 3 * traits.city_affinity + traits.sociability,
        Intent.TAVERN: traits.tavern_affinity * (2 + 4 * traits.sociability),
        Intent.WANDER: 3 * traits.wanderlust + 2 * traits.wilderness_affinity,
        Intent.REST: 4 + 2 * traits.home_attachment + dice.fraction(),
    }
    return {intent: round(weight, 1) for intent, weight in weights.items()}


def _regions(dice: Dice, traits: Traits, home: Region) -> dict[Region, float]:
    weights = {region: 0.5 + traits.wanderlust + dice.fraction() for region in Region}
    weights[home] += 1 + 3 * traits.home_attachment
    return {region: round(weight, 1) for region, weight in weights.items()}


def _favourite_zone(
    dice: Dice, blueprint: Blueprint, regions: Mapping[Region, float], catalog: Mapping[int, Zone]
) -> int:
    race = RACES[blueprint.race]
    open_to_it = favourites(catalog, race.faction, blueprint.level)
    places = open_to_it.suitable or open_to_it.outgrown
    anywhere = {place.zone.id: place.weight for place in places}
    liked = {
        place.zone.id: place.weight * regions[place.zone.region]
        for place in places
        if regions.get(place.zone.region)
    }
    if race.home_zone in liked:
        liked[race.home_zone] *= 5
    return dice.weighted(liked or anywhere or {race.home_zone: 1})


def _mounts(dice: Dice, stable: Stable) -> dict[int, float]:
    return _some_of(dice, stable.slow, 2) | _some_of(dice, stable.fast, 2)


def _some_of(dice: Dice, spells: Sequence[int], at_most: int) -> dict[int, float]:
    return {dice.choice(spells): 1.0 + dice.below(4) for _ in range(at_most)}
