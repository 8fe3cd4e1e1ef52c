import json
from collections import Counter

import pytest

from reconciler.model.catalog import ZONES
from reconciler.plan.generate.builds import build_for, conduct_for
from tests.support.characters import crowd, dwarf

SMITHING, MINING, RIDING = 164, 186, 762
RAM, SWIFT_RAM, GRYPHON, SWIFT_GRYPHON, WORG_PUP = 6899, 23238, 32235, 32242, 15999
SMITH = dwarf(
    professions=["blacksmithing", "mining"],
    mounts={"ground": {RAM: 1, SWIFT_RAM: 1}, "flying": {GRYPHON: 1, SWIFT_GRYPHON: 1}},
    companions={WORG_PUP: 1},
    keep_items=[19019],
    gear={"quality": "rare"},
    recruitable_by="guild",
)


def conduct(profile=SMITH, intent="wander", level=80, map_id=0, seed=1, **options):
    return conduct_for(profile, intent, level=level, map_id=map_id, seed=seed, **options)


def test_a_build_at_the_top_level():
    assert build_for(SMITH, level=80, fixed_level=True) == {
        "class": 1,
        "level": 80,
        "fixed_level": True,
        "spec": 2,
        "tab": 2,
        "quality": 3,
        "skills": [[SMITHING, 6, 450, 450], [MINING, 6, 450, 450], [RIDING, 4, 300, 300]],
        "spells": [
            *(2018, 3100, 3538, 9785, 29844, 51300),
            *(2575, 2576, 3564, 10248, 29354, 50310),
            *(33388, 33391, 34090, 34091, 54197),
            *(RAM, SWIFT_RAM, GRYPHON, SWIFT_GRYPHON, WORG_PUP),
        ],
        "keep_items": [2901, 5956, 19019],
    }


@pytest.mark.parametrize(
    "level,steps",
    [
        (1, {MINING: 1}),
        (5, {SMITHING: 1, MINING: 1}),
        (19, {SMITHING: 2, MINING: 2}),
        (20, {SMITHING: 3, MINING: 3, RIDING: 1}),
        (60, {SMITHING: 5, MINING: 6, RIDING: 3}),
    ],
)
def test_skills_are_trained_when_the_level_allows(level, steps):
    skills = build_for(SMITH, level=level, fixed_level=False)["skills"]
    assert {skill: step for skill, step, _, _ in skills} == steps


MOUNTS = {
    "too young to ride": (19, 0, None, None),
    "slow from 20": (20, 0, None, RAM),
    "fast from 40": (40, 0, None, SWIFT_RAM),
    "no flight in the old world": (80, 1, None, SWIFT_RAM),
    "too young to fly": (59, 530, None, SWIFT_RAM),
    "flight in Outland from 60": (60, 530, 3483, GRYPHON),
    "no flight on Azuremyst": (80, 530, 3524, SWIFT_RAM),
    "Northrend is too cold at 76": (76, 571, None, SWIFT_RAM),
    "flight in Northrend from 77": (77, 571, None, SWIFT_GRYPHON),
    "no flight in Dalaran": (80, 571, 4395, SWIFT_RAM),
}


@pytest.mark.parametrize("level,map_id,zone,mount", MOUNTS.values(), ids=list(MOUNTS))
def test_the_mount_is_the_best_that_the_game_allows(level, map_id, zone, mount):
    assert conduct(level=level, map_id=map_id, zone=ZONES.get(zone)).get("mount") == mount


def test_towns_are_ridden_through_and_inns_entered_on_foot():
    assert conduct(intent="town", map_id=571)["mount"] == SWIFT_RAM
    assert "mount" not in conduct(intent="tavern") | conduct(intent="rest")


def test_a_bot_uses_only_spells_that_its_build_teaches():
    for profile in crowd(300):
        build = json.loads(json.dumps(build_for(profile, level=profile.level, fixed_level=True)))
        for map_id in (0, 530, 571):
            used = conduct(profile, level=profile.level, map_id=map_id, seed=profile.seed)
            assert ("mount" in used) == (profile.level >= 20)
            assert {used[key] for key in ("mount", "companion") if key in used} <= {
                *build["spells"]
            }


def test_mounts_and_companions_follow_their_weights():
    profile = dwarf(mounts={"ground": {1: 3, 2: 1, 3: 0}}, companions={4: 1, 5: 3})
    walks = [conduct(profile, seed=seed) for seed in range(1000)]
    used = Counter(walk[key] for walk in walks for key in ("mount", "companion"))
    assert used == pytest.approx({1: 750, 2: 250, 4: 250, 5: 750}, abs=50)


def test_low_aggression_starts_no_fights():
    assert conduct(dwarf(personality={"aggression": 0.1}))["aggressive"] is False
    assert conduct(dwarf(personality={"aggression": 0.5}))["aggressive"] is True


def test_a_paused_bot_does_nothing():
    want = {"intent": "paused", "aggressive": False, "recruitable_by": "guild"}
    assert conduct(intent="paused") == want
