"""Slow, full and restored databases, failed commits and clocks that are set lose nothing."""

import random
import sqlite3

import pytest
from sqlalchemy import event, text

from reconciler.database import Database, DatabaseError
from reconciler.engine import adoption
from reconciler.engine.engine import Engine
from reconciler.engine.state.clock import SteadyClock
from reconciler.store import reads
from reconciler.store.changes import Changes
from reconciler.store.store import Store
from tests.engine.loop.test_crashes import check_nothing_is_lost, converge
from tests.plan.safety.test_guards import copy_database
from tests.support.empty_store import copy_empty_store
from tests.support.rig import DRAINING


def realm(target, level=10):
    return f"""{DRAINING}protected: [Zaku]
pools: {{horde: {{persistent: {target}}}}}
identities: {{Ulla: {{race: orc, class: rogue, level: {level}}}}}
"""


def sql(database, statement):
    with database.writing() as db:
        db.execute(text(statement))


def slow_down(rig, seconds):
    """The worldserver goes on calling while the engine waits, unless SQLite would lock it out."""
    waited = [0.0]

    def wait(_db, cursor, *_):
        waited[0] += seconds()
        if waited[0] >= 0.25 and not cursor.connection.in_transaction:
            rig.clock.advance(waited[0])
            waited[0] = 0
            rig.world.tick()

    for database in (rig.game.characters, rig.game.auth):
        event.listen(database.engine, "before_cursor_execute", wait)


def own_clock(rig, *, monotonic=True):
    """Starts an engine whose machine's clock can be set. Gives the way to do that."""
    offset = [0.0]
    copy_empty_store(rig.store)
    rig.engine = Engine(
        rig.game,
        rig.store,
        now=lambda: rig.clock() + offset[0],
        holder="test",
        monotonic=rig.clock if monotonic else None,
    )
    rig.engine.start()
    return lambda seconds: offset.__setitem__(0, offset[0] + seconds)


def latency(rig, dice, monkeypatch, active):
    slow_down(rig, lambda: dice.choice([0.02, 0.02, 0.02, 0.3]) * bool(active))


def failed_commits(rig, dice, monkeypatch, active):
    save = Changes.save

    def failing(changes, db):
        save(changes, db)
        if active and dice.random() < (0.5 if changes.events else 0.1):
            raise DatabaseError("the commit failed")

    monkeypatch.setattr(Changes, "save", failing)


def full_disk(rig, dice, monkeypatch, active):
    until = [0.0]

    def write(_cursor, statement, *_):
        if active and statement.startswith("INSERT"):
            if rig.clock() > until[0] + 4 and dice.random() < 0.1:
                until[0] = rig.clock() + 5
            if rig.clock() < until[0]:
                raise sqlite3.OperationalError("database or disk is full")

    for name in ("do_execute", "do_executemany"):
        event.listen(rig.game.characters.engine, name, write)


@pytest.mark.parametrize("fault", [latency, failed_commits, full_disk, "clock steps"])
def test_the_story_ends_well(rig, monkeypatch, fault):
    dice, active = random.Random(getattr(fault, "__name__", fault)), [True]
    rig.world.add_human("Zaku", race=2, online=True)
    set_clock, set_by = own_clock(rig), 0
    if callable(fault):
        fault(rig, dice, monkeypatch, active)

    def until(holds):
        nonlocal set_by
        deadline = rig.clock() + 150
        while not holds():
            assert rig.clock() < deadline, rig.status["conditions"]
            if not callable(fault) and dice.random() < 0.25:
                set_clock(step := dice.choice([-3600, -40, 3, 90, 3600]))
                set_by += step
            rig.tick(0.5)

    rig.declare(realm(4))
    until(lambda: len(rig.online) == 5)
    rig.world.kill("Zaku")
    rig.declare(realm(2, level=20))
    until(lambda: len(rig.online) == 3 and rig.world.player("Ulla").level == 20)
    until(lambda: rig.world.player("Zaku").alive)
    active.clear()
    set_clock(-set_by)
    converge(rig)
    check_nothing_is_lost(rig)
    assert [entry.name for entry in rig.journal(kinds=["fault"])] == ["Zaku", None]
    assert not rig.journal(kinds=["outage", "crash", "unplanned_logout"])
    assert bool(rig.journal(kinds=["control"])) is (fault in (failed_commits, full_disk))
    with rig.store.reading() as db:
        assert len(reads.events(db, 0, 100, ["login"])) == 5 + 1


def test_a_slow_database_is_no_reason_for_a_creation_to_expire(rig):
    rig.declare("loader: {interval_ms: 10, initial_delay_s: 0}\npools: {horde: {persistent: 12}}")
    slow_down(rig, lambda: 0.15)
    rig.until(lambda: len(rig.online) == 12, 400)
    assert {entry.state for entry in rig.journal(kinds=["create"])} == {"pending", "succeeded"}


@pytest.mark.parametrize("monotonic", [True, False])
def test_a_clock_that_is_set_back_delays_no_login(rig, monotonic):
    set_clock = own_clock(rig, monotonic=monotonic)
    rig.declare("loader: {interval_ms: 500, initial_delay_s: 1}\npools: {horde: {persistent: 4}}")
    rig.until(lambda: len(rig.online) == 1)
    set_clock(-3600)
    rig.until(lambda: len(rig.online) == 4, 10)
    assert rig.journal()[-1].time == pytest.approx(rig.clock() - 3600, abs=5)


def test_a_small_step_of_the_clock_is_made_up_without_going_back(clock):
    wall = [0.0]
    steady, readings = SteadyClock(lambda: clock() + wall[0], clock), []
    wall[0] = -5
    for _ in range(120):
        clock.advance(1)
        assert steady.correct() == 0
        readings.append(steady())
    assert readings == sorted(readings) and readings[-1] == pytest.approx(clock() - 5, abs=1e-3)


@pytest.mark.parametrize(
    "which,running,reason",
    [
        ("store", False, "RestoredBackup"),
        ("store", True, "RestoredBackup"),
        ("auth", True, "AccountsMissing"),
        ("characters", True, None),
    ],
)
def test_one_database_is_restored_to_an_earlier_time(rig, tmp_path, which, running, reason):
    rig.store = Store(Database(f"sqlite:///{tmp_path / 'store.db'}", "REALMCTL_STORE_DB"))
    database = rig.store.database if which == "store" else getattr(rig.game, which)
    file, backup = database.url.database, tmp_path / "backup.db"
    rig.world.add_human("Zaku")
    rig.apply(realm(1) if which != "auth" else "")
    copy_database(file, backup)
    rig.apply(realm(3))
    if not running:
        rig.stop_engine()
    rig.world.stop()
    copy_database(backup, file)
    rig.world.start()
    rig.engine or rig.start_engine()
    rig.run(8, 1)
    if reason:
        assert rig.condition("Stalled")["reason"] == reason and len(rig.rows) == 5
        rig.stop_engine()
        rig.store.approve(rig.diff().stall.id, "cli:test", rig.clock())
        rig.start_engine()
    converge(rig)
    assert len(rig.online) == len(rig.bots) == 4
    rig.stop_engine()
    assert rig.diff().converged
    rig.store.database.close()


def test_a_character_that_was_released_is_no_sign_of_a_restore(rig):
    rig.apply(realm(2))
    rig.stop_engine()
    bot = next(bot for bot in rig.bots.values() if bot.pool)
    adoption.release(rig.game, rig.store, [bot], "cli:test", rig.clock())
    assert rig.diff().stall is None
    rig.start_engine()
    rig.run(2, 1)
    assert rig.plan.stall is None


@pytest.mark.parametrize("away_s,stall", [(10, None), (50, "RestoredBackup")])
def test_rows_that_are_gone_for_a_while_are_never_left_ownerless(rig, away_s, stall):
    rig.world.add_human("Zaku")
    rig.apply(realm(2))
    bots, characters = rig.bots, rig.game.characters
    sql(characters, "CREATE TABLE aside AS SELECT * FROM characters WHERE name <> 'Zaku'")
    sql(characters, "DELETE FROM characters WHERE name <> 'Zaku'")
    rig.engine.link.request_snapshot()
    rig.run(away_s, 1)
    assert rig.plan.missing or stall
    sql(characters, "INSERT INTO characters SELECT * FROM aside")
    rig.run(66, 3)
    assert (rig.plan.stall and rig.plan.stall.reason) == stall
    if not stall:
        assert rig.bots == bots and rig.online == set(bots) and len(rig.rows) == 4


@pytest.mark.parametrize("others", [True, False], ids=["among others", "the only one, and stalled"])
def test_a_bot_that_is_erased_in_the_world_is_there_once_afterwards(rig, others):
    if others:
        rig.world.add_human("Zaku")
    rig.apply(realm(0))
    erased = rig.world.player("Ulla").guid
    rig.world.command("character erase Ulla")
    rig.run(63, 3)
    if not others:
        rig.store.approve(rig.plan.stall.id, "cli:test", rig.clock())
    converge(rig)
    assert not rig.world.duplicates and rig.online == {"Ulla"}
    assert rig.world.player("Ulla").guid == rig.bots["Ulla"].guid != erased
    assert rig.journal(kinds=["evict"])[-1].state == "succeeded"
