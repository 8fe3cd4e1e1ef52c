"""Changes that wait for approval, suspension, and databases that aren't as we left them."""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text

from reconciler.model.errors import RealmctlError
from tests.support.rig import DRAINING


def pool(target, more=""):
    return f"{DRAINING}pools: {{horde: {{persistent: {target}}}}}\n{more}"


ULLA = "identities: {Ulla: {race: orc, class: rogue, state: %s}}\n"


def approve(rig, id_):
    rig.store.approve(id_, "cli:test", rig.clock())
    rig.run(1)
    rig.converge()


def test_a_mass_logout_is_held_under_the_diff_s_id_while_the_harmless_goes_on(rig):
    rig.apply(pool(20))
    change = pool(5, ULLA % "online")
    shown = rig.diff(change)
    assert "15 of 20" in shown.hold.reasons[0] and "is 30" in shown.hold.reasons[0]
    rig.apply(change)
    assert len(rig.online) == 21 and "Ulla" in rig.online
    assert rig.status["held"] == shown.id == rig.diff().id
    assert f"realmctl approve {shown.id}" in rig.condition("Stalled")["message"]
    approve(rig, shown.id)
    assert len(rig.online) == 6 and rig.condition("Ready")["status"]
    assert [entry.kind for entry in rig.journal(kinds=["hold", "approve"])] == ["hold", "approve"]


@pytest.mark.parametrize(
    "before,after,guards,held",
    [
        (20, 14, "", False),
        (20, 13, "", True),
        (9, 0, "", False),
        (10, 6, "", True),
        (20, 0, "guards: {max_logout_percent: 100}", False),
    ],
)
def test_the_limit_is_a_share_of_ten_bots_or_more(rig, before, after, guards, held):
    rig.apply(pool(before))
    assert bool(rig.diff(pool(after, guards)).hold) is held


def test_switching_to_drain_is_a_change_like_any_other(rig):
    rig.apply("pools: {horde: {persistent: 20}}")
    rig.apply("pools: {horde: {persistent: 2}}")
    rig.apply(pool(2))
    assert len(rig.online) == 20 and rig.plan.hold


def test_a_further_edit_voids_an_approval(rig):
    rig.apply(pool(20))
    first = rig.diff(pool(5)).id
    rig.store.approve(first, "cli:test", rig.clock())
    rig.apply(pool(4))
    assert rig.plan.hold and rig.plan.id != first and len(rig.online) == 20


def test_an_approval_is_used_up(rig):
    rig.apply(pool(20))
    rig.apply(pool(5))
    approve(rig, rig.plan.id)
    rig.apply(pool(20))
    rig.apply(pool(5))
    assert rig.plan.hold and len(rig.online) == 20


def test_a_hold_outlasts_restarts_of_both_sides_and_a_revert_ends_it(rig):
    rig.apply(pool(20, ULLA % "online"))
    rig.apply(pool(0))
    rig.stop_engine()
    rig.world.restart()
    rig.start_engine()
    rig.converge()
    assert len(rig.online) == 21 and rig.plan.hold
    rig.apply(pool(20, ULLA % "online"))
    assert rig.status["converged"] and rig.status["held"] is None


def test_a_deletion_is_held_with_its_logout(rig):
    rig.apply(ULLA % "online")
    rig.apply(ULLA % "deleted")
    assert [action.kind for action in rig.plan.hold.actions] == ["logout", "delete"]
    assert "deletes 1 character, and max_deletes is 0" in rig.plan.hold.reasons[0]
    assert rig.online == {"Ulla"}
    approve(rig, rig.plan.id)
    assert not rig.rows


def test_a_schedule_is_exempt_also_beside_a_small_edit(rig):
    scheduled = "{target: 20, schedule: [{from: '13:00', to: '14:00', target: 2}]}"
    realm = pool(scheduled, "realm: {timezone: UTC}\n")
    rig.apply(realm)
    rig.clock.advance(3600)
    assert not rig.diff(realm + "zones: {Westfall: {weight: 2}}").hold
    rig.converge()
    assert len(rig.online) == 2


def test_suspension_takes_hold_within_a_poll_and_survives_a_restart(rig):
    rig.declare("loader: {interval_ms: 500, initial_delay_s: 0}\npools: {horde: {persistent: 20}}")
    rig.run(5)
    rig.store.suspend("cli:test", rig.clock())
    rig.run(0.75)
    sent = [entry for entry in rig.journal() if entry.state == "pending"]
    rig.run(5)
    rig.stop_engine()
    rig.start_engine()
    rig.run(60, 1)
    assert [entry for entry in rig.journal() if entry.state == "pending"] == sent
    assert rig.condition("Ready")["reason"] == "Suspended"
    rig.store.resume("cli:test", rig.clock())
    rig.run(0.75)
    assert rig.journal()[-1].state == "pending"
    rig.converge()
    assert len(rig.online) == 20


@pytest.mark.parametrize("humans,reason", [(0, "RosterEmpty"), (1, "RosterChanged")])
def test_a_roster_that_is_suddenly_gone_stalls_until_it_is_accepted(rig, humans, reason):
    rig.apply(pool(12, ULLA % "online"))
    rig.world.stop()
    with rig.game.characters.writing() as db:
        db.execute(text("DELETE FROM characters"))
    for _ in range(humans):
        rig.world.add_human("Zaku")
    rig.world.start()
    rig.run(120, 1)
    stall = rig.plan.stall
    assert rig.condition("Stalled")["reason"] == reason
    assert len(rig.rows) == humans and len(rig.bots) == 13
    assert f"realmctl approve {stall.id}" in stall.hint and rig.diff().stall == stall
    approve(rig, stall.id)
    assert len(rig.online) == len(rig.bots) == 13


def copy_database(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


@pytest.mark.parametrize("running", [False, True], ids=["stopped", "under the running engine"])
@pytest.mark.parametrize("at_backup", [0, 20], ids=["before any account", "after some"])
def test_a_restored_backup_stalls_the_loop(rig, tmp_path, at_backup, running):
    database, backup = rig.game.characters.url.database, tmp_path / "backup.db"
    if at_backup:
        rig.apply(pool(at_backup))
    copy_database(database, backup)
    rig.apply(pool(25))
    if not running:
        rig.stop_engine()
    rig.world.stop()
    copy_database(backup, database)
    rig.world.start()
    rig.engine or rig.start_engine()
    rig.run(120, 1)
    assert rig.plan.stall.reason == "RestoredBackup" and len(rig.rows) == at_backup
    assert len(rig.journal(kinds=["stall"])) == 1
    approve(rig, rig.plan.stall.id)
    assert len(rig.online) == len(rig.rows) == 25


def test_a_simulation_s_store_is_refused_by_a_live_realm(rig):
    rig.apply(pool(1))
    rig.stop_engine()
    with rig.game.characters.writing() as db:
        db.execute(text("DROP TABLE simulation"))
    for use in (rig.diff, rig.start_engine):
        with pytest.raises(RealmctlError, match="belongs to the simulation realm"):
            use()


@pytest.mark.parametrize("obstacle", ["a human plays it", "it is renamed"])
def test_a_deletion_that_would_have_to_wait_is_held_all_the_same(rig, obstacle):
    def rename(name):
        with rig.game.characters.writing() as db:
            db.execute(text("UPDATE characters SET name = :name"), {"name": name})

    rig.apply(ULLA % "offline")
    rig.world.login("Ulla") if obstacle == "a human plays it" else rename("Other")
    rig.apply(ULLA % "deleted")
    rig.world.logout("Ulla") if obstacle == "a human plays it" else rename("Ulla")
    rig.skip(120)
    assert rig.plan.hold and len(rig.rows) == 1


def test_a_held_change_takes_away_no_protection_and_starts_no_rotation(rig):
    realm = DRAINING + "rotation: {percent: 0}\npools: {horde: {temporary: 20}}\n"
    rig.apply(realm)
    before = rig.online
    rig.apply(realm + f"protected: [{min(before)}]")
    rig.apply(DRAINING)
    rig.world.stop()
    rig.clock.advance(86_400)
    rig.world.start()
    rig.converge()
    assert rig.plan.hold and rig.online == set(rig.bots) == before
    assert rig.engine.view.actual.observed.live.protected == {min(before)}


def test_a_held_change_and_its_revert_leave_levels_and_gear_alone(rig):
    realm = pool(
        "{target: 10, recipes: [rich], fixed_level: false}",
        "recipes: {rich: {gear: {quality: rare}, level: 20}}\n"
        "identities: {Ulla: {race: orc, class: rogue, level: 20, gear: {quality: rare}}}",
    )
    rig.apply(realm)
    for name in rig.online:
        rig.world.command(f"character level {name} 60")
    epics = {name: rig.world.wear(name, 4, 4) for name in rig.online}
    rig.apply(DRAINING + ULLA % "deleted")
    rig.skip(301)
    assert rig.plan.hold
    rig.apply(realm)
    rig.skip(301)
    for name, epic in epics.items():
        assert rig.world.player(name).level == 60 and rig.world.player(name).gear[4] is epic


def test_an_accepted_loss_ends_what_was_under_way_and_keeps_the_retired(rig):
    rig.apply(pool(3, ULLA % "offline"))
    rig.apply(pool(3, ULLA % "retired"))
    rig.declare(pool(0, ULLA % "online"))
    rig.engine.step()
    rig.kill_engine()
    with rig.game.characters.writing() as db:
        db.execute(text("DELETE FROM characters"))
    rig.store.approve(rig.diff().stall.id, "cli:test", rig.clock())
    rig.start_engine()
    rig.run(3)
    for name in rig.online:
        rig.world.logout(name)
    rig.converge()
    assert set(rig.bots) == {"Ulla"} and not rig.rows
    assert rig.journal(kinds=["logout"])[-1].detail == "its character is gone"
