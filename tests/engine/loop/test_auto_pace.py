"""`interval_ms: auto`, on a server whose ticks grow with the logins that land in them."""

from itertools import pairwise
from statistics import mean

from tests.support.peer import SCRIPT

WESTFALL = 40
RELEASED_SCRIPT = SCRIPT.parents[1] / "tests/released/1507b34/azerothai_bridge.lua"


def fill(rig, bots, levels="{1-10: 1}"):
    rig.apply(
        "loader: {interval_ms: auto, initial_delay_s: 0}\nmaintenance: {enabled: false}\n"
        f"pools: {{alliance: {{persistent: {{target: {bots}, levels: {levels}}}}}}}\n"
    )


def refill(rig, *, base_ms, login_ms, human=None):
    """Restarts the worldserver. Gives the ticks from the first login to the last, and who came."""
    bots = len(rig.online)
    rig.world.restart()
    if human:
        rig.world.login(human)
    ticks, came, landed = [], [], 0
    while len(came) < bots:
        tick_ms = max(50, base_ms + landed * login_ms)
        rig.world.faults.lag_ms += tick_ms - rig.world.world.diff_ms
        rig.tick(tick_ms / 1000)
        new = sorted(rig.online - set(came))
        came, landed = came + new, len(new)
        ticks += [tick_ms] * bool(came)
        assert sum(ticks) < 120_000
    return ticks, came


def per_second(ticks, came):
    return len(came) * 1000 / sum(ticks)


def test_it_goes_as_fast_as_the_limit_allows_and_settles_below_it(rig):
    rig.world.add_human("Zaku")
    fill(rig, 120)
    light = refill(rig, base_ms=10, login_ms=2)
    assert per_second(*light) > 40

    slow, _ = refill(rig, base_ms=20, login_ms=70)
    assert max(slow[20:]) < 200
    ticks, came = refill(rig, base_ms=60, login_ms=25)
    assert 10 < per_second(ticks, came) < per_second(*light)
    stretches = [mean(ticks[at : at + 8]) for at in range(8, len(ticks) - 8, 8)]
    assert len(stretches) >= 3 and max(stretches) < 150
    assert max(abs(a - b) for a, b in pairwise(stretches)) < 30

    watched = refill(rig, base_ms=60, login_ms=25, human="Zaku")
    assert mean(watched[0]) - 60 < (mean(ticks) - 60) / 2
    assert "failed" not in {entry.state for entry in rig.journal()}


def test_a_server_that_is_always_over_the_limit_gets_its_bots_slowly_and_nothing_expires(rig):
    fill(rig, 15)
    ticks, came = refill(rig, base_ms=400, login_ms=0)
    assert 0.4 < per_second(ticks, came) < 0.7
    assert rig.condition("Reconciling")["reason"] == "Throttled" and rig.status["pace"]["auto"]
    assert not {"failed", "deferred"} & {entry.state for entry in rig.journal(kinds=["login"])}


def test_those_in_a_humans_zone_come_first_and_then_those_of_its_level(rig):
    rig.world.add_human("Zaku", level=50)
    fill(rig, 60, levels="{10: 5, 50: 1}")
    rig.world.login("Zaku")
    rig.world.zone("Zaku", WESTFALL)
    rig.stop_engine()
    players = {name: rig.world.player(name) for name in rig.online}
    for name in sorted(name for name in players if players[name].level == 10)[-3:]:
        rig.world.zone(name, WESTFALL)
    near = {name for name in players if players[name].zone == WESTFALL}
    peers = {name for name in players if players[name].level == 50} - near
    rig.world.stop()
    rig.world.start()
    rig.start_engine()
    before = len(rig.journal(kinds=["login"]))
    rig.world.login("Zaku")
    rig.run(10, 0.05)
    order = list(dict.fromkeys(entry.name for entry in rig.journal(kinds=["login"])[before:]))
    assert len(near) >= 3 and len(peers) >= 5
    assert set(order[: len(near)]) == near
    assert set(order[len(near) : len(near) + len(peers)]) == peers


def test_the_released_script_takes_auto_for_a_step_in_100_ms(make_rig, sqlite_databases):
    rig = make_rig(sqlite_databases, script=RELEASED_SCRIPT)
    fill(rig, 30)
    assert 8 < per_second(*refill(rig, base_ms=10, login_ms=0)) < 11


def test_with_a_slow_database_a_human_has_few_steps_ahead_of_it(rig):
    rig.world.add_human("Zaku", online=True)
    rig.world.faults.commit_delay = 3
    rig.declare("loader: {interval_ms: auto, initial_delay_s: 0}\npools: {horde: {persistent: 40}}")
    under_way = []
    for _ in range(40):
        rig.tick()
        under_way.append(rig.status["in_flight"])
    assert max(under_way[:12]) == 8


def test_with_nobody_there_routine_work_waits_until_all_logins_have_left(rig):
    fill(rig, 20)
    since = rig.clock()
    refill(rig, base_ms=400, login_ms=0)
    first_move = rig.journal(kinds=["move"], since=since)[0].time
    logins = [x.time for x in rig.journal(kinds=["login"], since=since) if x.state == "pending"]
    assert logins[-1] - logins[0] > 20 and first_move >= logins[-1]
