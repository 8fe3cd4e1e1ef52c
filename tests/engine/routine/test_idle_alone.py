"""`loader.idle_alone`, from the realm file to the bots. `tests/conformance` has what wakes one."""

import pytest

REALM = """
loader: {{interval_ms: auto, initial_delay_s: 0, idle_alone: {on}}}
pools: {{alliance: {{persistent: {{target: 20, levels: {{20: 1}}}}}}}}
parties: {{share: 0.5}}
"""


@pytest.fixture
def rig(make_rig, sqlite_databases):
    return make_rig(sqlite_databases, module=True)


def asleep(rig):
    world = rig.world.world
    return {player.name for player in world.online(world.sleepers)}


def test_all_sleep_in_an_empty_realm_and_a_human_finds_its_zone_awake(rig):
    rig.apply(REALM.format(on="true"))
    rig.until(lambda: asleep(rig) == rig.online)
    rig.until(lambda: any(player.group for player in rig.world.players.values()), 900)
    rig.until(lambda: asleep(rig) == rig.online)
    zone = rig.world.player(min(rig.online)).zone
    rig.world.add_human("Zaku", level=20, online=True)
    rig.world.zone("Zaku", zone)
    rig.run(0.5)
    there = {name for name in rig.online if rig.world.player(name).zone == zone}
    assert there and asleep(rig) and not there & asleep(rig)

    rig.run(90)
    friend = rig.world.player(min(n for n in rig.online if rig.world.player(n).zone == zone))
    friend.money = 4321
    rig.world.logout("Zaku")
    rig.run(50)
    assert friend.name not in asleep(rig)
    rig.until(lambda: asleep(rig) == rig.online, 30)
    rig.run(1)
    assert rig.rows[friend.guid]["money"] == 4321


def test_the_setting_follows_the_file_and_outlasts_the_service(rig):
    rig.apply(REALM.format(on="false"))
    rig.run(10)
    assert not asleep(rig)
    rig.apply(REALM.format(on="true"))
    rig.until(lambda: asleep(rig) == rig.online, 30)
    rig.stop_engine()
    rig.world.command("reload ale")
    rig.run(1)
    rig.until(lambda: asleep(rig) == rig.online, 30)
    rig.apply(REALM.format(on="false"))
    assert not asleep(rig)
