"""A party of bots, its visit to a dungeon, and walks that keep a teleport out of sight."""

from math import dist

from reconciler.model.dungeons import DUNGEONS
from tests.support.conformance import WESTFALL, landing
from tests.support.peer import FLAGS
from tests.support.script_calls import covers

IN_PARTY, SIGHT = 1024, 100
DEADMINES = DUNGEONS[1581]
DOOR = [DEADMINES.map, *DEADMINES.entrance[:3]]


def place(character):
    return character.realm.lua(
        "local p = GetPlayerByName(...); return p and {p:GetMapId(), p:GetX(), p:GetY(), p:GetZ()}",
        character.name,
    ) or [None]


def apart(one, other):
    here, there = place(one), place(other)
    return dist(here[1:3], there[1:3]) if here[0] == there[0] else float("inf")


def binds(bot):
    query = "SELECT instance FROM character_instance WHERE guid = :guid"
    return [row.instance for row in bot.realm.sql(bot.realm.game.characters, query, guid=bot.guid)]


def party(realm, size, **kind):
    bots = [realm.bot(**kind) for _ in range(size)]
    for bot in bots:
        bot.direct("rest")
    realm.ok("party", members=[bot.target for bot in bots], lasts_s=600)
    return bots


@covers("op:party GroupCreate AddMember GetTeam GetGroupInvite IsLeader IsMember RemoveMember")
@covers("IsFull Disband IsLFGGroup IsBGGroup")
def test_bots_follow_their_leader_and_a_human_can_invite_one_away(realm):
    leader, second, third = party(realm, 3)
    assert third.event("party")["who"][FLAGS] & IN_PARTY
    assert third.get("ai:GetMaster():GetName()") == leader.name
    realm.run(6, step=0.25)
    assert ("follow" in third.strategies(), "follow" in leader.strategies()) == (True, False)
    human = realm.human()
    human.recruit(third)
    assert leader.get("p:GetGroup():GetMembersCount()") == 2
    realm.until(lambda: third.get("ai:GetMaster() and ai:GetMaster():GetName()") == human.name)
    human.recruit(leader)
    assert second.get("p:GetGroup() == nil and ai:GetMaster() == nil")


@covers("op:part UnbindInstance GetZ")
def test_a_party_shares_one_instance_and_is_brought_out_and_unbound(realm):
    leader, other = bots = party(realm, 2, level=20)
    leader.direct("dungeon", DOOR)
    realm.until(lambda: place(other)[0] == DEADMINES.map)
    assert other.get("p:GetZoneId()") == DEADMINES.zone
    realm.until(lambda: binds(leader) == binds(other) != [])
    for bot in reversed(bots):
        fields = {"dungeon": DEADMINES.map, "exits": [landing(WESTFALL)]}
        value = realm.when_free("part", target=bot.target, **fields)
        assert (value["brought_out"], value["who"][FLAGS] & ~4) == (True, 1)
    realm.until(lambda: binds(leader) == binds(other) == [])


@covers("MoveTo GetHeight GetMapById")
def test_a_bot_walks_out_of_sight_before_a_teleport_and_lands_out_of_sight(realm):
    bot, human = realm.bot(level=20), realm.human()
    home, walk = place(human), {"via": [], "open": True}
    fields = {"conduct": {"intent": "rest"}, "walk": walk}
    result = realm.do("direct", target=bot.target, point=landing(WESTFALL), **fields)
    assert "walking out of sight" in result["error"]
    realm.until(lambda: apart(bot, human) > SIGHT + 20, within=60, step=1)
    realm.when_free("direct", target=bot.target, point=landing(WESTFALL), **fields)
    assert bot.get("p:GetZoneId()") == WESTFALL

    realm.when_free("direct", target=bot.target, point=home, **fields)
    assert SIGHT < apart(bot, human) < 3 * SIGHT
    realm.until(lambda: apart(bot, human) < 10, within=90, step=1)
    realm.until(lambda: "stay" in bot.strategies())
