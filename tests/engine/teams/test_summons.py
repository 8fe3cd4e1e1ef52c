"""A team is brought to a human and sent home, by the engine and the real Lua script."""

import json

import pytest

from reconciler.engine.operator import teams
from reconciler.engine.state.observe import look
from reconciler.model.errors import RealmctlError
from reconciler.model.teams import SUMMONS_S
from simulator.factory import ATTUNEMENTS
from simulator.gamedata import INSTANCES
from tests.support.http import Api

MOLTEN_CORE, WARSONG_GULCH = 2717, 3277
RAIDERS = """
guilds: {Night Watch: {leader: Brannoc}}
teams:
  raiders:
    members: [Brannoc]
    fill: {healer: 1, damage: 3}
    level: 70
    guild: Night Watch
    gear: {item_level: 80, enchants: true}
    schedule: []
identities: {Brannoc: {race: dwarf, class: warrior, role: tank, recruitable_by: nobody}}
"""
PAIR = "teams: {raiders: {fill: {damage: 2}, faction: alliance, level: 9, schedule: []}}\n"


def summon(rig, to="Zaku", team="raiders"):
    now = rig.clock()
    return teams.summon(rig.store, look(rig.game, rig.store, now), team, to, "test", now)


def dismiss(rig):
    now = rig.clock()
    return teams.dismiss(rig.store, look(rig.game, rig.store, now), "raiders", "test", now)


def answered(rig, asked):
    def ended():
        count = rig.status["teams"][0]
        return count["asked_at"] == asked["asked_at"] and not count["awaited"] and count

    rig.until(lambda: rig.status["teams"] and ended())
    return ended()


def prepare(rig, text=PAIR):
    rig.world.add_human("Zaku")
    human = rig.world.login("Zaku")
    rig.apply(text)
    return human


def company(human):
    return {each.name for each in human.group.online} - {human.name} if human.group else set()


def test_a_team_comes_dressed_as_a_raid_and_goes_home_when_dismissed(rig):
    human = prepare(rig, RAIDERS)
    assert len(rig.bots) == 5 and not rig.online
    rig.world.zone("Zaku", MOLTEN_CORE)

    assert answered(rig, summon(rig))["left_out"] == {}
    rig.run(40, 1)
    assert company(human) == set(rig.bots) and human.group.raid
    assert human.group.members[0] == human.guid
    for bot in map(rig.world.player, rig.bots):
        assert bot.distance_to(human.position) < 12
        assert bot.ai.master is human and "follow" in bot.strategies
        assert (bot.level, bot.guild.name) == (70, "Night Watch")
        assert {item.template.item_level for item in bot.gear.values()} <= set(range(76, 81))
        assert all(item.enchant for item in bot.gear.values())
    # The leader was dressed when it came to found the guild.
    for bot in map(rig.world.player, set(rig.bots) - {"Brannoc"}):
        assert (bot.glyphs, bot.rewarded_quests) == (5, set(ATTUNEMENTS))
    assert rig.status["teams"][0]["summoned"] == 5 and rig.status["converged"]
    assert {entry.pool for entry in rig.journal(kinds=["summon"])} == {"team/raiders"}

    answered(rig, dismiss(rig))
    rig.converge()
    assert human.group is None and not rig.online
    assert [row["name"] for row in rig.rows.values() if row["map"] in INSTANCES] in ([], ["Zaku"])


def test_a_small_team_is_a_party_and_one_that_is_sent_away_is_not_fetched_back(rig):
    human = prepare(rig)
    answered(rig, summon(rig))
    first, second = sorted(rig.bots)
    assert company(human) == {first, second} and not human.group.raid
    rig.world.kick(first)
    rig.until(lambda: rig.online == {second})
    rig.run(20, 1)
    assert company(human) == {second} == rig.online
    answered(rig, summon(rig))
    assert company(human) == {first, second}


@pytest.mark.parametrize("moment", ["asked", "sent", "half"])
def test_a_summons_and_a_dismissal_outlive_a_kill(rig, moment):
    human = prepare(rig)

    def survive(asked, kind):
        wanted = {"asked": None, "sent": "pending", "half": "succeeded"}[moment]
        rig.until(lambda: not wanted or wanted in {e.state for e in rig.journal(kinds=[kind])})
        rig.kill_engine()
        rig.run(2, 1)
        rig.start_engine()
        assert answered(rig, asked)["left_out"] == {}

    survive(summon(rig), "summon")
    assert company(human) == set(rig.bots) and len(rig.rows) == 3
    survive(dismiss(rig), "dismiss")
    rig.until(lambda: not rig.online)


def test_a_raid_waits_ten_minutes_for_a_human_who_lost_the_connection(rig):
    human = prepare(rig)
    rig.world.zone("Zaku", MOLTEN_CORE)
    answered(rig, summon(rig))
    rig.world.logout("Zaku")
    rig.run(540, 10)
    assert {rig.world.player(name).zone for name in rig.bots} == {MOLTEN_CORE}
    assert company(human) == set(rig.bots)
    rig.run(90, 10)
    rig.until(lambda: not rig.online)


def test_a_summons_that_nobody_carried_out_lapses(rig):
    human = prepare(rig)
    rig.stop_engine()
    summon(rig)
    assert [step.kind for step in rig.diff().actions] == ["login", "login"]
    rig.clock.advance(SUMMONS_S)
    rig.start_engine()
    rig.converge()
    assert human.group is None and not rig.online


def test_a_member_in_another_players_group_is_left_there(rig):
    human = prepare(rig, PAIR.replace(", schedule: []", ""))
    rig.world.add_human("Mira")
    other, (taken, free) = rig.world.login("Mira"), sorted(rig.bots)
    rig.world.invite("Mira", taken)
    rig.world.enter_combat("Zaku")
    asked = summon(rig)
    rig.run(8, 1)
    assert rig.status["teams"][0]["awaited"][free] == "Zaku is in combat"
    rig.world.leave_combat("Zaku")
    assert answered(rig, asked)["left_out"] == {taken: f"{taken} is in another player's group"}
    assert (company(human), company(other)) == ({free}, {taken})
    answered(rig, dismiss(rig))
    assert (company(human), company(other)) == (set(), {taken})


def test_what_can_not_be_summoned_is_refused_and_nothing_is_stored(rig):
    prepare(rig, PAIR + "identities: {Ulla: {race: orc, class: rogue}}")
    rig.world.add_human("Mira")
    rig.world.add_human("Gorm", race=2)
    rig.world.login("Gorm")
    rig.world.zone("Zaku", WARSONG_GULCH)
    rig.run(6, 1)
    for team, to, says in [
        ("raider", "Zaku", "did you mean 'raiders'"),
        ("raiders", "Zakuu", "did you mean 'Zaku'"),
        ("raiders", "Mira", "Mira is offline"),
        ("raiders", "Ulla", "Ulla is a bot"),
        ("raiders", "Gorm", "Gorm is of the horde"),
        ("raiders", "Zaku", "in a battleground"),
    ]:
        with pytest.raises(RealmctlError, match=says):
            summon(rig, to, team)
    assert dismiss(rig)["asked_at"] is None
    assert not rig.journal(kinds=["team"])


def test_the_routes_are_the_operators(rig):
    human = prepare(rig)
    body = {"team": "Raiders", "to": "zaku"}
    with Api(rig) as api:
        assert api.request("POST", "/api/teams/summon", "viewer", json=body).status_code == 403
        unknown = api.request("POST", "/api/teams/dismiss", "operator", json={"team": "x"})
        assert unknown.status_code == 404
        answered(rig, api.request("POST", "/api/teams/summon", "operator", json=body).json())
        assert company(human) == set(rig.bots)
        gone = api.request("POST", "/api/teams/dismiss", "operator", json={"team": "raiders"})
        answered(rig, gone.json())
    assert human.group is None


def test_the_commands_wait_for_the_service_and_why_and_status_tell(rig, on_rig, monkeypatch):
    human = prepare(rig, PAIR.replace("level: 9", "guild: Ravens"))
    rig.world.guild("Ravens", "Zaku")
    rig.skip(60)
    monkeypatch.setattr("realmctl.commands.team.time.sleep", lambda _: rig.tick())
    done = on_rig("team", "summon", "raiders", "--to", "Zaku")
    assert (done.code, done.out) == (0, "2 of raiders are with Zaku.\n")
    told = " ".join(on_rig("why", min(company(human))).out.split())
    assert "Team raiders Guild Ravens, rank 4 Schedule it is online only when summoned" in told
    assert "raiders 2 2 2" in " ".join(on_rig("status").out.split())
    assert json.loads(on_rig("team", "dismiss", "raiders", "--format", "json").out)["done"]
    assert human.group is None
