"""Who is online when, and whose logout waits. The clock starts on a Monday at noon."""

from collections import Counter

from reconciler.model.catalog import CLASSES
from tests.support.rig import DRAINING

HOUR_S, WARSONG_GULCH = 3600, 3277
RAIDERS = """
realm: {timezone: UTC}
teams:
  raiders:
    members: [Brannoc]
    fill: %s
    level: 20
    schedule: [{days: [mon], from: "19:00", to: "21:00"}]
identities:
  Brannoc: {race: dwarf, class: warrior, role: tank, schedule: [{from: "11:00", to: "13:00"}]}
"""


def roles(rig):
    bots = map(rig.world.player, rig.online)
    return Counter(str(CLASSES[bot.class_id].specs[bot.spec].role) for bot in bots)


def test_the_same_team_comes_each_week_beside_a_member_s_own_hours(rig):
    rig.apply(RAIDERS % "{healer: 1, damage: 2}")
    assert rig.online == {"Brannoc"} and len(rig.rows) == 4
    rig.skip(2 * HOUR_S)
    assert rig.online == set()
    rig.skip(5.5 * HOUR_S)
    raid = rig.online
    assert roles(rig) == {"tank": 1, "healer": 1, "damage": 2}
    assert {rig.world.player(name).level for name in raid} == {20}
    rig.skip(24 * HOUR_S)
    assert rig.online == set()
    rig.skip(6 * 24 * HOUR_S)
    assert rig.online == raid

    rig.apply(RAIDERS % "{healer: 1, damage: 1}")
    assert rig.online < raid and len(rig.rows) == 4
    rig.apply(RAIDERS % "{healer: 1, damage: 2}")
    assert rig.online == raid


def test_a_logout_waits_for_a_human_s_group_and_for_a_battle_and_the_plan_says_so(rig):
    def realm(state, target):
        brannoc = f"identities: {{Brannoc: {{race: dwarf, class: warrior, state: {state}}}}}"
        return f"{DRAINING}pools: {{horde: {{persistent: {target}}}}}\n{brannoc}"

    rig.world.add_human("Zaku", online=True)
    rig.apply(realm("online", 1))
    (fighter,) = rig.online - {"Brannoc"}
    rig.world.invite("Zaku", "Brannoc")
    rig.world.zone(fighter, WARSONG_GULCH)
    rig.run(2)
    rig.apply(realm("offline", 0))
    notes = " ".join(rig.plan.notes)
    assert len(rig.online) == 2 and "human's group" in notes and "battleground" in notes
    rig.world.leave_group("Zaku")
    rig.world.zone(fighter, 14)
    rig.until(lambda: not rig.online)
