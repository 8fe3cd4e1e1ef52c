"""A wrong realm is refused with the place, the cause and the fix of each error."""

import json
import random

import pytest

from reconciler.model.problems import InvalidRealm
from reconciler.model.realm import Realm
from reconciler.shipped import shipped
from reconciler.source import load
from tests.support.realm_files import from_files, problems_of


def ana(fields):
    return f"identities: {{Ana: {{{fields}}}}}"


def orc(fields):
    return ana(f"race: orc, class: warrior, {fields}")


def pool(fields):
    return f"pools: {{alliance: {{temporary: {{{fields}}}}}}}"


# The text, with ^ before what the error must point at, and what it must say.
ERRORS = {
    "unknown section": ("^pool: {}", "did you mean 'pools'?"),
    "unknown empty key": ("loader: {^enabeld: }", "did you mean 'enabled'?"),
    "unknown key in a list": (
        pool("schedule: [{from: '1:00', to: '2:00', target: 1, ^dais: }]"),
        "'days'",
    ),
    "indented section": ("loader: {^zones: }", "indentation"),
    "no space after the colon": ("loader: {^max_level:5}", "space after the colon"),
    "target too high": ("pools: {Horde: {temporary: ^5001}}", "at most 5000"),
    "target below zero": (pool("target: ^-1"), "at least 0"),
    "true is no number": (pool("target: ^true"), "whole number"),
    "pace too fast": ("loader: {interval_ms: ^9}", "at least 10"),
    "not a number": ("rotation: {percent: ^nan}", "a number"),
    "a list for a mapping": ("identities: ^[Ana]", "a mapping"),
    "time zone": ("realm: {timezone: ^Berlin}", "'Europe/Berlin'"),
    "race": (ana("race: ^dwraf, class: warrior"), "did you mean 'dwarf'?"),
    "dashes make no id": (ana("race: ^1-1, class: warrior"), "unknown race"),
    "no class": ("identities: {^Ana: {race: orc}}", "class is missing"),
    "class hides no spec": (ana("race: orc, class: ^worrier, spec: arms"), "'warrior'"),
    "race and class": (ana("race: orc, class: ^paladin"), "no orc paladin"),
    "spec": (orc("spec: ^holy"), "arms, fury, protection"),
    "spec index": (orc("spec: ^3"), "unknown warrior spec"),
    "spec without class": ("recipes: {a: {spec: ^arms}}", "needs a class"),
    "young death knight": (ana("race: orc, class: dk, level: ^54"), "level 55"),
    "past the cap": (orc("level: ^61") + "\nrealm: {max_level: 60}", "realm.max_level"),
    "name": ("identities: {^Bot1: {race: orc, class: warrior}}", "'1'"),
    "protected name": ("protected: [Ana, ^X]", "2 to 12"),
    "protected and deleted": (orc("state: ^deleted") + "\nprotected: [ana]", "can't be deleted"),
    "three primaries": (orc("professions: ^[mining, skinning, alchemy]"), "allows 2"),
    "two lines for a guild": (orc('guild: ^"a\\nb"'), "one line"),
    "trait": (orc("personality: {aggression: ^1.5}"), "at most 1"),
    "recipe": (orc("recipe: ^reglar") + "\nrecipes: {regular: }", "did you mean 'regular'?"),
    "enemy capital": (orc("zone: ^Ironforge"), "belongs to the alliance"),
    "favourite capital": (orc("favourite_zone: ^Orgrimmar"), "is a capital"),
    "unknown area": (orc("home_zone: ^9999"), "not in the catalog"),
    "own relationship": (orc("relationships: {^ana: }"), "another character"),
    "name twice": ("recipes: {a: , ^A: }", "defined twice, first at a.yaml:1:11"),
    "faction twice": ("pools: {horde: , ^Horde: }", "defined twice"),
    "zone twice": ("zones: {Westfall: {weight: 1}, ^40: {weight: 2}}", "defined twice"),
    "zone": ("zones: {^Stranglethorn: {weight: 1}}", "'Stranglethorn Vale'"),
    "new area": ("zones: {^9999: {weight: 1}}", "name, parent and points"),
    "capital changes sides": ("zones: {Orgrimmar: {faction: ^alliance}}", "guards"),
    "zone limits": ("zones: {Westfall: {min_level: 20, max_level: ^19}}", "below its min_level"),
    "built-in minimum": ("zones: {Nagrand: {max_level: ^50}}", "min_level, 58"),
    "band": ("zones: {Westfall: {levels: ^20-10}}", "low-high"),
    "level limits": ("loader: {min_level: ^30, max_level: 20}", "above loader.max_level"),
    "other faction's race": (
        pool("races: {^Blood Elf: 1, human: 1}"),
        "not a race of the alliance",
    ),
    "healing rogues": (pool("classes: [rogue], roles: {^healer: 1, damage: 1}"), "role healer"),
    "low death knights": (pool("levels: {1-54: 1}, classes: {^dk: 1}"), "starts at level 55"),
    "a band with no class": (pool("levels: {^10: 1, 60: 1}, classes: [dk]"), "levels 10-10"),
    "a race with no class": (pool("races: {^gnome: 1, draenei: 1}, roles: [healer]"), "race gnome"),
    "levels past the loader": (pool("levels: {^70-80: 1}") + "\nloader: {max_level: 60}", "1-60"),
    "all weights zero": (pool("roles: ^{tank: 0, healer: 0}"), "every weight is zero"),
    "a bad weight alone": (pool("classes: {rogue: 1, priest: ^x}, roles: [healer]"), "a number"),
    "pool recipe": (pool("recipes: {^nope: 1}"), "declare it under `recipes`"),
    "other faction's recipe": (pool("recipes: {^a: 1}") + "\nrecipes: {a: {race: orc}}", "'a'"),
    "a recipe outside the bands": (
        pool("recipes: {a: 1, ^b: 1}, levels: [1-9]") + "\nrecipes: {a: , b: {level: 10}}",
        "the recipe 'b'",
    ),
    "time": (pool("schedule: [{from: ^6pm, to: '2:00', target: 1}]"), "24 hours"),
    "hook": ("hooks: [^{player: logn}]", "did you mean 'login'?"),
    "hook that never fires": ("hooks: [^{server: 1}]", "unknown server event"),
    "hook that needs an entry": ("hooks: [^{item: 2}]", "unknown hook family"),
}


@pytest.mark.parametrize("text,says", ERRORS.values(), ids=list(ERRORS))
def test_one_mistake_is_one_error_at_its_place(text, says):
    (problem,) = problems_of(text.replace("^", "") + "\nversion: 1")
    assert problem.startswith(f"a.yaml:1:{text.index('^') + 1}: ")
    assert says in problem


def test_an_error_prints_its_hint_below():
    assert problems_of("version: 2") == [
        "a.yaml:1:10: unknown version '2'\n"
        "  hint: this realmctl reads `version: 1`; a later one needs an upgrade"
    ]


def test_wrong_values_do_not_hide_broken_rules():
    problems = problems_of(
        """identities:
  Ana:
    race: orc
    class: paladin
    gender: none
  ana: {race: orc, class: warrior}
pools:
  alliance: {temporary: {target: many, races: [orc]}}
"""
    )
    assert [problem.split(":")[1] for problem in problems] == ["1", "4", "5", "6", "8", "8"]
    assert "version is missing" in problems[0]


WINDOW = "schedule: [{from: '1:00', to: '2:00', target: %d}]"
WARNINGS = {
    "lower window": (pool(f"target: 9, {WINDOW % 1}"), "surplus: drain"),
    "window that closes": (pool(f"target: 9, {WINDOW % 20}"), "surplus: drain"),
    "when_empty": (pool("target: 9, when_empty: {target: 1}"), "surplus: drain"),
    "drained": (pool(f"target: 9, {WINDOW % 1}") + "\nloader: {surplus: drain}", None),
    "not lower": (pool("target: 9, when_empty: {target: 9}"), None),
    "disabled zone": (orc("zone: Wintergrasp"), "is disabled"),
    "pinned above max_level": (
        orc("level: 21, zone: Durotar") + "\nzones: {Durotar: {max_level: 20}}",
        "closed above level 20",
    ),
}


@pytest.mark.parametrize("text,says", WARNINGS.values(), ids=list(WARNINGS))
def test_what_would_have_no_effect_is_a_warning(text, says):
    warnings = from_files(f"{text}\nversion: 1").warnings
    assert [says in str(warning) for warning in warnings] == ([True] if says else [])


def holders(value):
    if isinstance(value, dict | list):
        yield value
        for each in value.values() if isinstance(value, dict) else value:
            yield from holders(each)


def test_any_damage_gives_problems_or_a_realm_that_reads_back():
    example = load(shipped("realm")).realm.to_json()
    junk = [None, "", "x", "-1", "1", "orc", "[key]", [], {}, [None], [[]], {"a": None}, ["1"]]
    keys = ["[key]", "", "HORDE", "BRANNOC", "race", "spec", "target", "parent", "hooks", "0"]
    dice, refused = random.Random(1), 0
    for _ in range(1500):
        data = json.loads(example)
        for _ in range(dice.randint(1, 4)):
            holder = dice.choice(list(holders(data)))
            value = json.loads(json.dumps(dice.choice(junk)))
            if isinstance(holder, list):
                holder.append(value)
            else:
                holder[dice.choice([*holder, dice.choice(keys)])] = value
        try:
            realm = from_files(json.dumps(data)).realm
        except InvalidRealm as failure:
            assert failure.problems
            refused += 1
        else:
            assert Realm.from_json(realm.to_json()) == realm
    assert 500 < refused < 1480
