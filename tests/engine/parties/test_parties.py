"""Parties and dungeon visits, from the realm file to the simulated worldserver and back."""

import json

import pytest

from reconciler.engine.report.explain import day_of
from reconciler.engine.state.observe import look
from reconciler.render.plan import plan_text

DEADMINES = 36
THREE = """
identities:
  Tank: {race: human, class: warrior, spec: protection, level: 18, activities: [dungeon]}
  Healer: {race: human, class: priest, spec: holy, level: 18, activities: [dungeon]}
  Damage: {race: human, class: mage, level: 18, activities: [dungeon]}
realm: {timezone: UTC}
"""
VISITING = THREE + "parties: {instances: true}"
POOL = "realm: {timezone: UTC}\npools: {alliance: {persistent: {target: 6, levels: [30-31]}}}\n"


def groups(rig):
    return {player.group for player in rig.world.players.values()} - {None}


def inside(rig):
    return {name for name, p in rig.world.players.items() if p.position.map == DEADMINES}


def is_clean(rig):
    """Nobody is in a group or a dungeon, or bound to one, in the world or on record."""
    world = rig.world.world
    left_over = world.group_of or inside(rig) or any(world.binds.values())
    return len(rig.online) == 3 and not (left_over or actual(rig).inventory.parties)


def actual(rig):
    return look(rig.game, rig.store, rig.clock())


def until(rig, holds, within_s=240):
    """Coarser than the rig's own, since a party's steps are seconds apart."""
    deadline = rig.clock() + within_s
    while not holds():
        assert rig.clock() < deadline, [(e.kind, e.name, e.reason) for e in rig.journal()[-12:]]
        rig.run(2, 0.5)


@pytest.fixture
def visit(rig):
    rig.clock.advance(-rig.clock() % 3600 + 600)
    rig.apply(VISITING)
    until(rig, lambda: len(inside(rig)) == 3)
    return rig


def test_a_party_meets_follows_its_leader_and_goes_back_to_its_own_days(rig):
    rig.apply(POOL + "parties: {share: 0.5}")
    days = dict(rig.engine.view.actual.inventory.days)
    until(rig, lambda: groups(rig))
    rig.run(10)
    leader, *others = min(groups(rig), key=lambda group: group.id).online
    for other in others:
        assert other.distance_to(leader.position) < 80
        assert (other.ai.master, "follow" in other.strategies) == (leader, True)
    assert "follow" not in leader.strategies
    (party, *_) = actual(rig).inventory.parties.values()
    bot = actual(rig).inventory.bots[party.members[1].key]
    shown = day_of(rig.store, actual(rig), rig.desired, bot).slots
    hour = rig.desired.local(rig.clock()).hour
    assert shown[hour] == party.goal != days[bot.key].slots[hour]
    assert shown[:hour] == days[bot.key].slots[:hour]
    assert "Routine: parties for 50% of pool bots; now" in plan_text(rig.diff())
    assert rig.diff().converged

    rig.declare(POOL)
    until(rig, lambda: not (groups(rig) or actual(rig).inventory.parties))
    rig.run(5)
    assert [other.ai.master for other in others] == [None] * len(others)
    state = rig.engine.view.actual
    hours = {rig.desired.local(rig.clock() - late).hour for late in (0, 600)}
    for other in others:
        key = rig.bots[other.name].key
        assert state.in_flight.duties[other.guid].doing in {days[key].slots[h] for h in hours}
    assert {"party", "part"} <= {entry.kind for entry in rig.journal(name=leader.name)}


def test_a_visit_is_shown_and_ends_with_its_hours(api, on_rig, visit):
    rig = visit
    rig.run(12, 0.5)
    (party,) = api.get("/api/parties", "viewer").json()["parties"]
    assert (party["leader"], party["place"]) == ("Tank", "The Deadmines")
    assert json.loads(on_rig("parties", "--format", "json").out)["parties"] == [party]
    assert "Healer (18 healer)" in on_rig("parties").out
    assert "realmctl_party_members 3.0\n" in api.get("/metrics").text
    assert rig.status["parties"] == {"parties": 1, "members": 3, "instances": 1}
    why = on_rig("why", "Damage").out
    assert "a party of bots" in why
    assert "led by Tank; dungeon: The Deadmines" in why
    assert "dungeon  The Deadmines  (now)" in on_rig("day", "Damage").out
    assert all(rig.world.world.binds[p.guid] == {DEADMINES} for p in rig.world.players.values())

    (stored,) = actual(rig).inventory.parties.values()
    rig.clock.advance(stored.ends - rig.clock())
    until(rig, lambda: is_clean(rig), within_s=30)


def wipe(rig):
    for name in inside(rig):
        rig.world.kill(name)


def relog_the_healer(rig):
    rig.world.logout("Healer")


def crash_the_worldserver(rig):
    rig.world.command("saveall")
    rig.run(1)
    rig.world.crash()
    rig.world.start()


def reload_the_script(rig):
    rig.until(lambda: rig.transport.next_due() is None)
    rig.world.lua("ReloadALE()")


def crash_both(rig):
    rig.kill_engine()
    crash_the_worldserver(rig)
    rig.start_engine()


@pytest.mark.parametrize(
    "mishap", [wipe, relog_the_healer, crash_the_worldserver, reload_the_script, crash_both]
)
def test_a_party_is_brought_out_and_unbound_after(visit, mishap):
    mishap(visit)
    until(visit, lambda: is_clean(visit), within_s=50)
    until(visit, lambda: all(p.alive and p.zone == 1519 for p in visit.world.players.values()))


def test_a_visit_outlives_realmctl_and_a_fallen_member_comes_back_in(visit):
    rig, (group,) = visit, groups(visit)
    rig.kill_engine()
    rig.start_engine()
    rig.world.kill("Damage")
    until(rig, lambda: "Damage" not in inside(rig))
    until(rig, lambda: len(inside(rig)) == 3, within_s=20)
    rig.run(10, 0.5)
    assert (groups(rig), len(inside(rig))) == ({group}, 3)


def test_a_party_that_was_made_but_never_recorded_is_ended(rig):
    rig.clock.advance(-rig.clock() % 3600 + 600)
    rig.declare(VISITING)
    rig.until(lambda: groups(rig))
    rig.kill_engine()
    assert not actual(rig).inventory.parties
    rig.start_engine()
    until(rig, lambda: len(inside(rig)) == 3)
    assert {e.reason for e in rig.journal(kinds=["part"])} == {"its party is not on record"}


def test_a_human_invites_a_bot_out_of_a_party(visit):
    rig = visit
    rig.world.add_human("Grom", online=True, race=2)
    rig.world.add_human("Zaku", online=True)
    zaku = rig.world.player("Zaku")
    assert not rig.world.invite("Grom", "Damage")
    assert len(rig.world.player("Tank").group.members) == 3
    assert rig.world.invite("Zaku", "Damage")
    rig.run(20, 0.5)
    damage = rig.world.player("Damage")
    assert (damage.group, damage.ai.master) == (zaku.group, zaku)
    assert len(rig.world.player("Tank").group.members) == 2
    rig.world.leave_group("Zaku")
    until(rig, lambda: "Damage" not in inside(rig), within_s=40)
    assert not rig.world.world.binds[damage.guid]
