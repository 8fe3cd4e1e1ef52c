from dataclasses import replace

import pytest

from reconciler.model.catalog import ZONES, Faction
from reconciler.model.day import Intent
from reconciler.model.errors import RealmctlError
from reconciler.plan.places import birthplace, landing_point, may_visit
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

SCARLET_ENCLAVE = 4298
duskwood, orgrimmar = ZONES[DUSKWOOD], ZONES[ORGRIMMAR]
opened_orgrimmar = replace(orgrimmar, faction=None, points=duskwood.points)

VISITS = {
    "five levels above": (duskwood, 13, True),
    "six levels above": (duskwood, 12, False),
    "outgrown": (duskwood, 80, True),
    "unknown band": (replace(duskwood, levels=None), 1, True),
    "disabled": (replace(duskwood, enabled=False), 20, False),
    "below the minimum": (replace(duskwood, min_level=21), 20, False),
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
    sides = {landing_point(z, faction, intent, s).faction for z in open_zones for s in range(8)}
    assert sides == {faction, "both"}


def test_settled_hours_are_spent_at_an_inn_and_the_others_spread_out():
    def points(intent):
        return {landing_point(duskwood, Faction.ALLIANCE, intent, seed) for seed in range(30)}

    assert {point.kind for point in points("tavern") | points("rest") | points("town")} == {"inn"}
    assert len(points("grind")) == 3


def test_a_zone_with_no_safe_point_says_how_to_add_one():
    with pytest.raises(RealmctlError, match=r"(?s)Orgrimmar has no place.*points"):
        landing_point(orgrimmar, Faction.ALLIANCE, Intent.TOWN, 1)


def test_everyone_is_born_somewhere_that_suits_their_level():
    for profile in crowd(400):
        zone_id, point = birthplace(profile, ZONES)
        assert may_visit(ZONES[zone_id], profile.faction, profile.level)
        assert ZONES[zone_id].levels.high + 5 >= profile.level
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
