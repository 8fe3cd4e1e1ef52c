"""Windows with dates and events, eras and phases, as they are written and checked."""

from datetime import date, datetime

import pytest

from reconciler.model.realm import Realm
from reconciler.model.realm.windows import Moment, When, distinct_moments
from tests.support.realm_files import from_files, problems_of, realm_of

NIGHT = {"from": "22:00", "to": "02:00"}
WINDOWS = {
    "a span includes its last day": ({"dates": "12-24..12-26"}, "2031-12-26T23:59", True),
    "and no more": ({"dates": "12-24..12-26"}, "2031-12-27T00:00", False),
    "a span passes New Year": ({"dates": "12-30..01-02"}, "2028-01-02T12:00", True),
    "but not the summer": ({"dates": "12-30..01-02"}, "2028-07-01T12:00", False),
    "a year is that year only": ({"dates": "2027-01-01"}, "2028-01-01T12:00", False),
    "a leap day": ({"dates": "02-29"}, "2028-02-29T12:00", True),
    "a night belongs to its eve": ({"dates": "12-31", **NIGHT}, "2028-01-01T01:00", True),
    "not to its morning": ({"dates": "12-31", **NIGHT}, "2027-12-31T01:00", False),
    "days and dates must both hold": ({"dates": "01-15", "days": "sat"}, "2027-01-15T12:00", False),
    "days alone are whole days": ({"days": "fri"}, "2027-01-15T00:00", True),
    "a name has several ids": ({"event": "darkmoon faire"}, "2027-01-15T12:00", True),
    "an id": ({"event": "4"}, "2027-01-15T12:00", True),
    "another event": ({"event": "Brewfest"}, "2027-01-15T12:00", False),
    "an event outside its hours": ({"event": "4", **NIGHT}, "2027-01-15T12:00", False),
}


@pytest.mark.parametrize("written,at,is_open", WINDOWS.values(), ids=list(WINDOWS))
def test_a_window_is_open_while_all_that_it_says_holds(written, at, is_open):
    moment = Moment.of(datetime.fromisoformat(at), {4})
    assert When.model_validate(written).is_open(moment) is is_open


def test_distinct_moments_reach_each_window_however_far_off():
    written = [{"dates": "2033-05-01..2033-05-09", "days": "sun"}, {"event": "12", **NIGHT}]
    windows = [When.model_validate(each) for each in written]
    moments = distinct_moments(windows, date(2027, 1, 15))
    assert len({tuple(window.is_open(each) for window in windows) for each in moments}) == 4


def pool(text):
    return f"loader: {{surplus: drain}}\npools:\n  horde:\n    persistent: {text}\nversion: 1\n"


def test_what_is_stored_reads_back_and_an_old_file_is_stored_as_before():
    windows = "{dates: [12-24..12-26, 2027-1-1], target: 1}, {event: hallows end, target: 2}, "
    windows += "{days: [mon, tue, wed, thu, fri, sat, sun], target: 3}"
    text = "realm: {era: Vanilla, phases: [{from: 2027-03-25, era: tbc}]}\n"
    text += "zones: {Orgrimmar: {schedule: [{days: sat, min_bots: 4}]}}\n"
    realm = from_files(text + pool(f"{{follow_humans: {{}}, schedule: [{windows}]}}")).realm
    assert (
        Realm.from_json(realm.to_json()) == realm and realm.pools["horde/persistent"].follow_humans
    )
    old = from_files(pool('{schedule: [{from: "00:00", to: "24:00", target: 3}]}')).realm
    assert '{"schedule":[{"from":"00:00","to":"24:00","target":3}]}' in old.to_json()


ERRORS = {
    "{dates: 02-30, target: 1}": ("'02-30' is not a date", "month-day"),
    "{dates: 2027-02-29, target: 1}": ("is not a date", "month-day"),
    "{dates: 2027-01-02..01-05, target: 1}": ("only one end", "give both"),
    "{dates: 2027-01-05..2027-01-02, target: 1}": ("ends before it starts", "earlier date first"),
    "{event: Halloween, target: 1}": ("unknown game event", "Hallow's End"),
    "{event: 70000, target: 1}": ("no game event has the id", "65535"),
    '{from: "18:00", target: 1}': ("to is missing", "add `to:`"),
    "{target: 1}": ("doesn't say when", "dates or event"),
}


@pytest.mark.parametrize("window", ERRORS)
def test_a_bad_window_has_its_line_and_a_hint(window):
    (problem,) = problems_of(pool(f"{{schedule: [{window}]}}"))
    assert "a.yaml:4:" in problem and all(part in problem for part in ERRORS[window])


@pytest.mark.parametrize(
    "text,words",
    [
        ("realm: {era: cata}\nversion: 1", "classic, tbc, wotlk"),
        ("realm: {phases: [{from: 03-25, era: tbc}]}\nversion: 1", "year-month-day"),
        ("realm: {phases: [&a {from: 2027-03-25, era: tbc}, *a]}\nversion: 1", "two phases"),
        (pool("{follow_humans: {share: 50}}"), "at most 1"),
        ("realm: {era: classic}\n" + pool("{target: 1, races: [blood elf]}"), "classic has no bot"),
    ],
)
def test_a_bad_era_or_following_is_an_error(text, words):
    (problem,) = problems_of(text)
    assert "a.yaml:" in problem and words in problem


CLASSIC, LAUNCH = "realm: {era: classic%s}\n", ", phases: [{from: 2027-03-25, era: wotlk}]"
TOO_EARLY = {
    "pools: {horde: {persistent: {target: 1, races: [orc, blood elf]}}}": "the race blood elf",
    "pools: {horde: {persistent: {target: 1, levels: [1-60, 61-70]}}}": "levels 61-70",
    "identities: {Ulla: {race: orc, class: dk}}": "classic has no death knight",
    "identities: {Ulla: {race: orc, class: rogue, level: 60, zone: Nagrand}}": "has no Nagrand",
    "zones: {Dalaran: {min_bots: 5}}": "stays closed",
}


def warnings_of(text):
    return [str(each) for each in from_files(f"{text}\nversion: 1").warnings]


@pytest.mark.parametrize("text", TOO_EARLY)
def test_what_is_of_a_later_era_is_a_warning_unless_a_phase_reaches_it(text):
    (warning,) = warnings_of(CLASSIC % "" + text)
    assert "a.yaml:2:" in warning and TOO_EARLY[text] in warning and "phases" in warning
    assert warnings_of(CLASSIC % LAUNCH + text) == []


@pytest.mark.parametrize(
    "text,era",
    [
        ("realm: {max_level: 60}", "classic"),
        ("realm: {max_level: 65}", "tbc"),
        ("loader: {max_level: 70}", "tbc"),
        ("loader: {max_level: 30}", None),
        ("realm: {max_level: 60, era: wotlk}", None),
        ("realm: {max_level: 40, era: classic}", None),
    ],
)
def test_an_old_level_cap_without_an_era_points_to_it(text, era):
    assert [f"`era: {era}`" in each for each in warnings_of(text)] == [True] * bool(era)


def test_phases_may_be_written_in_any_order():
    phases = "[{from: 2029-01-01, era: wotlk}, {from: 2028-01-01, era: tbc}]"
    info = realm_of(f"realm: {{era: classic, phases: {phases}}}").realm
    assert [info.era_on(date(year, 1, 1)) for year in (2027, 2028, 2030)] == info.eras
