"""The built-in catalog is whole, and edits lie over it."""

import subprocess
import sys
from dataclasses import replace

from reconciler.model import catalog
from reconciler.model.catalog import CLASSES, RACES, STARTS, ZONES, Faction
from tests.support.realm_files import realm_of


def test_every_race_has_a_friendly_home_a_capital_starts_and_mounts():
    assert len(RACES) == len(CLASSES) == 10
    for race in RACES.values():
        assert ZONES[race.home_zone].faction is ZONES[race.capital].faction is race.faction
        assert ZONES[race.capital].kind == "capital"
        assert all(STARTS[race.id, each].zone in ZONES for each in race.classes)
        assert catalog.GROUND_MOUNTS[race.id].slow


def test_a_specs_index_is_its_place():
    for each in CLASSES.values():
        assert [spec.index for spec in each.specs] == list(range(len(each.specs)))


def test_every_zone_has_somewhere_to_stand_on_its_own_map():
    for zone in ZONES.values():
        assert {point.map for point in zone.points} == {zone.map}, zone.name


def test_a_region_is_where_the_zone_lies_not_its_map():
    assert ZONES[3430].map == ZONES[3483].map
    assert (ZONES[3430].region, ZONES[3483].region) == ("eastern_kingdoms", "outland")


def test_the_catalog_loads_without_pydantic():
    code = "import sys, reconciler.model.catalog; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_no_edit_is_the_built_in_catalog():
    assert realm_of("").catalog() == ZONES


def test_an_edit_changes_only_what_it_writes():
    realm = realm_of("zones: {westfall: {weight: 3, faction: contested}}")
    assert realm.catalog() == {**ZONES, 40: replace(ZONES[40], weight=3, faction=None)}
    assert realm.to_json() == '{"version":1,"zones":{"40":{"faction":"both","weight":3.0}}}'


def test_sub_areas_inherit_what_they_do_not_write():
    zones = realm_of(
        """
zones:
  Eversong Woods: {faction: both, min_level: 4}
  Duskwood: {faction: alliance, min_level: 18, min_bots: 9}
  42: {name: Darkshire, parent: Duskwood, points: [{x: 1, y: 2, z: 3}]}
  94: {name: Raven Hill, parent: 10, min_level: 25, points: [{x: 1, y: 2, z: 3}]}
"""
    ).catalog()
    assert (zones[3431].faction, zones[3431].min_level) == (None, 4)
    assert (zones[42].faction, zones[42].min_level) == (Faction.ALLIANCE, 18)
    assert (zones[42].parent, zones[42].min_bots, zones[42].points[0].z) == (10, 0, 3)
    assert zones[94].min_level == 25


def test_bands_are_playerbots_zone_brackets():
    # From playerbots.conf.dist: Blasted Lands, Terokkar, Stranglethorn, the Storm Peaks.
    brackets = {4: (52, 57), 3519: (62, 73), 33: (32, 47), 67: (77, 80)}
    assert {zone: ZONES[zone].levels for zone in brackets} == brackets
    assert {ZONES[race.home_zone].levels for race in RACES.values()} == {(1, 12)}


def test_the_creatures_at_a_point_fit_its_zones_band():
    for zone in ZONES.values():
        for point in zone.points:
            assert not point.level or zone.levels.low - 5 <= point.level <= zone.levels.high + 1


def test_a_sub_area_is_closed_with_its_zone():
    assert realm_of("zones: {Eversong Woods: {max_level: 20}}").catalog()[3431].max_level == 20
