"""The operator's lane: any ALE method by name, raw Lua, commands and further hooks."""

from tests.support.script_calls import covers


@covers("op:global op:player op:playerbotAI GetObjectType")
def test_methods_are_found_by_name_and_their_results_come_back_typed(realm):
    bot = realm.bot(level=9)

    def call(kind, method, *args):
        return realm.ok(kind, method=method, args=args, player=bot.name)

    described = {"$type": "Player", "name": bot.name, "guid": bot.guid}
    assert call("global", "GetPlayerByGUID", {"$guid": bot.guid}) == [described]
    assert call("global", "GetPlayerByName", "Nobody") == [None]
    assert call("player", "GetLevel") == [9]
    assert call("player", "GetGUID") == [{"$type": "int64", "value": str(bot.guid)}]
    assert len(call("player", "GetLocation")) == 4
    assert call("player", "IsInMap", bot.typed) == [True]
    assert call("playerbotAI", "HasStrategy", "follow", 1) == [True]


def test_mistakes_are_answered_and_harm_nothing(realm):
    bot = realm.bot()
    unknown = realm.do("player", player=bot.name, method="GetLevl")
    assert (unknown["code"], "did you mean GetLevel?" in unknown["error"]) == ("unsupported", True)
    bad = realm.do("player", player=bot.name, method="SetLevel", args=[300])
    assert (bad["code"], "less than or equal to 255" in bad["error"]) == ("failed", True)
    assert realm.refusal("global", method="dofile", args=["x"]) == "unsupported"
    assert "ran for too long" in realm.do("raw", source="while true do end")["error"]
    assert bot.get("p:GetLevel()") == 1


def test_a_player_is_invalid_after_the_call_that_supplied_it(realm):
    realm.bot().run("Conformance.kept = p")
    assert "invalidated" in realm.do("raw", source="return Conformance.kept:GetName()")["error"]


@covers("op:command")
def test_reload_ale_as_a_command_is_made_safe(realm):
    for _ in range(3):
        boot = realm.peer.boot
        realm.ok("command", command="reload ale")
        realm.until(lambda boot=boot: realm.peer.boot != boot and realm.peer.synced)
    assert realm.lua("return Conformance") is None


@covers("op:hooks RegisterGuildEvent RegisterBGEvent RegisterTicketEvent")
def test_hooks_of_every_family_can_be_subscribed_and_removed(realm):
    bot = realm.bot()
    families = ("guild", "group", "bg", "ticket", "all_creature")
    realm.ok("hooks", hooks=[["player", 13], ["server", 9], *([each, 1] for each in families)])
    assert realm.refusal("hooks", hooks=[["player", 999]]) == "invalid"
    bot.run("p:SetLevel(2)")
    realm.ok("hooks", hooks=[])
    bot.run("p:SetLevel(3)")
    realm.until(lambda: len(bot.events("level")) == 2)
    assert bot.hooks() == [(13, [1])]
