"""Nobody else's character is ever touched, and the protected are kept alive."""

import pytest
from sqlalchemy import text

from tests.support.rig import DRAINING

ONE = "pools: {alliance: {persistent: 1}}"


def rows_of(rig, guid):
    tables = ("characters", "character_skills", "character_inventory", "character_homebind")
    return [[dict(row) for row in rig.databases.rows(name, guid=guid)] for name in tables]


def sql(rig, statement):
    with rig.game.characters.writing() as db:
        db.execute(text(statement))


def test_other_characters_rows_are_identical_after_any_run(databases, make_rig):
    rig = make_rig(databases)
    others = [rig.world.add_human("Zaku"), *rig.world.add_random_bots(3)]
    before = [rows_of(rig, guid) for guid in others], rig.databases.rows("account")
    rig.apply(DRAINING + "pools: {alliance: {temporary: 5}}\nprotected: [Zaku]")
    rig.world.stop()
    rig.clock.advance(2 * 86_400)
    rig.world.start()
    rig.apply(DRAINING + "pools: {alliance: {temporary: 3}}\nrotation: {percent: 100}")
    assert rig.journal(kinds=["delete"])
    assert [rows_of(rig, guid) for guid in others] == before[0]
    assert rig.databases.rows("account")[:2] == before[1]


def test_a_guid_of_ours_that_is_now_a_human_s_is_left_alone(databases, make_rig):
    rig = make_rig(databases)
    rig.world.add_human("Zaku")
    rig.apply(ONE)
    (ours,) = rig.bots.values()
    rig.stop_engine()
    rig.world.logout(ours.name)
    rig.world.command(f"character erase {ours.name}")
    rig.world.restart()
    # The worst case: the guid and the name are both taken again.
    assert rig.world.add_human(ours.name) == ours.guid
    before = rows_of(rig, ours.guid)
    plan = rig.diff()
    assert ours.name not in [action.name for action in plan.actions]
    assert ours.name in plan.notes[0]
    rig.apply(ONE)
    assert rows_of(rig, ours.guid) == before
    assert len(rig.online) == 1 and ours.name not in rig.online


@pytest.mark.parametrize("change", ["name = 'Renamed'", "account = 999"])
def test_one_that_changed_hands_between_plan_and_action_is_left_alone(rig, change):
    rig.apply(ONE)
    (ours,) = rig.bots.values()
    rig.declare("loader: {initial_delay_s: 10}\n" + ONE)
    rig.world.restart()
    rig.run(5)
    assert [action.kind for action in rig.plan.actions] == ["login"]
    sql(rig, f"UPDATE characters SET {change}")
    before = rows_of(rig, ours.guid)
    rig.converge()
    assert rows_of(rig, ours.guid) == before
    assert ours.guid not in [player.guid for player in rig.world.players.values()]
    assert "not ours any more" in rig.plan.notes[0]


@pytest.mark.parametrize("state", ["online", "offline", "deleted"])
def test_a_human_who_logs_in_between_plan_and_action_keeps_the_character(rig, state):
    realm = "guards: {max_deletes: 1}\nidentities: {Ulla: {race: orc, class: rogue, state: %s}}"
    rig.apply(realm % ("online" if state == "offline" else "offline"))
    rig.declare(realm % state)
    # Journalled and in the outbox, so only the script's own check is left.
    rig.engine.step()
    assert rig.journal(name="Ulla")[-1].state == "pending"
    human = rig.world.login("Ulla")
    rig.run(60)
    assert rig.world.player("Ulla") is human and not human.is_bot
    assert not rig.world.duplicates and len(rig.rows) == 1
    assert "a human is playing Ulla" in rig.plan.notes[0]


def test_a_name_taken_between_plan_and_creation_costs_the_human_nothing(rig):
    rig.apply("")
    rig.declare(ONE)
    rig.engine.step()
    name = rig.journal(kinds=["create"])[0].name
    guid = rig.world.add_human(name)
    before = rows_of(rig, guid)
    rig.converge()
    assert rows_of(rig, guid) == before
    assert {row["name"] for row in rig.rows.values()} == {name, *rig.online}
    assert len(rig.online) == 1 and set(rig.bots) == rig.online


def test_an_account_that_holds_a_stranger_s_character_takes_no_more(rig):
    rig.apply(ONE)
    (first,) = rig.bots.values()
    rig.clock.advance(5)
    rig.world.add_character("Lodger", first.account)
    rig.apply("pools: {alliance: {persistent: 2}}")
    assert len({bot.account for bot in rig.bots.values()}) == 2


def test_a_protected_human_survives_a_lethal_hit_until_the_list_says_otherwise(rig):
    rig.world.add_human("Zaku", online=True)
    rig.apply("protected: [zaku]")
    rig.world.hit("Zaku", 10**6)
    assert rig.world.player("Zaku").health == 1
    rig.apply("")
    rig.world.hit("Zaku", 10**6)
    assert not rig.world.player("Zaku").alive


def test_a_protected_death_is_a_fault_and_is_undone(rig):
    rig.world.add_human("Zaku", online=True)
    rig.apply("protected: [Zaku]")
    rig.world.kill("Zaku")
    rig.run(5)
    assert rig.world.player("Zaku").alive
    assert rig.condition("ControlPlaneFault")["status"]
    assert [(e.kind, e.state) for e in rig.journal(name="Zaku")][-3:] == [
        ("fault", "failed"),
        ("resurrect", "pending"),
        ("resurrect", "succeeded"),
    ]
    with rig.store.reading() as db:
        assert not db.scalar(text("SELECT count(*) FROM realmctl_events WHERE kind = 'killed'"))
    rig.skip(3601)
    assert not rig.condition("ControlPlaneFault")["status"]
