from collections import Counter
from itertools import islice

import pytest

from reconciler.model.catalog import RACES
from reconciler.model.names import canonical, name_problem
from reconciler.plan.generate.dice import Dice, derive
from reconciler.plan.generate.naming import name_candidates


def christen(characters):
    """Names as the planner takes them, and the most tries that anyone needed."""
    taken, most_tries = set(), 0
    for seed, (race, gender) in enumerate(characters):
        candidates = enumerate(islice(name_candidates(race, gender, seed), 200), 1)
        tries, name = next(pair for pair in candidates if pair[1] not in taken)
        taken.add(name)
        most_tries = max(most_tries, tries)
    return taken, most_tries


@pytest.fixture(scope="module")
def full_realm():
    return christen([(race, gender) for race in RACES for gender in (0, 1)] * 1000)[0]


def test_a_full_realm_has_valid_and_distinct_names(full_realm):
    assert len(full_realm) == 20_000
    assert [name for name in full_realm if name_problem(name) or canonical(name) != name] == []


def test_nobody_is_famous_or_rude(full_realm):
    rude = ("anal", "anus", "ass", "cum", "fag", "nazi", "nig", "rape", "tard", "tit")
    assert [name for name in full_realm if any(word in name.lower() for word in rude)] == []
    assert not full_realm & {"Thorin", "Durin", "Illidan", "Tyrande", "Voljin", "Zuljin", "Maraad"}


@pytest.mark.parametrize("race", RACES)
def test_one_race_has_room_for_5000_of_one_gender(race):
    for gender in (0, 1):
        names, most_tries = christen([(race, gender)] * 5000)
        assert len(names) == 5000
        assert most_tries < 100


def test_dice_match_the_published_splitmix64_sequence():
    dice = Dice(1234567)
    assert [dice.below(2**64) for _ in range(2)] == [6457827717110365317, 3203168211198807973]


def test_a_seed_gives_the_same_name_in_every_release():
    assert derive(7, "alliance/persistent", 0) == 7127251087663582
    assert next(name_candidates(3, 0, 7)) == "Grunrak"


def test_seeds_keep_their_parts_apart():
    assert derive(1, 23) != derive(12, 3)


def test_weighted_dice_follow_the_weights():
    dice = Dice(1)
    rolls = Counter(dice.weighted({"never": 0, "rare": 1, "often": 3}) for _ in range(4000))
    assert rolls["never"] == 0
    assert rolls["often"] == pytest.approx(3000, abs=100)
