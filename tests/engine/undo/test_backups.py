"""Nothing is taken from a character that is kept for good until it is backed up."""

import pytest
from sqlalchemy import text

from reconciler.engine.state import safekeeping
from reconciler.model.errors import RealmctlError
from reconciler.model.memory import Memory
from reconciler.plan.safety.restoring import CannotRestore
from reconciler.render.plan import plan_text
from reconciler.store import backups, memories
from tests.support.undoing import LENIENT, begin, brannoc, listed, restored

DAY_S = 24 * 3600


@pytest.mark.parametrize("edit", [brannoc("deleted"), brannoc("retired"), brannoc(level=6)])
def test_with_no_backup_the_step_waits_and_says_why(rig, monkeypatch, edit):
    def denied(*_):
        raise RealmctlError("SELECT command denied", "grant it")

    rig.apply(brannoc())
    assert "from the backup that is made first" in plan_text(rig.diff(edit))
    with monkeypatch.context() as patch:
        patch.setattr(safekeeping, "read_character", denied)
        rig.declare(edit)
        rig.until(lambda: "SELECT command denied; grant it" in str(rig.status["setbacks"]))
        rig.run(6)
    (row,), bot = rig.rows.values(), rig.bots["Brannoc"]
    assert (row["level"], bot.blueprint.level, bot.retired, listed(rig)) == (30, 30, False, [])
    rig.converge()
    assert [each.level for each in listed(rig)] == [30]


def test_an_online_bot_loses_no_level_before_its_save_has_landed(rig):
    rig.apply(brannoc())
    rig.run(3)
    rig.world.player("Brannoc").money = 777
    rig.world.faults.commit_delay = 6
    rig.declare(brannoc(level=6))
    rig.run(5)
    assert rig.world.player("Brannoc").level == 30 and not listed(rig)
    rig.converge()
    with rig.store.reading() as db:
        (backup,) = backups.listed(db)
        assert backups.contents(db, backup.id).character["characters"][0]["money"] == 777


def test_a_check_backs_up_a_persistent_bot_that_it_takes_down_and_no_temporary_one(rig):
    pool = "{target: 1, levels: {20: 1}}"
    rig.apply(f"pools: {{horde: {{persistent: {pool}, temporary: {pool}}}}}")
    for name in rig.online:
        rig.world.command(f"character level {name} 25")
    rig.skip(3 * 3600)
    rig.until(lambda: {rig.world.player(name).level for name in rig.online} == {20})
    (backup,) = listed(rig)
    assert (backup.pool, backup.level) == ("horde/persistent", 25)
    assert restored(rig, backup.name).state == "succeeded"
    rig.skip(3 * 3600)
    assert rig.world.player(backup.name).level == 25


def test_a_script_that_cannot_back_up_is_named_and_the_step_goes_ahead(rig):
    rig.apply(brannoc())
    live = rig.engine._live
    live.hello = live.hello._replace(ops=tuple(set(live.hello.ops) - {"save", "restore"}))
    rig.run(6)
    plan = rig.diff(brannoc("deleted"))
    assert "no backup is made of Brannoc" in plan.notes[0] and not plan.backed_up
    rig.apply(brannoc("deleted"))
    assert rig.rows == {} and listed(rig) == []


def test_a_backup_expires_with_its_memories_once_keep_days_is_past(rig):
    rig.apply(brannoc())
    with rig.store.database.writing() as db:
        memories.remember(db, [("Brannoc", Memory(1.0, "whisper", "Zaku", "a secret"))])
    rig.apply(brannoc("deleted"))
    rig.apply(LENIENT + "backups: {keep_days: 2}")
    rig.skip(2 * DAY_S - 7200)
    with rig.store.reading() as db:
        assert backups.holding_words_of(db, "Zaku") == ["Brannoc"]
    rig.skip(7200 + 60)
    assert listed(rig) == [] and len(rig.journal(kinds=["expire"])) == 1
    with rig.store.reading() as db:
        assert db.scalar(text("SELECT COUNT(*) FROM realmctl_memories")) == 0


def test_a_protected_character_is_not_replaced(rig):
    rig.apply(brannoc())
    rig.apply(brannoc(level=6))
    rig.apply(brannoc() + "protected: [Brannoc]")
    with pytest.raises(CannotRestore, match="Brannoc is protected"):
        begin(rig)
