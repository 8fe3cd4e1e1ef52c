import hashlib
import json
from dataclasses import replace

import pytest

from reconciler.model.catalog import PROFESSIONS, ZONES, Region
from reconciler.model.errors import RealmctlError
from reconciler.plan.generate.places import may_visit
from reconciler.plan.generate.profiles import load_profile, make_profile, revise_profile
from reconciler.render.profile import profile_json, profile_text
from tests.support.characters import (
    LOCH_MODAN,
    closed_world,
    crowd,
    dwarf,
    dwarf_blueprint,
    recipe,
)

WRITTEN = {
    "personality": {"aggression": 0, "sociability": 0.9},
    "origin": "Thelsamar",
    "vocation": "smith",
    "background": "Ran the {forge} until the troggs came.",
    "home_zone": "Loch Modan",
    "favourite_zone": "Tanaris",
    "activities": {"tavern": 2, "grind": 1},
    "regions": {"kalimdor": 1},
    "professions": ["blacksmithing", "mining", "fishing"],
    "mounts": {"ground": {470: 1}},
    "companions": {"Worg Pup": 1},
    "keep_items": [5956],
    "gear": {"quality": "rare"},
    "recruitable_by": "guild",
    "zone": "Loch Modan",
}


def load(text, level=1, written=None):
    return load_profile(text, level=level, written=written, catalog=ZONES)


def test_every_generated_profile_is_whole_and_survives_storage():
    for profile in crowd(400):
        favourite = ZONES[profile.favourite_zone]
        assert favourite.kind != "capital"
        assert may_visit(
            replace(favourite, levels=favourite.liked_at), profile.faction, profile.level
        )
        assert profile.favourite_region == favourite.region
        assert [PROFESSIONS[skill].primary for skill in set(profile.professions)] == [True, True]
        assert all(0 <= trait <= 1 for trait in profile.personality)
        assert profile.origin in profile.background
        assert load(profile.to_json()) == (profile, False)


def test_life_stories_are_varied():
    assert len({profile.background for profile in crowd(400)}) > 390


def test_written_values_win_and_survive_storage():
    profile, _ = load(dwarf(**WRITTEN).to_json())
    assert profile == replace(
        dwarf(),
        personality=dwarf().personality._replace(aggression=0, sociability=0.9),
        origin="Thelsamar",
        vocation="smith",
        background=WRITTEN["background"],
        home_zone=LOCH_MODAN,
        favourite_zone=440,
        favourite_region=Region.KALIMDOR,
        activities={"tavern": 2, "grind": 1},
        regions={"kalimdor": 1},
        professions=(164, 186, 356),
        ground_mounts={470: 1},
        companions={15999: 1},
        keep_items=(5956,),
        gear_quality=3,
        recruitable_by="guild",
        zone=LOCH_MODAN,
    )


def test_the_blueprint_decides_level_and_race():
    profile = dwarf(race="orc", **{"class": "rogue"})
    assert (profile.race, profile.class_id, profile.level, profile.role) == (3, 1, 30, "tank")


def test_the_favourite_zone_lies_in_a_written_region():
    regions = {dwarf(seed=seed, regions={"kalimdor": 1}).favourite_region for seed in range(30)}
    assert regions == {Region.KALIMDOR}


def test_a_closed_world_leaves_home_as_the_favourite():
    profile = make_profile(dwarf_blueprint(), None, closed_world())
    assert profile.favourite_zone == profile.home_zone


def test_an_edit_changes_only_what_it_writes():
    stored = replace(dwarf(), background="From an earlier generator.")
    after = recipe(personality={"aggression": 1})
    revised = revise_profile(stored, dwarf_blueprint(level=60), None, after, ZONES)
    traits = stored.personality._replace(aggression=1)
    assert revised == replace(stored, level=60, personality=traits)


def test_what_is_no_longer_written_is_generated_again():
    revised = revise_profile(dwarf(**WRITTEN), dwarf_blueprint(), recipe(**WRITTEN), None, ZONES)
    assert revised == dwarf()


def test_version_1_is_upgraded_once_at_the_current_level():
    text = json.dumps({"version": 1, **dwarf_blueprint(level=30)._asdict()})
    profile, upgraded = load(text, level=44, written=recipe(origin="Thelsamar"))
    assert upgraded
    assert profile == dwarf(level=44, origin="Thelsamar")
    assert load(profile.to_json(), level=50) == (profile, False)


def test_a_later_version_asks_for_an_upgrade():
    with pytest.raises(RealmctlError, match=r"(?s)Brannoc has version 3.*upgrade"):
        load('{"version": 3, "name": "Brannoc"}')


@pytest.mark.parametrize("text", ["", "7", "{}", '{"version": 1}', '{"version": 2}'])
def test_a_damaged_profile_says_so(text):
    with pytest.raises(RealmctlError, match="damaged"):
        load(text)


def test_a_profile_is_shown_with_names_for_its_ids():
    profile = dwarf(**WRITTEN)
    lines = [" ".join(line.split()) for line in profile_text(profile, ZONES).splitlines()]
    assert lines[0] == "Brannoc: level 30 male Dwarf Warrior, Protection (tank)"
    assert "Activities tavern (67%), grind (33%)" in lines
    assert "Stays in Loch Modan" in lines
    shown = json.loads(json.dumps(profile_json(profile, ZONES)))
    assert (shown["zone"], shown["zone_id"]) == ("Loch Modan", LOCH_MODAN)
    assert shown["professions"] == ["Blacksmithing", "Mining", "Fishing"]
    assert profile_json(dwarf(), ZONES)["zone"] is None


def test_a_seed_gives_the_profile_that_it_gave_in_the_first_release():
    text = "".join(profile.to_json() for profile in crowd(400))
    assert hashlib.sha256(text.encode()).hexdigest().startswith("dfa557a3bbd188e4")
