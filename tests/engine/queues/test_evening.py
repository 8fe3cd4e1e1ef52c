"""A human queues, on the simulator, with the real script and the whole engine."""

from collections import Counter

import pytest

from bridge.metrics import Metrics
from reconciler.engine.report.explain import why
from reconciler.engine.state.observe import look
from reconciler.model.catalog import CLASSES
from reconciler.render.plan import plan_text
from reconciler.render.queues import queues_text
from simulator import scenes
from simulator.gamedata import INSTANCES
from simulator.queues import state

# One step a minute: whatever is done in time has ignored the interval.
SLOW = "loader: {interval_ms: 60000, initial_delay_s: 0}\n"
QUEUES = "queues: {dungeon_finder: true, battlegrounds: true}\n"
POOL = "pools: {alliance: {persistent: {target: %d, levels: [20], roles: {damage: 1}}}}\n"


@pytest.fixture
def rig(sqlite_databases, make_rig):
    rig = make_rig(sqlite_databases, module=True, playerbots_bindings=False)
    rig.world.add_human("Tessa", level=20, online=True)
    return rig


def stage(rig, line):
    assert scenes.run(rig.world, f"sim {line}").ok


def beside(rig, name="Tessa"):
    """The others in that human's instance."""
    place = rig.world.player(name).position.map
    inside = [p for p in rig.world.players.values() if p.in_world and p.position.map == place]
    return [p for p in inside if p.name != name] if place in INSTANCES else []


def roles(bots):
    return Counter(str(CLASSES[bot.class_id].specs[bot.spec].role) for bot in bots)


def enter(rig, queue="dungeon damage", others=4, within_s=60):
    stage(rig, f"queue Tessa {queue}")
    rig.until(lambda: len(beside(rig)) == others, within_s)
    rig.run(3)
    return beside(rig)


def wait_until_online_are(rig, names):
    def is_at_rest():
        view = rig.engine.view
        return view.plan and not view.actual.observed.live.queues.posts and rig.online == names

    rig.until(is_at_rest, 60)


def test_a_party_is_made_given_back_and_used_again(rig):
    rig.apply(SLOW + QUEUES)
    metrics = Metrics(rig.engine)
    party = enter(rig)
    assert roles(party) == {"tank": 1, "healer": 1, "damage": 2}
    assert {(bot.level, bot.faction, len(bot.gear) > 5) for bot in party} == {
        (20, "alliance", True)
    }
    assert party[0].group.members[0] == rig.world.guid("Tessa")
    assert all("follow" in bot.strategies for bot in party)
    assert not state.of(rig.world.world).sheltered

    (wait,) = [entry for entry in rig.journal() if entry.kind == "queue"]
    assert (wait.name, wait.after["got_in"]) == ("Tessa", True)
    assert 'wait_seconds_count{outcome="entered",queue="dungeon"} 1' in metrics.text().decode()
    assert 'realmctl_bots_serving{queue="dungeon"} 4' in metrics.text().decode()
    assert party[0].name in queues_text(rig.status["queues"])
    actual = look(rig.game, rig.store, rig.clock())
    told = why(rig.store, actual, rig.desired, rig.diff(), party[0].name)
    assert told["queue"]["humans"] == ["Tessa"]
    assert rig.diff().converged
    assert "Routine: Tessa is in " in plan_text(rig.diff())

    stage(rig, "queue Tessa leave")
    wait_until_online_are(rig, set())
    assert not [row for row in rig.rows.values() if row["map"] in INSTANCES]
    assert {bot.name for bot in enter(rig)} == {bot.name for bot in party} == rig.bots.keys()


def test_online_bots_go_back_to_their_day_and_saved_ones_log_out_though_surplus_is_kept(rig):
    rig.apply(POOL % 3)
    rig.apply(POOL % 1 + "loader: {interval_ms: 20, initial_delay_s: 0, surplus: drain}")
    rig.apply(POOL % 1 + SLOW + QUEUES)
    pool, (online,) = set(rig.bots), rig.online
    rig.world.enter_combat(online)
    party = {bot.name for bot in enter(rig, "dungeon tank")}
    assert pool < party
    stage(rig, "logout Tessa")
    wait_until_online_are(rig, {online})
    rig.skip(1)
    bot = rig.world.player(online)
    assert (bot.group, bot.position.map in INSTANCES) == (None, False)
    assert rig.engine.view.actual.in_flight.duties[bot.guid].doing


def test_one_that_logs_out_or_never_arrives_is_replaced_in_its_role(rig):
    rig.apply(SLOW + QUEUES)
    (healer,) = [bot for bot in enter(rig) if roles([bot])["healer"]]
    state.of(rig.world.world).immovable.add(healer.guid)
    rig.world.logout(healer.name)
    rig.until(lambda: len(beside(rig)) == 4 and healer.name not in rig.online, 120)
    assert roles(beside(rig)) == {"tank": 1, "healer": 1, "damage": 2}
    assert healer.guid not in rig.world.player("Tessa").group.members


def test_both_sides_are_filled_and_a_bot_makes_way_for_a_second_human(rig):
    rig.apply(SLOW + QUEUES)
    others = enter(rig, "warsong", others=19, within_s=120)
    assert Counter(bot.faction for bot in others) == {"alliance": 9, "horde": 10}
    assert roles(others)["healer"] == 4
    rig.world.add_human("Gorm", race=2, level=25, online=True)
    stage(rig, "queue Gorm warsong")
    rig.until(lambda: len(beside(rig, "Gorm")) == 19 == len(rig.online) + 1, 60)
    assert "Tessa" in [each.name for each in beside(rig, "Gorm")]
    stage(rig, "queue Gorm finish")
    wait_until_online_are(rig, set())
    assert len(rig.bots) == 19


def test_a_long_world_tick_slows_the_filling(rig):
    rig.apply(SLOW + QUEUES)
    rig.world.faults.lag_ms = 1000
    rig.run(12)
    stage(rig, "queue Tessa warsong")
    rig.run(10)
    assert 0 < len(rig.bots) < 5


def test_it_survives_a_kill_at_every_step_and_a_reload_of_the_script(rig):
    def kill_after_each_step(done):
        steps = set()
        while not done():
            known = len(steps)
            rig.engine.listeners.append(lambda entry: steps.add((entry.kind, entry.state)))
            rig.until(lambda known=known: done() or len(steps) > known, 90)
            rig.kill_engine()
            rig.start_engine()
        return {kind for kind, state in steps if state == "pending"}

    rig.apply(POOL % 1)
    rig.apply(POOL % 0 + "loader: {interval_ms: 20, initial_delay_s: 0, surplus: drain}")
    rig.apply(POOL % 0 + SLOW + QUEUES)
    stage(rig, "queue Tessa dungeon healer")
    steps = kill_after_each_step(lambda: len(beside(rig)) == 4)
    assert steps == {"create", "call_up", "update", "enlist"}
    rig.world.command("reload ale")
    rig.run(5)
    assert len(beside(rig)) == len(rig.bots) == 4
    stage(rig, "queue Tessa leave")
    assert kill_after_each_step(lambda: not rig.online) == {"discharge", "logout"}


def test_without_the_module_the_wait_is_seen_and_the_plan_says_what_is_lacking(
    sqlite_databases, make_rig
):
    rig = make_rig(sqlite_databases)
    rig.world.add_human("Tessa", level=20, online=True)
    rig.apply(QUEUES)
    stage(rig, "queue Tessa warsong")
    rig.run(12)
    (queue,) = rig.status["queues"]
    assert (queue["humans"], queue["waiting_s"] >= 5) == (["Tessa"], True)
    assert "mod-realmctl" in queue["problem"]
    assert "realmctl module install" in plan_text(rig.diff())
    assert (rig.bots, rig.status["converged"]) == ({}, True)
