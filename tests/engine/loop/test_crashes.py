"""Whatever dies, and whenever, the realm converges with no duplicate, orphan or lost entry."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from sqlalchemy import text

from reconciler.engine.state.ledger import Ledger
from reconciler.store import reads
from reconciler.store.lock import LockHeld
from simulator import Databases
from tests.support.mysql import MysqlServer
from tests.support.rig import DRAINING

COMMON = DRAINING + "guards: {max_deletes: 1}\nrotation: {percent: 100, min_age_hours: 0}\n"
FIRST = f"""{COMMON}
pools: {{horde: {{temporary: 1}}}}
identities:
  Ulla: {{race: orc, class: rogue, level: 10}}
  Gorm: {{race: orc, class: warrior, state: offline}}
  Vesh: {{race: troll, class: priest, state: offline}}
"""
SECOND = f"""{COMMON}
pools: {{horde: {{temporary: 1}}}}
protected: [Zaku]
hooks: [{{player: duel_end}}]
zones: {{Westfall: {{weight: 2}}}}
identities:
  Ulla: {{race: orc, class: rogue, level: 20, state: paused, guild: Warband}}
  Gorm: {{race: orc, class: warrior, state: deleted}}
  Vesh: {{race: troll, class: priest, state: retired}}
"""
THIRD = SECOND.replace("temporary: 1", "temporary: 0")
EVERY_KIND = {
    *("create", "login", "logout", "update", "retire", "delete", "rotate"),
    *("protect", "hooks", "zone", "resurrect"),
}


class Crash(BaseException):
    pass


def story(rig):
    """Each part is a change to the world, followed by converging."""

    def restart():
        rig.world.stop()
        rig.clock.advance(2)
        rig.world.start()

    def die():
        rig.world.login("Zaku")
        rig.world.kill("Zaku")

    rig.world.add_human("Zaku", race=2)
    rig.world.guild("Warband", "Zaku")
    yield lambda: rig.declare(FIRST)
    yield lambda: rig.declare(SECOND)
    yield restart
    yield die
    yield lambda: rig.declare(THIRD)


def converge(rig, tick=None):
    began = rig.clock()
    # While requests are lost, the engine may not even know of a restart yet.
    while not rig.settled(began + 2) or rig.plan.routine or rig.engine.link.heard_at <= began + 2:
        assert rig.clock() < began + 1500, rig.engine and rig.status["conditions"]
        (tick or rig.tick)(0.5)


def check_nothing_is_lost(rig):
    assert rig.diff().converged
    assert not rig.world.duplicates
    rows = {row["name"]: row["guid"] for row in rig.rows.values() if row["name"] != "Zaku"}
    assert len(rows) == len(rig.rows) - 1
    assert rows == {name: bot.guid for name, bot in rig.bots.items()}
    with rig.store.reading() as db:
        assert not reads.open_operations(db)
        assert set(reads.accounts(db)) == {
            account["username"] for account in rig.databases.rows("account")
        } - {"ZAKU"}
        assert db.scalar(text("SELECT count(*) FROM realmctl_profiles")) == len(rows)
    lives = {}
    for entry in rig.journal(routine=False):
        if entry.operation:
            lives.setdefault(entry.operation, []).append(entry.state)
    for states in lives.values():
        assert [state for state in states if state != "unknown"] in (
            ["pending", end] for end in ("succeeded", "failed", "deferred")
        )
    done = [entry for entry in rig.journal() if entry.state == "succeeded"]
    made = Counter(e.after["name"] for e in done if e.kind in ("create", "rotate"))
    made.subtract(entry.name for entry in done if entry.kind == "delete")
    assert +made == Counter(rows.keys()) and not -made


def check_the_story_ended_well(rig):
    check_nothing_is_lost(rig)
    ulla = rig.world.player("Ulla")
    assert rig.online == {"Ulla"} and (ulla.level, ulla.guild.name) == (20, "Warband")
    assert rig.world.player("Zaku").alive
    assert rig.bots["Vesh"].retired and len(rig.bots) == 3
    assert len([e for e in rig.journal(kinds=["rotate"]) if e.state == "succeeded"]) == 1


@pytest.mark.parametrize("side", ["before", "after"])
def test_a_crash_at_every_journal_boundary_of_every_kind(mysql_rig, monkeypatch, side):
    """Every distinct write of the story kills the engine the first time that it is tried."""
    rig, commit, crashed_at = mysql_rig, Ledger.commit, set()

    def crashing(ledger):
        changes = ledger.changes
        writes = {
            *((e.kind, e.name, e.state, e.reason) for e in changes.entries if e.kind != "takeover"),
            *(
                (op.entry.kind, op.entry.name, op.state, op.message["kind"], op.answer is None)
                for op in filter(None, changes.operations.values())
            ),
            *(
                ("account", account.name, account.id is None)
                for account in changes.accounts.values()
            ),
        }
        if not writes - crashed_at:
            return commit(ledger)
        crashed_at.update(writes)
        if side == "after":
            commit(ledger)
        raise Crash

    def tick(seconds):
        try:
            rig.engine or rig.start_engine()
            rig.tick(seconds)
        except Crash:
            if rig.engine:
                rig.kill_engine()

    rig.start_engine()
    monkeypatch.setattr(Ledger, "commit", crashing)
    for part in story(rig):
        part()
        converge(rig, tick)
    monkeypatch.undo()
    assert {write[0] for write in crashed_at} >= EVERY_KIND
    assert len(rig.journal(kinds=["takeover"])) > 30
    check_the_story_ended_well(rig)


def unreliable(rig, fault, dice):
    def answer(request):
        if dice.random() > 0.25:
            return rig.answer(request)
        if fault == "request dropped":
            return None
        if fault == "repeated":
            first = rig.answer(request)
            rig.answer(request)
            repeats.append(first)
            return dice.choice(repeats[-3:])
        reply = rig.answer(request)
        return reply and replace(reply, delay={"reply dropped": 6, "late": 4.5}[fault])

    repeats = []
    return answer


@pytest.mark.parametrize("fault", ["request dropped", "reply dropped", "repeated", "late"])
def test_an_unreliable_network(mysql_rig, fault):
    rig = mysql_rig
    rig.transport.handler = unreliable(rig, fault, random.Random(fault))
    for part in story(rig):
        part()
        converge(rig)
    check_the_story_ended_well(rig)


def test_commits_that_come_very_late(mysql_rig):
    rig = mysql_rig
    rig.world.faults.commit_delay = 45
    for part in story(rig):
        part()
        converge(rig)
    rig.run(46, 1)
    assert "unknown" in {entry.state for entry in rig.journal(kinds=["create"])}
    check_the_story_ended_well(rig)


CROWD = DRAINING + "pools: {horde: {persistent: 15}, alliance: {persistent: 15}}"


@pytest.mark.parametrize("stop", ["stop", "crash"])
def test_the_worldserver_restarts_in_the_middle_of_a_batch(mysql_rig, stop):
    rig = mysql_rig
    rig.world.add_human("Zaku")
    named = {action.name for action in rig.diff(CROWD).actions}
    rig.world.faults.commit_delay = 0.6
    rig.declare(CROWD)
    for made in (3, 12, 25):
        rig.until(lambda made=made: len(rig.rows) > made)
        getattr(rig.world, stop)()
        rig.run(2)
        rig.world.start()
    converge(rig)
    rig.run(1)
    assert rig.online == named
    check_nothing_is_lost(rig)


def test_lua_reloads_between_requests_with_replies_lost_and_commits_late(mysql_rig):
    rig, dice = mysql_rig, random.Random(1)
    rig.world.add_human("Zaku")
    named = {action.name for action in rig.diff(CROWD).actions}
    rig.world.faults.commit_delay = 40
    rig.transport.handler = unreliable(rig, "reply dropped", dice)
    rig.declare(CROWD)
    for _ in range(12):
        rig.run(dice.choice([0.5, 1, 2, 8]))
        rig.until(lambda: not rig.transport.outstanding)
        rig.world.command("reload ale")
    rig.transport.handler = rig.answer
    converge(rig)
    rig.run(41, 1)
    assert rig.online == named
    check_nothing_is_lost(rig)


def test_mysql_restarts_under_the_engine(make_rig):
    with MysqlServer() as server:
        databases = Databases.mysql(server.url, "restarting")
        rig = make_rig(databases)
        rig.world.add_human("Zaku")
        rig.declare(CROWD)
        rig.until(lambda: len(rig.rows) > 5)
        server.stop()
        # The world thread waits for its database meanwhile.
        for _ in range(3):
            rig.clock.advance(1)
            rig.engine.step()
        stalled = rig.condition("Stalled")
        assert stalled["reason"] == "DatabaseUnavailable" and "start MySQL" in stalled["message"]
        server.start()
        converge(rig)
        assert len(rig.online) == 30 and not rig.journal(kinds=["takeover"])
        check_nothing_is_lost(rig)
        rig.close()
        databases.close()


def test_a_second_controller_is_refused_and_told_who_holds_the_realm(databases, make_rig):
    rig = make_rig(databases)
    first = rig.start_engine()
    with pytest.raises(LockHeld, match="test 1"):
        rig.start_engine()
    first.close()
    rig.start_engine()
    assert not rig.journal(kinds=["takeover"])
    rig.kill_engine()
    rig.start_engine()
    assert "test 4 took over from test 3" in rig.journal(kinds=["takeover"])[0].reason


def test_one_that_loses_its_lock_stops_acting_until_it_has_it_back(mysql_rig):
    rig = mysql_rig
    rig.world.add_human("Zaku")
    rig.declare("loader: {interval_ms: 500, initial_delay_s: 0}\npools: {horde: {persistent: 9}}")
    rig.run(3)
    first = rig.engine
    with first._control.session.ledger.lock.transaction() as db:
        connection = db.scalar(text("SELECT CONNECTION_ID()"))
    with rig.game.characters.writing() as db:
        db.execute(text(f"KILL {connection}"))
    rival, rig.engine = rig.start_engine(), first
    entries = rig.journal()
    rig.run(6, 0.5)
    assert rig.journal() == entries
    assert "test 2" in rig.condition("Stalled")["message"]
    rival.close()
    converge(rig)
    assert len(rig.online) == 9
    check_nothing_is_lost(rig)
