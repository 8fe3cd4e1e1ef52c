"""`release` drops our records, and nothing of the game's."""

import pytest

from tests.support.operators_folder import everything_in

REALM = """\
pools: {alliance: {persistent: 2}, horde: {persistent: 1}}
identities: {Brannoc: {race: dwarf, class: warrior}}
"""


@pytest.fixture(autouse=True)
def applied(rig, operator):
    operator.declare(REALM)
    rig.apply(REALM)
    rig.stop_engine()


def change_brannoc(rig, statement):
    rig.world.logout("Brannoc")
    rig.run(2)
    with rig.databases.engines["characters"].begin() as db:
        db.exec_driver_sql(f"{statement} WHERE name = 'Brannoc'")


def test_a_pool_goes_back_intact_and_is_never_touched_again(rig, operator):
    names = {name for name, bot in rig.bots.items() if bot.pool == "alliance/persistent"}
    game = everything_in(rig.databases, but="realmctl_")
    ran = operator.run("release", "--pool", "alliance/persistent", "--yes")
    assert "left in the world" in ran.out and "keeps its target of 2" in ran.out
    assert "2 create" in ran.out and everything_in(rig.databases, but="realmctl_") == game
    assert len(rig.bots) == 2 and {x.name for x in rig.journal(kinds=["release"])} == names
    assert len(everything_in(rig.databases)["realmctl_profiles"]) == 2

    rig.apply(REALM)
    assert {"alliance/persistent#3", "alliance/persistent#4"} < {b.key for b in rig.bots.values()}
    rig.apply("loader: {interval_ms: 20, initial_delay_s: 0, surplus: drain}")
    assert rig.online == names


def test_a_kind_names_the_pools_of_both_factions(rig, operator):
    operator.run("release", "--pool", "Persistent", "--yes")
    assert list(rig.bots) == ["Brannoc"]


@pytest.mark.parametrize("name", ["brannoc", "Renamed"])
def test_a_renamed_bot_goes_by_either_name(rig, operator, name):
    change_brannoc(rig, "UPDATE characters SET name = 'Renamed'")
    assert "release Brannoc" in operator.run("adopt", "Renamed", "--identity", "--yes").err
    assert "makes a new character" in operator.run("release", name, "--yes").out
    assert "Brannoc" not in rig.bots
    assert operator.run("adopt", "Renamed", "--identity", "--yes").status == 0


def test_the_record_of_one_that_is_gone_is_dropped(rig, operator):
    change_brannoc(rig, "DELETE FROM characters")
    assert operator.run("release", "Brannoc", "--yes").status == 0 and "Brannoc" not in rig.bots


@pytest.mark.parametrize("arguments", ["Brannoc", "Brannoc Nobody --yes", "--yes"])
def test_nothing_goes_unconfirmed_or_with_a_mistake(rig, operator, arguments):
    assert operator.run("release", *arguments.split(), answers="n\n").status == 2
    assert len(rig.bots) == 4


def test_an_operation_that_a_crash_left_open_stops_it(rig, operator):
    rig.declare(REALM.replace("warrior", "warrior, state: offline"))
    rig.until(lambda: "Brannoc" in rig.engine._control.session.busy)
    rig.kill_engine()
    ran = operator.run("release", "Brannoc", "--yes")
    assert ran.status == 2 and "is not known yet" in ran.err and "Brannoc" in rig.bots
