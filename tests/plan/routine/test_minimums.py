"""A zone's `min_bots`, by its schedule and by how many bots there are at that hour."""

import pytest

from tests.support.paper_scenes import SWAPPING, Scene, utc
from tests.support.rig import desired_state

HEAD = SWAPPING + "realm: {timezone: UTC}\n"
NIGHT = '{target: 300, schedule: [{from: "02:00", to: "08:00", target: 20}]}'
EVENING = '{target: 20, schedule: [{from: "18:00", to: "23:00", target: 300}]}'
HOLIDAY = "{target: 60, schedule: [{dates: 12-24, target: 120}]}"
SCHEDULED = '{min_bots: 5, schedule: [{from: "18:00", to: "23:00", min_bots: 40}]}'
CASES = {
    "by day": (NIGHT, "{min_bots: 30}", 12, 30, ""),
    "at night": (NIGHT, "{min_bots: 30}", 3, 2, "min_bots 30 shrinks to 2"),
    "written for the evening": (EVENING, "{min_bots: 30}", 3, 2, "20 of 300"),
    "in that evening": (EVENING, "{min_bots: 30}", 19, 30, ""),
    "with nobody playing": (
        "{target: 300, when_empty: {target: 30}}",
        "{min_bots: 30}",
        3,
        3,
        "30 of",
    ),
    "in its window": (HOLIDAY, SCHEDULED, 19, 40, "scheduled: 18:00-23:00"),
    "outside it": (HOLIDAY, SCHEDULED, 12, 5, ""),
}


@pytest.mark.parametrize("pool,city,hour,wanted,words", CASES.values(), ids=list(CASES))
def test_a_minimum_follows_the_hour(pool, city, hour, wanted, words):
    pools = f"pools: {{horde: {{persistent: {pool}}}, alliance: {{persistent: 5}}}}\n"
    scene = Scene()
    scene.now = utc(f"2027-01-16T{hour:02}:00")
    (zone,) = scene.diff(f"{HEAD}{pools}zones: {{Orgrimmar: {city}}}").zones
    assert zone.wanted == wanted and words in zone.reason
    assert ("shrinks" in zone.reason) == (wanted < 5)


def test_a_zone_of_a_later_era_wants_nobody_until_it_opens():
    realm = "realm: {era: classic, phases: [{from: 2027-03-25, era: tbc}]}\n"
    realm += "pools: {horde: {persistent: 50}}\n"
    realm += "zones: {Shattrath: {min_bots: 5, schedule: [{days: fri, min_bots: 9}]}}"
    scene = Scene()
    assert scene.diff(realm).zones == []
    scene.now = utc("2027-03-26T12:00")
    assert [zone.wanted for zone in scene.diff(realm).zones] == [9]


def test_a_zone_s_schedule_shows_in_the_diff_in_words():
    edit = "zones: {Orgrimmar: {schedule: [{event: brewfest, days: [sun, sat], min_bots: 9}]}}"
    (action,) = Scene().plan(desired_state(edit)).actions
    assert action.after == {"schedule": "Brewfest, sat sun: min_bots 9"}
