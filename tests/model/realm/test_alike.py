"""Identities that are written alike share one object, and nothing else."""

import pytest

from reconciler.model.realm import Realm
from tests.support.realm_files import problems_of, realm_of


def twins(fields, more=""):
    return f"identities:\n  Ulla: {{{fields}}}\n  Vesh: {{{fields}}}\n{more}"


def test_they_are_one_object_in_a_file_and_in_the_store():
    realm = realm_of(twins("race: human, class: mage", "  Gorm: {race: human, class: rogue}"))
    for each in (realm, Realm.from_json(realm.to_json())):
        gorm, ulla, vesh = each.identities.values()
        assert ulla is vesh and gorm != ulla


def test_a_team_changes_only_its_own_member():
    realm = realm_of(twins("race: human, class: mage", "teams: {a: {members: [Ulla], level: 60}}"))
    assert (realm.identity("Ulla").level, realm.identity("Vesh").level) == (60, None)


@pytest.mark.parametrize("fields", ["race: hobbit, class: mage", "race: human, class: druid"])
def test_each_has_its_own_error(fields):
    problems = problems_of(twins(fields, "version: 1"))
    assert [problem.split(":")[1] for problem in problems] == ["2", "3"]
