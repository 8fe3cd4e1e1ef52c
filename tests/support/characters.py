"""Blueprints and profiles for tests of the generators."""

from dataclasses import replace

from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import CLASSES, RACES, ZONES
from reconciler.model.realm import Recipe
from reconciler.plan.generate.profiles import make_profile

DUN_MOROGH, DUSKWOOD, LOCH_MODAN, WESTFALL = 1, 10, 38, 40
IRONFORGE, ORGRIMMAR = 1537, 1637


def recipe(**written):
    return Recipe.model_validate(written)


def dwarf_blueprint(level=30, seed=7):
    return Blueprint("Brannoc", race=3, class_id=1, gender=0, level=level, spec=2, seed=seed)


def dwarf(level=30, seed=7, **written):
    return make_profile(dwarf_blueprint(level, seed), recipe(**written), ZONES)


def crowd(size):
    """Profiles of every race and class, at all levels."""
    pairs = [(race.id, class_id) for race in RACES.values() for class_id in race.classes]
    for seed in range(size):
        race, class_id = pairs[seed % len(pairs)]
        level = max(1 + seed * 7 % 80, CLASSES[class_id].min_level)
        blueprint = Blueprint("Someone", race, class_id, seed % 2, level, seed % 3, seed)
        yield make_profile(blueprint, None, ZONES)


def edited(zone_id, **changes):
    return {**ZONES, zone_id: replace(ZONES[zone_id], **changes)}


def closed_world():
    return {zone.id: replace(zone, enabled=False) for zone in ZONES.values()}
