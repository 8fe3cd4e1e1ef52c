import pytest

from reconciler.model.catalog import RACES
from reconciler.plan.generate.looks import looks
from tests.support.characters import dwarf_blueprint


def sample(race, gender):
    return [looks(dwarf_blueprint(seed=s)._replace(race=race, gender=gender)) for s in range(200)]


@pytest.mark.parametrize("race", RACES)
@pytest.mark.parametrize("gender", [0, 1])
def test_a_crowd_looks_varied(race, gender):
    assert len(set(sample(race, gender))) > 180


def test_ranges_follow_race_and_gender():
    assert {each.hair_color for each in sample(6, 0)} == {0, 1, 2}
    assert {each.facial_style for each in sample(7, 1)} == {0, 1, 2}
    assert {each.facial_style for each in sample(7, 0)} == set(range(8))


def test_looks_outlast_a_new_name_and_level():
    blueprint = dwarf_blueprint()
    assert looks(blueprint._replace(name="Other", level=80)) == looks(blueprint)
