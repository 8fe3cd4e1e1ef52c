"""Pools and identities are made true, at pace, through the real Lua script."""

import itertools
from collections import Counter

from reconciler.model.catalog import RACES
from tests.support.rig import BRISK, DRAINING

FOUR_POOLS = """
pools:
  alliance: {persistent: 3, temporary: 4}
  horde: {persistent: 12, temporary: 2}
"""
BRANNOC = "identities: {Brannoc: {race: dwarf, class: warrior, spec: protection, level: 60%s}}\n"


def kinds(plan):
    return Counter(action.kind for action in plan.actions)


def test_the_characters_are_those_that_the_diff_named(databases, make_rig):
    rig = make_rig(databases)
    text = FOUR_POOLS + BRANNOC % ""
    named = {a.name: a.blueprint for a in rig.diff(text).actions if a.kind == "create"}
    rig.apply(text)
    assert rig.online == set(named) and len(named) == 22
    for row in rig.rows.values():
        made = named[row["name"]]
        assert (row["race"], row["class"], row["level"]) == (made.race, made.class_id, made.level)
    assert rig.diff().converged
    assert rig.condition("Ready")["status"]


def test_a_diff_writes_nothing(rig):
    assert kinds(rig.diff(FOUR_POOLS)) == {"create": 21, "login": 21}
    assert not rig.store.exists()
    assert not rig.databases.rows("account")


def test_version_alone_does_nothing(rig):
    assert rig.diff("version: 1").converged


def test_an_account_holds_ten_of_one_faction_and_is_marked(rig):
    rig.apply(FOUR_POOLS)
    sides = {}
    for row in rig.rows.values():
        sides.setdefault(row["account"], []).append(RACES[row["race"]].faction)
    assert sorted(map(len, sides.values())) == [4, 7, 10]
    assert all(len(set(each)) == 1 for each in sides.values())
    accounts = rig.databases.rows("account")
    assert {account["id"] for account in accounts} == set(sides)
    assert all(account["reg_mail"].startswith("realmctl:") for account in accounts)
    assert len({account["verifier"] for account in accounts}) == 3


def test_the_first_login_makes_a_bot_that_plays(rig):
    rig.apply(BRANNOC % ", zone: Loch Modan, activities: {grind: 1}, personality: {aggression: 1}")
    brannoc = rig.world.player("Brannoc")
    assert (brannoc.level, brannoc.spec, brannoc.zone) == (60, 2, 38)
    assert len(brannoc.gear) > 10
    assert "grind" in brannoc.strategies
    assert not rig.bots["Brannoc"].owed


def test_saved_bots_log_in_before_new_ones_are_made(rig):
    rig.apply(DRAINING + "pools: {horde: {temporary: 6}}")
    rig.apply(DRAINING + "pools: {horde: {temporary: 2}}")
    assert len(rig.online) == 2
    plan = rig.diff(DRAINING + "pools: {horde: {temporary: 7}}")
    assert [action.kind for action in plan.actions] == ["login"] * 4 + ["create", "login"]


def test_one_pool_never_stands_in_for_another(rig):
    rig.apply(DRAINING + "pools: {horde: {temporary: 3}}")
    plan = rig.diff(DRAINING + "pools: {horde: {persistent: 3}}")
    assert kinds(plan) == {"logout": 3, "create": 3, "login": 3}


def test_a_lower_target_evicts_nobody_without_drain(rig):
    rig.apply("pools: {horde: {temporary: 5}}")
    rig.apply("pools: {horde: {temporary: 1}}")
    assert len(rig.online) == 5
    assert "surplus: drain" in rig.plan.notes[0]


def test_with_the_loader_off_nobody_comes_and_nobody_goes(rig):
    rig.apply("pools: {horde: {temporary: 3}}")
    off = "loader: {enabled: false, surplus: drain}\n"
    assert rig.diff(off + "pools: {horde: {temporary: 1, persistent: 2}}").converged


def test_a_drain_spares_the_protected_and_those_with_a_human(rig):
    rig.apply(DRAINING + "pools: {alliance: {persistent: 4}}")
    protected, grouped, *_ = sorted(rig.online)
    rig.world.add_human("Zaku", online=True)
    assert rig.world.invite("Zaku", grouped)
    rig.apply(DRAINING + f"protected: [{protected}]")
    assert rig.online == {protected, grouped}


def test_paced_steps_keep_their_interval_and_take_the_pools_in_turn(rig):
    rig.declare("loader: {interval_ms: 2000, initial_delay_s: 10}\n" + FOUR_POOLS)
    began, seen, times = rig.clock(), 0, []
    while len(times) < 12:
        rig.tick(0.05)
        if (done := len(rig.rows) + len(rig.online)) > seen:
            assert done == seen + 1
            seen = done
            times.append(rig.clock() - began)
    assert times[0] >= 10
    assert all(1.8 <= b - a <= 2.2 for a, b in itertools.pairwise(times))
    pools = [
        entry.pool for entry in rig.journal(kinds=["create", "login"]) if entry.state == "pending"
    ]
    assert len(set(pools[:4])) == 4 and pools[:4] == pools[4:8]


def test_no_more_than_max_pending_are_in_flight(rig):
    rig.world.faults.commit_delay = 5
    rig.declare("loader: {interval_ms: 10, initial_delay_s: 0, max_pending: 3}\n" + FOUR_POOLS)
    rig.run(4)
    assert [entry.state for entry in rig.journal(kinds=["create"])] == ["pending"] * 3


def test_everyone_is_back_after_a_worldserver_restart(rig):
    rig.apply(FOUR_POOLS + BRANNOC % "")
    before = rig.online
    for stop in (rig.world.stop, rig.world.crash):
        stop()
        rig.run(3)
        rig.world.start()
        rig.until(lambda: rig.online == before)
    assert len(rig.rows) == len(before)


def test_a_bot_that_wont_load_backs_off_and_is_not_replaced(rig):
    rig.apply("pools: {horde: {persistent: 3}}")
    stuck = rig.bots[min(rig.online)]
    rig.world.faults.failing_logins.add(stuck.guid)
    rig.world.restart()
    rig.run(400, 1)
    tries = [e.time for e in rig.journal(name=stuck.name, kinds=["login"]) if e.state == "failed"]
    gaps = [b - a for a, b in itertools.pairwise(tries)]
    assert len(gaps) >= 3 and gaps == sorted(gaps) and gaps[-1] > 2 * gaps[0]
    assert len(rig.rows) == 3
    assert stuck.name in rig.condition("Stalled")["message"]
    rig.world.faults.failing_logins.clear()
    rig.converge(1000)
    assert stuck.name in rig.online


def test_another_saved_bot_takes_the_place_of_one_that_wont_load(rig):
    rig.apply(DRAINING + "pools: {horde: {persistent: 2}}")
    rig.apply(DRAINING + "pools: {horde: {persistent: 1}}")
    (first,) = rig.online
    rig.world.faults.failing_logins.add(rig.bots[first].guid)
    rig.world.restart()
    rig.until(lambda: rig.online == set(rig.bots) - {first})


def test_something_that_keeps_undoing_a_login_is_reported_as_a_fight(rig):
    rig.apply("pools: {horde: {persistent: 1}}")
    (name,) = rig.online
    for _ in range(120):
        rig.run(3)
        if rig.online:
            rig.world.logout(name)
    assert len(rig.journal(kinds=["fight"])) == 1
    assert len([e for e in rig.journal(kinds=["login"]) if e.state == "succeeded"]) < 8
    rig.run(6)
    assert rig.condition("Stalled")["reason"] == "Fight"


def test_without_the_playerbots_bindings_all_but_logins_works(sqlite_databases, make_rig):
    rig = make_rig(sqlite_databases, playerbots_bindings=False)
    rig.apply("pools: {horde: {persistent: 2}}\nprotected: [Zaku]")
    assert len(rig.rows) == 2 and not rig.online
    message = rig.condition("Stalled")["message"]
    assert "2 logins" in message and "Playerbots bindings" in message and "rebuild" in message
    assert rig.engine.view.actual.observed.live.protected == {"Zaku"}


def test_nothing_is_done_without_a_view_of_the_world(rig):
    rig.world.stop()
    rig.declare(FOUR_POOLS)
    rig.run(30, 1)
    assert not rig.journal() and not rig.databases.rows("account")
    assert rig.condition("BridgeConnected")["reason"] == "NeverSeen"
    assert not rig.status["converged"]


def test_the_pace_slows_under_lag_and_comes_back_gently(rig):
    rig.apply(BRISK)
    rig.world.faults.lag_ms = 400
    rig.declare("loader: {interval_ms: 100, initial_delay_s: 0}\npools: {horde: {persistent: 200}}")
    rig.run(20)
    assert rig.status["pace"]["slowdown"] == 32
    assert rig.condition("Reconciling")["reason"] == "Throttled"
    made = len(rig.rows)
    rig.run(16)
    assert len(rig.rows) - made <= 5
    rig.world.faults.lag_ms = 0
    rig.until(lambda: rig.status["pace"]["slowdown"] < 32)
    assert rig.status["pace"]["slowdown"] > 20
    rig.until(lambda: rig.status["pace"]["slowdown"] == 1)


def test_hooks_are_subscribed_again_after_a_restart_and_removed(rig):
    def subscribed():
        return rig.engine.view.actual.observed.live.hooks

    rig.apply("hooks: [{player: duel_end}]")
    assert subscribed() == {("player", 11)}
    rig.world.restart()
    rig.run(5)
    assert [entry.state for entry in rig.journal(kinds=["hooks"])].count("succeeded") == 2
    rig.apply(BRISK)
    assert not subscribed()


def test_zone_edits_are_shown_with_old_and_new_values_once(rig):
    rig.apply("zones: {Westfall: {weight: 3}}")
    assert rig.diff().converged
    (edit,) = rig.diff("zones: {Westfall: {weight: 2, enabled: false}}").actions
    assert edit.changes == (("enabled", True, False), ("weight", 3, 2))
    (back,) = rig.diff(BRISK).actions
    assert (back.kind, back.changes) == ("zone", (("weight", 3, 1),))


def test_the_plan_soon_knows_that_a_new_bot_has_something_to_do(rig):
    rig.declare("pools: {horde: {persistent: 1}}")
    rig.until(lambda: rig.journal(kinds=["move"]))
    rig.run(0.5)
    assert rig.plan.idle_bots == 0
