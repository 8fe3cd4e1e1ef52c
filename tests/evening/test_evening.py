"""In order: each builds on the realm that the last one left. Pass -s for the waiting times."""

import math
import time
from collections import Counter

import pytest

from reconciler.game.character_rows import read_character
from tests.client.battlegrounds import WARSONG_GULCH
from tests.client.dungeon_finder import Role
from tests.client.guilds import ask_roster
from tests.support.conformance import ORC, WARRIOR
from tests.support.evening import wait_for

RANDOM_CLASSIC, RANDOM_NORTHREND, WARSONG_MAP, PALADIN, SHAMAN = 258, 261, 489, 2, 7
STEALTHY = 4, 11
BRANNOC = "identities: {Brannoc: {race: dwarf, class: warrior, level: 20, zone: Elwynn Forest%s}}\n"
QUEUES = "queues: {dungeon_finder: true, battlegrounds: true}\n"
RAID = """
guilds: {Night Watch: {leader: Brannoc, pool_members: 3}}
teams:
  raiders:
    fill: {tank: 2, healer: 6, damage: 17}
    faction: alliance
    level: 60
    guild: Night Watch
    gear: {quality: epic, item_level: 66, enchants: true}
    schedule: []
"""


def realm(each_side=20, more="", brannoc=""):
    pool = f"{{persistent: {each_side}}}"
    return f"pools: {{alliance: {pool}, horde: {pool}}}\n{BRANNOC % brannoc}{more}"


def bots_online(evening):
    return evening.get("status")["online"]["bots"]


def test_apply_brings_up_200_bots(evening):
    evening.write(realm(100))
    assert evening.run("doctor").code == 0
    evening.ok("apply", "--yes", "--timeout", 600)
    evening.ok("diff")
    person = evening.person()
    wait_for(lambda: person.who().matches >= 49, every_s=2)
    assert sum(row.online for row in evening.characters()) == 202


def test_a_player_talks_with_a_resident_and_keeps_a_bot_through_a_drain(evening):
    person = evening.person(20)
    protected = f"protected: [{person.name}]\n"
    evening.serve(realm(100, protected))
    evening.bring(person, "Brannoc")
    person.chat.whisper("Brannoc", "who r u")
    print("\n", person.chat.wait_for("Brannoc", sender="Brannoc", mode="whisper").text)
    person.party.recruit("Brannoc")
    time.sleep(4)
    person.chat.say("thanks for coming", "party")
    print(person.chat.wait_for(sender="Brannoc", mode="party").text)
    assert len(person.chat.heard(sender="Brannoc", mode="party")) == 1

    others = person.who(levels=(15, 25)).players.values()
    bot = next(x.name for x in others if x.class_id not in (WARRIOR, *STEALTHY))
    start = evening.bring(person, bot).position
    person.party.recruit(bot)
    person.legs.run_to((start.x + 20, start.y, start.z))
    # Seen from above, since the client runs level and the bot keeps to the ground.
    here = person.me.position[:2]
    person.until(lambda: math.dist(person.around.player(bot).position[:2], here) < 8, 40)
    evening.write(realm(0, protected))
    wait_for(lambda: bots_online(evening) == 2, 180)
    assert person.party.members[bot].online

    evening.call(person.name, "DealDamage", {"$player": person.name}, 1_000_000)
    assert evening.call(person.name, "IsAlive") and person.me.health < person.me.max_health
    person.party.leave()
    evening.serve(realm(20))
    evening.ok("diff")


@pytest.mark.parametrize(
    "level,role,dungeon,kind",
    [
        (20, Role.DAMAGE, RANDOM_CLASSIC, {}),
        (20, Role.TANK, RANDOM_CLASSIC, {}),
        (45, Role.HEALER, RANDOM_CLASSIC, {"race": ORC, "class_id": SHAMAN}),
        (75, Role.HEALER, RANDOM_NORTHREND, {"class_id": PALADIN}),
    ],
)
def test_one_who_queues_alone_is_in_a_dungeon_within_a_minute(evening, level, role, dungeon, kind):
    evening.serve(realm(20, QUEUES))
    person, began = evening.person(level, **kind), time.monotonic()
    outside = person.legs.map
    person.dungeon_finder.join(dungeon, roles=role)
    person.dungeon_finder.accept(within=60)
    person.until(lambda: person.legs.map != outside and len(person.around.players()) == 4, 60)
    print(f"\nlevel {level} {role.name}: inside after {(waited := time.monotonic() - began):.0f} s")
    roles = Counter([role, *(each.roles & ~Role.LEADER for each in person.party.members.values())])
    assert waited < 60 and roles == {Role.TANK: 1, Role.HEALER: 1, Role.DAMAGE: 3}
    assert all(abs(bot.level - level) <= 2 for bot in person.around.players().values())
    entered = f"journal?kind=queue&name={person.name}"
    assert wait_for(lambda: evening.get(entered)["entries"])[0]["after"]["got_in"]
    person.party.leave()
    wait_for(lambda: bots_online(evening) == 41 and not evening.get("status")["queues"])


def test_one_who_queues_alone_is_in_a_full_battle_within_two_minutes(evening):
    evening.serve(realm(20, QUEUES))
    person, began = evening.person(25), time.monotonic()
    person.battlegrounds.join(WARSONG_GULCH)
    person.battlegrounds.accept(WARSONG_GULCH, within=120)
    entered = time.monotonic() - began
    person.until(lambda: person.legs.map == WARSONG_MAP and len(person.party.members) == 9, 120)
    (queue,) = wait_for(
        lambda: [q for q in evening.get("status")["queues"] if len(q["bots"]) == 19]
    )
    waited = time.monotonic() - began
    print(f"\nWarsong Gulch: inside after {entered:.0f} s, and full after {waited:.0f} s")
    time.sleep(10)
    assert {evening.call(name, "GetMapId") for name in queue["bots"]} == {WARSONG_MAP}
    assert waited < 120

    evening.stop_service(kill=True)
    person.battlegrounds.leave(WARSONG_GULCH)
    evening.serve(realm(20, QUEUES))
    wait_for(lambda: bots_online(evening) == 41)


def test_a_party_of_bots_passes(evening):
    evening.serve(realm(40, "parties: {share: 0.5, instances: true}\ntravel: {walk: true}\n"))

    def roaming():
        parties = evening.get("parties")["parties"]
        return [
            [member["name"] for member in party["members"]]
            for party in parties
            if party["faction"] == "alliance" and party["goal"]["intent"] in ("grind", "wander")
        ]

    leader, *others = wait_for(roaming, 180)[0]
    time.sleep(15)
    person = evening.person(80)
    seen = evening.bring(person, leader)
    start = seen.position
    person.until(lambda: seen.position.distance(start) > 15, 120)
    person.until(lambda: all(person.around.player(name).distance(seen) < 30 for name in others), 60)


def test_a_team_of_25_is_summoned_and_is_in_its_guild(evening):
    evening.serve(realm(20, RAID))
    person, began = evening.person(60), time.monotonic()
    evening.ok("team", "summon", "raiders", "--to", person.name)
    print(f"\n25 summoned in {time.monotonic() - began:.0f} s")
    person.until(lambda: len(person.party.members) == 25)
    # The server shows a newcomer some ticks after it has landed.
    person.until(lambda: person.party.members.keys() <= person.around.players().keys(), 3)
    near = person.around.players()
    assert all(near[name].distance(person.me) < 25 for name in person.party.members)
    wait_for(lambda: person.who(guild="Night Watch").matches == 29, every_s=2)
    evening.gm(f'guild invite {person.name} "Night Watch"')
    roster = ask_roster(person.connection)
    assert roster["Brannoc"].rank == 0 and roster.keys() > person.party.members.keys()
    evening.ok("team", "dismiss", "raiders")
    person.until(lambda: not person.party.members)


def test_a_crash_of_the_worldserver_doubles_and_loses_nobody(evening):
    evening.serve(realm(20, RAID))
    before = {row.name for row in evening.characters()}
    evening.crash_worldserver()
    wait_for(lambda: evening.get("journal?kind=crash")["entries"], 120)
    evening.serve(realm(20, RAID))
    assert bots_online(evening) == 41 and {row.name for row in evening.characters()} == before


def test_an_erased_resident_and_its_lost_levels_are_restored(evening):
    def likeness():
        (row,) = evening.game.named("Brannoc")
        rows = read_character(evening.game.characters, row.guid)
        items = sorted(item["itemEntry"] for item in rows["item_instance"])
        return row.level, row.guild, rows["characters"][0]["money"], items

    def restore():
        assert "realmctl suspend" in evening.run("restore", "Brannoc", "--yes").err
        evening.ok("suspend")
        evening.write(offline)
        time.sleep(3)
        evening.ok("restore", "Brannoc", "--yes")
        assert likeness() == before
        evening.ok("resume")

    evening.serve(realm(20, brannoc=", state: paused"))
    evening.call("Brannoc", "SetCoinage", 123_456)
    offline = realm(20, brannoc=", state: offline")
    evening.serve(offline)
    wait_for(lambda: not evening.game.named("Brannoc")[0].online)
    before = likeness()
    assert before[2] == 123_456
    evening.serve(realm(20, brannoc=", state: deleted"))
    assert not evening.game.named("Brannoc")
    restore()

    evening.serve(realm(20).replace("level: 20", "level: 6"))
    assert evening.call("Brannoc", "GetLevel") == 6
    evening.stop_service()
    restore()
    evening.serve(realm(20))
    assert evening.call("Brannoc", "GetLevel") == 20


def test_uninstall_leaves_the_people_and_nothing_else(evening):
    evening.serve(realm(20))
    evening.stop_service()
    people = {row.name for row in evening.characters() if row.name[:2] == "Cf"}
    done = evening.ok("uninstall", "--erase-bots", "--yes", "--format", "json").json
    assert done["done"] and (evening.folder / done["archive"]).exists() and done["files"]
    assert {row.name for row in evening.characters()} == people
    assert "Nothing of realmctl's is left" in evening.ok("uninstall", "--yes").out
    assert "Connected players" in evening.gm("server info")
