from dataclasses import replace

import pytest

from reconciler.model.catalog import ZONES, Faction, Point
from reconciler.model.day import Intent
from reconciler.model.errors import RealmctlError
from reconciler.plan.generate.places import birthplace, landing_point, landing_points, may_visit
from reconciler.plan.routine.days import plan_day
from tests.support.characters import (
    DUN_MOROGH,
    DUSKWOOD,
    IRONFORGE,
    LOCH_MODAN,
    ORGRIMMAR,
    closed_world,
    crowd,
    dwarf,
    edited,
)
from tests.support.realm_files import realm_of

SCARLET_ENCLAVE = 4298
duskwood, orgrimmar = ZONES[DUSKWOOD], ZONES[ORGRIMMAR]
opened_orgrimmar = replace(orgrimmar, faction=None, points=duskwood.points)

VISITS = {
    "five levels above": (duskwood, 14, True),
    "six levels above": (duskwood, 13, False),
    "outgrown": (duskwood, 80, True),
    "unknown band": (replace(duskwood, levels=None), 1, True),
    "disabled": (replace(duskwood, enabled=False), 20, False),
    "below the minimum": (replace(duskwood, min_level=21), 20, False),
    "at the maximum": (replace(duskwood, max_level=20), 20, True),
    "above the maximum": (replace(duskwood, max_level=20), 21, False),
    "the enemy's zone": (replace(duskwood, faction=Faction.HORDE), 20, False),
    "only enemy points": (replace(duskwood, points=orgrimmar.points), 20, False),
    "an enemy capital, even if opened": (opened_orgrimmar, 80, False),
    "a part of one": (opened_orgrimmar.sub_area(9000, "Docks", duskwood.points), 80, False),
}


@pytest.mark.parametrize("zone,level,allowed", VISITS.values(), ids=list(VISITS))
def test_where_the_alliance_may_go(zone, level, allowed):
    assert may_visit(zone, Faction.ALLIANCE, level) is allowed


@pytest.mark.parametrize("faction", Faction)
@pytest.mark.parametrize("intent", Intent)
def test_nobody_lands_among_enemies(faction, intent):
    open_zones = [zone for zone in ZONES.values() if may_visit(zone, faction, 80)]
    sides = {p.faction for z in open_zones for p in landing_points(z, faction, intent, 70)}
    assert sides == {faction, "both"}


@pytest.mark.parametrize("intent", ["tavern", "rest", "town"])
def test_settled_hours_are_spent_in_a_settlement(intent):
    assert landing_point(duskwood, Faction.ALLIANCE, intent, 1).kind == "inn"


def test_those_who_quest_or_grind_land_among_creatures_of_their_level():
    for profile in crowd(320):
        for intent, zone in set(plan_day(profile, "2026-10-25", ZONES, level=profile.level)):
            if intent in ("quest", "grind"):
                for point in landing_points(ZONES[zone], profile.faction, intent, profile.level):
                    assert point.kind in ("wild", "start")
                    assert -5 <= point.level - profile.level <= 2


def point(kind, level=None, faction="both"):
    return Point(f"{kind} {level}", kind, faction, 0, 0, 0, 0, level)


GRAVE, INN, CAMP = point("graveyard"), point("inn"), point("wild", 19)
EASY, FAIR, HARD = point("wild", 10), point("wild", 20), point("wild", 30)
#: For a level 20: what it does, the zone's points, the realm's camps, and where it lands.
LANDINGS = {
    "its level": ("grind", [GRAVE, INN, EASY, FAIR, HARD], [], [FAIR]),
    "the realm's own camps first": ("quest", [FAIR], [CAMP, HARD], [CAMP]),
    "no camp of its level": ("quest", [FAIR], [EASY, HARD], [FAIR]),
    "no camp by enemy guards": ("quest", [FAIR], [point("wild", 20, "horde")], [FAIR]),
    "too easy before too hard": ("grind", [GRAVE, EASY, HARD], [], [EASY]),
    "an inn before a graveyard": ("grind", [GRAVE, INN, HARD], [], [INN]),
    "a graveyard before death": ("grind", [GRAVE, HARD], [], [GRAVE]),
    "a stroll wherever it is safe": ("wander", [GRAVE, EASY, FAIR, HARD], [], [EASY, FAIR]),
    "no sleep among wolves": ("rest", [GRAVE, FAIR], [CAMP], [GRAVE]),
}


@pytest.mark.parametrize("intent,points,camps,best", LANDINGS.values(), ids=list(LANDINGS))
def test_where_a_bot_lands(intent, points, camps, best):
    zone = replace(duskwood, points=tuple(points))
    assert landing_points(zone, Faction.ALLIANCE, intent, 20, camps) == best


def test_points_that_the_file_writes_win_over_the_realms_camps():
    zone = realm_of("zones: {Duskwood: {points: [{x: 1, y: 2, z: 3}]}}").catalog()[DUSKWOOD]
    assert landing_points(zone, Faction.ALLIANCE, "grind", 20, [CAMP]) == list(zone.points)


def test_nobody_is_born_above_a_zones_max_level():
    veteran = replace(dwarf(level=30), favourite_zone=DUSKWOOD)
    assert birthplace(veteran, ZONES)[0] == DUSKWOOD
    assert birthplace(veteran, edited(DUSKWOOD, max_level=29))[0] == IRONFORGE
    nowhere = closed_world() | {DUN_MOROGH: replace(ZONES[DUN_MOROGH], max_level=29)}
    assert birthplace(veteran, nowhere)[0] == IRONFORGE


def test_a_zone_with_no_safe_point_says_how_to_add_one():
    with pytest.raises(RealmctlError, match=r"(?s)Orgrimmar has no place.*points"):
        landing_point(orgrimmar, Faction.ALLIANCE, Intent.TOWN, 1)


def test_everyone_is_born_somewhere_that_suits_their_level():
    for profile in crowd(400):
        zone_id, point = birthplace(profile, ZONES)
        assert may_visit(ZONES[zone_id], profile.faction, profile.level)
        assert zone_id == profile.capital or ZONES[zone_id].liked_at.high + 5 >= profile.level
        assert point in ZONES[zone_id].points


def test_a_novice_is_born_at_the_start_of_its_race():
    zone, point = birthplace(dwarf(level=1), ZONES)
    assert (zone, point.kind) == (DUN_MOROGH, "start")


def test_a_pinned_bot_is_born_in_its_zone():
    assert birthplace(dwarf(level=60, zone="Loch Modan"), ZONES)[0] == LOCH_MODAN


def test_a_closed_home_gives_way_to_the_capital_and_a_closed_world_to_home():
    assert birthplace(dwarf(level=1), edited(DUN_MOROGH, enabled=False))[0] == IRONFORGE
    assert birthplace(dwarf(), closed_world())[0] == DUN_MOROGH


def test_a_death_knight_is_never_born_on_the_phased_map():
    knight = replace(dwarf(55), class_id=6, zone=SCARLET_ENCLAVE, favourite_zone=SCARLET_ENCLAVE)
    assert birthplace(knight, edited(SCARLET_ENCLAVE, enabled=True))[0] == IRONFORGE
