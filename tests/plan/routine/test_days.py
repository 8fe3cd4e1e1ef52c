from collections import Counter
from dataclasses import replace

import pytest

from reconciler.model.catalog import RACES, ZONES, Faction, Levels
from reconciler.model.day import STAY, Day, Intent, Slot, blocks, decode_slots, encode_slots
from reconciler.plan.generate.destinations import catalog_basis
from reconciler.plan.generate.places import may_visit
from reconciler.plan.routine.days import plan_day
from reconciler.render.day import day_json, day_text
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

DATE = "2026-10-25"
CROWD = list(crowd(600))
ADVENTURE = {Intent.QUEST, Intent.GRIND}
SIMPLE_DAY = Day(DATE, "", (Slot(Intent.REST, 1),) * 7 + (Slot(Intent.QUEST, 38),) * 17)


def day(profile, catalog=ZONES, date=DATE, **options):
    return plan_day(profile, date, catalog, level=profile.level, **options)


def year(profile, catalog=ZONES):
    return [slot for n in range(365) for slot in day(profile, catalog, date=str(n))]


def zones_of(slots, intents=ADVENTURE):
    return Counter(slot.zone for slot in slots if slot.intent in intents)


def test_every_hour_is_somewhere_that_suits_the_bot():
    for profile in CROWD:
        slots = day(profile)
        assert len(slots) == 24
        assert decode_slots(encode_slots(slots)) == slots
        for intent, zone_id in slots:
            zone = ZONES[zone_id]
            assert may_visit(zone, profile.faction, profile.level)
            if intent in ADVENTURE:
                assert zone.levels.low - 5 <= profile.level <= zone.levels.high + 5


def test_a_day_repeats_for_its_date_alone():
    assert day(dwarf()) == day(dwarf(), dict(reversed(ZONES.items())))
    assert day(dwarf()) != day(dwarf(), date="2026-10-26")


def test_the_realm_is_awake_at_every_hour():
    for hour in zip(*map(day, CROWD), strict=True):
        assert 0.15 < sum(slot.intent is Intent.REST for slot in hour) / len(CROWD) < 0.35


def test_hours_follow_the_written_activities():
    hours = Counter(slot.intent for slot in year(dwarf(activities={"grind": 3, "tavern": 1})))
    assert hours.keys() == {Intent.GRIND, Intent.TAVERN}
    assert hours[Intent.GRIND] / hours.total() == pytest.approx(0.75, abs=0.04)
    assert {slot.intent for slot in year(dwarf(activities={"rest": 0.1}))} == {Intent.REST}


@pytest.mark.parametrize("level,home", [(20, DUN_MOROGH), (70, LOCH_MODAN)])
def test_town_hours_favour_the_capital_and_an_outgrown_home(level, home):
    visits = zones_of(year(dwarf(level=level, home_zone=home)), {Intent.TOWN})
    assert {zone for zone, _ in visits.most_common(2)} == {IRONFORGE, home}


def test_veterans_are_seldom_in_a_starting_zone():
    starting = {race.home_zone for race in RACES.values()}
    hours = [slot.zone in starting for bot in CROWD if bot.level >= 70 for slot in day(bot)]
    assert sum(hours) / len(hours) < 0.02


def test_max_level_closes_a_zone_to_higher_bots_even_at_home():
    catalog = edited(DUN_MOROGH, max_level=20)
    assert DUN_MOROGH in zones_of(year(dwarf(level=20), catalog), set(Intent))
    assert DUN_MOROGH not in zones_of(year(dwarf(level=21), catalog), set(Intent))
    assert {slot.zone for slot in day(dwarf(), closed_world() | {1: catalog[1]})} == {STAY}


def test_a_band_that_the_file_writes_is_believed():
    catalog = edited(DUSKWOOD, levels=Levels(70, 80), weight=50)
    assert DUSKWOOD in zones_of(year(dwarf(level=75), catalog))


def test_adventures_stay_in_the_written_regions():
    visits = zones_of(year(dwarf(regions={"kalimdor": 1})))
    assert {ZONES[zone].region for zone in visits} == {"kalimdor"}


def test_weight_draws_bots_and_curiosity_flattens_it():
    def share(curiosity, **edit):
        traits = {"adventurousness": curiosity, "wanderlust": curiosity}
        profile = dwarf(personality=traits, favourite_zone="Wetlands")
        visits = zones_of(year(profile, edited(DUSKWOOD, **edit)))
        return visits[DUSKWOOD] / visits.total()

    assert share(0, weight=30) > 1.5 * share(1, weight=30) > 3 * share(1)
    assert 0 < share(0, levels=None) < share(0) / 5
    assert share(1, weight=0) == 0


EDITS = {
    "disabled": {"enabled": False},
    "heavier": {"weight": 9},
    "lighter": {"weight": 0.1},
    "given to the horde": {"faction": Faction.HORDE},
    "closed to the young": {"min_level": 30},
    "closed to the old": {"max_level": 22},
}


@pytest.mark.parametrize("zone", [DUSKWOOD, IRONFORGE, DUN_MOROGH])
@pytest.mark.parametrize("edit", EDITS.values(), ids=list(EDITS))
def test_a_zone_edit_changes_only_slots_that_leave_or_enter_it(zone, edit):
    catalog = edited(zone, **edit)
    pairs = [pair for bot in CROWD for pair in zip(day(bot), day(bot, catalog), strict=True)]
    changed = [(old.zone, new.zone) for old, new in pairs if old != new]
    assert changed
    assert all(zone in move for move in changed)


def test_avoiding_a_zone_moves_only_its_slots():
    for profile in CROWD:
        before = day(profile)
        failed = before[12].zone
        for old, new in zip(before, day(profile, avoid={failed}), strict=True):
            assert new.zone not in (failed, STAY)
            assert new == old or old.zone == failed


def test_a_pinned_bot_stays_put_and_takes_no_flights():
    slots = year(dwarf(zone="Loch Modan"), edited(LOCH_MODAN, enabled=False))
    assert {slot.zone for slot in slots} == {LOCH_MODAN}
    assert {slot.intent for slot in slots} == set(Intent) - {Intent.QUEST, Intent.DUNGEON}


def test_nobody_grinds_in_a_capital():
    assert not zones_of(year(dwarf(zone="Ironforge")))
    assert not zones_of(year(dwarf(), closed_world() | {IRONFORGE: ZONES[IRONFORGE]}))


@pytest.mark.parametrize("zone", [ORGRIMMAR, 99_999])
def test_a_pin_in_an_enemy_capital_or_a_vanished_area_moves_nobody(zone):
    assert {slot.zone for slot in day(replace(dwarf(), zone=zone))} == {STAY}


def test_a_bot_with_nowhere_to_go_stays_where_it_is():
    assert [slot.zone for slot in day(dwarf(), closed_world())] == [STAY] * 24


def test_outgrown_zones_are_the_last_resort():
    catalog = closed_world() | {LOCH_MODAN: ZONES[LOCH_MODAN]}
    assert {slot.zone for slot in day(dwarf(level=80), catalog)} == {LOCH_MODAN}


def test_a_catalog_changed_in_place_is_noticed():
    catalog = dict(ZONES)
    zone = day(dwarf(), catalog)[0].zone
    catalog[zone] = replace(catalog[zone], enabled=False)
    assert zone not in {slot.zone for slot in day(dwarf(), catalog)}


def test_the_basis_follows_what_days_depend_on():
    edits = [{}, *EDITS.values(), {"levels": Levels(1, 2)}, {"points": ()}]
    assert len({catalog_basis(edited(DUSKWOOD, **edit)) for edit in edits}) == len(edits)
    assert catalog_basis(edited(DUSKWOOD, min_bots=30, weight=1)) == catalog_basis(ZONES)


@pytest.mark.parametrize(
    "text",
    ["", "23:rest:1", "25:rest:1", "24:nap:1", "24:rest", "24:rest:-1", f"{10**12}:rest:1"],
)
def test_an_incomplete_or_unreadable_plan_decodes_to_none(text):
    assert decode_slots(text) is None


def test_days_share_their_slots():
    slots = day(dwarf())
    assert decode_slots(encode_slots(slots))[0] is slots[0]


def test_equal_neighbours_are_shown_as_one_block():
    assert blocks(SIMPLE_DAY) == [(0, 7, "rest", 1), (7, 24, "quest", 38)]
    assert day_text("Brannoc", SIMPLE_DAY, ZONES, 7).splitlines() == [
        "Brannoc on 2026-10-25",
        "  00:00-07:00  rest    Dun Morogh",
        "  07:00-24:00  quest   Loch Modan  (now)",
    ]


def test_json_has_a_slot_for_each_hour():
    slots = day_json(SIMPLE_DAY, ZONES)["slots"]
    assert [slot["hour"] for slot in slots] == list(range(24))
    assert slots[7] == {"hour": 7, "intent": "quest", "zone": "Loch Modan", "zone_id": 38}
