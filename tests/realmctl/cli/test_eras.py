"""Eras, game events and followers, through the engine, the script and the commands."""

from pathlib import Path

from reconciler.model.catalog import RIDING_SKILL
from simulator import scenes
from simulator.gamedata import FLYING_SPELLS, MOUNT_SPELLS, PRIMARY_PROFESSIONS
from tests.support.rig import DRAINING

PHASES = "realm: {timezone: UTC, era: classic, phases: [{from: 2027-01-06, era: tbc}]}\n"
PROGRESSION = f"""version: 1
{DRAINING}{PHASES}
pools: {{horde: {{persistent: {{target: 4, levels: {{30: 1, 60: 1, 70: 2}}}}}}}}
identities:
  Lyria: {{race: blood elf, class: mage}}
  Ulla: {{race: orc, class: rogue, level: 60, zone: Hellfire Peninsula}}
zones: {{Orgrimmar: {{schedule: [{{event: Brewfest, min_bots: 2}}]}}}}
"""


def trades(player):
    return {id_: skill.max for id_, skill in player.skills.items() if id_ in PRIMARY_PROFESSIONS}


def test_a_classic_realm_and_its_launch_day(rig, on_rig):
    Path("realm.yaml").write_text(PROGRESSION, encoding="utf-8")
    rig.apply(PROGRESSION)
    rig.skip(301)
    players = [rig.world.player(name) for name in rig.online]
    assert sorted(player.level for player in players) == [30, 30, 60, 60, 60]
    for player in players:
        riding = player.skills.get(RIDING_SKILL)
        assert (riding and riding.max) == {30: None, 60: 150}[player.level]
        assert bool(player.spells & MOUNT_SPELLS) == (player.level == 60)
        assert player.spells.isdisjoint(FLYING_SPELLS) and player.position.map in (0, 1)
        assert len(trades(player)) == 2 and max(trades(player).values()) <= 300
    assert not rig.journal(kinds=["maintain"])

    assert on_rig("diff", "realm.yaml").code == 0
    launch = on_rig("diff", "realm.yaml", "--at", "2027-01-06")
    assert launch.code == 1 and "Lyria" in launch.out and "the era is tbc" in launch.out
    assert "no game event runs" in launch.err

    def zones(*options):
        return {
            each["name"]: each for each in on_rig("zones", "--format=json", *options).json["zones"]
        }

    assert zones()["Nagrand"]["reason"] == "not in classic"
    then = zones("--at", "2027-01-06", "--event", "brewfest")
    assert then["Nagrand"]["enabled"] and then["Orgrimmar"]["wanted"] == 2
    assert "Brewfest" in on_rig("zones", "--event", "brewfast").err

    rig.skip(2 * 86_400)
    rig.skip(301)
    assert sorted(rig.world.player(name).level for name in rig.online) == [1, 30, 60, 60, 70, 70]
    assert rig.world.player("Ulla").position.map == 530
    benched = min(rig.bots.keys() - rig.online)
    assert "enough of its kind" in on_rig("why", benched).out
    rig.stop_engine()
    rig.world.restart()
    rig.start_engine()
    rig.converge()
    assert benched not in rig.online and len(rig.bots) == 8

    rig.apply(PROGRESSION.replace("2027-01-06", "2027-06-01"))
    assert "none until tbc starts on 2027-06-01" in on_rig("why", "Lyria").out
    assert "Lyria" not in rig.online and len(rig.rows) == 8


def test_a_bot_that_levels_gets_its_era_s_mount_and_stops_at_the_cap(rig):
    pool = "{target: 1, levels: [39], fixed_level: false}"
    rig.apply(f"realm: {{era: classic}}\npools: {{horde: {{persistent: {pool}}}}}")
    player = rig.world.player(*rig.online)
    for level, riding in ((40, 75), (60, 150)):
        assert not player.fixed_level
        rig.world.command(f"character level {player.name} {level}")
        rig.run(2)
        assert player.skills[RIDING_SKILL].max == riding and player.spells & MOUNT_SPELLS
    assert player.fixed_level and player.spells.isdisjoint(FLYING_SPELLS)
    rig.skip(301)
    assert player.fixed_level and rig.online == {player.name}


def test_a_game_event_s_window_follows_the_server_and_is_known_after_a_restart(rig):
    pool = "{target: 1, schedule: [{event: Hallow's End, target: 3}]}"
    rig.apply(DRAINING + f"pools: {{horde: {{persistent: {pool}}}}}")
    assert scenes.run(rig.world, "sim event start 12").ok
    rig.until(lambda: len(rig.online) == 3)
    rig.converge()
    rig.stop_engine()
    assert rig.diff().pools["horde/persistent"].target == 3
    rig.start_engine()
    rig.converge()
    assert len(rig.online) == 3 and not rig.journal(kinds=["logout"])
    assert not scenes.run(rig.world, "sim event pause 12").ok
    assert scenes.run(rig.world, "sim event stop 12").ok
    rig.until(lambda: len(rig.online) == 1)


def test_a_script_that_can_t_say_which_events_run_is_named_in_the_plan(rig):
    text = "pools: {horde: {persistent: {schedule: [{event: 12, target: 3}]}}}"
    assert "which game events are running" in rig.diff(text).notes[0]


def test_followers_come_for_a_new_level_and_a_restart_forgets_no_human(rig, on_rig):
    pool = "{target: 4, levels: [80], follow_humans: {share: 0.5, within: 2}}"
    rig.world.add_human("Zaku", online=True, level=10)
    rig.apply(DRAINING + f"pools: {{alliance: {{persistent: {pool}}}}}")
    assert len(rig.bots) == 4
    assert scenes.run(rig.world, "sim level Zaku 40").ok
    assert not scenes.run(rig.world, "sim level Nobody 40").ok
    rig.skip(6)
    near = {name for name in rig.online if abs(rig.world.player(name).level - 40) <= 2}
    assert len(near) == 2 and "follows a human of level 40" in on_rig("why", min(near)).out
    rig.stop_engine()
    rig.world.restart()
    rig.start_engine()
    rig.converge()
    assert near < rig.online and len(rig.bots) == 6
