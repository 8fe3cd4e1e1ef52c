"""The operator's lane: all of ALE's API, and nothing else."""


def test_calls_take_and_give_typed_values(stage):
    guid = stage.bot("Brannoc")["guid"]
    stage.server.add_human("Zaku", online=True)
    brannoc = {"$type": "Player", "name": "Brannoc", "guid": guid}
    assert stage.ok("global", method="GetPlayerByGUID", args=[{"$guid": guid}]) == [brannoc]
    assert stage.ok("global", method="GetPlayerByName", args=["'); os.exit() --"]) == [None]
    assert brannoc in stage.ok("global", method="GetPlayersInWorld")[0]
    assert stage.ok("player", player="brannoc", method="GetGUID") == [
        {"$type": "int64", "value": str(guid)}
    ]
    assert len(stage.ok("player", player="Zaku", method="GetLocation")) == 4
    stage.ok("player", player="Zaku", method="Whisper", args=["Hi", 0, {"$player": "Brannoc"}])
    assert stage.server.player("Brannoc").heard[-1].text == "Hi"
    assert stage.ok("playerbotAI", player="Brannoc", method="HasStrategy", args=["nc"]) == [True]
    assert stage.refusal("playerbotAI", player="Zaku", method="GetState") == "invalid"
    assert stage.refusal("player", player="Nobody", method="GetLevel") == "absent"
    result = stage.do("player", player="Zaku", method="SetLevel", args=["high"])
    assert result["code"] == "failed" and "bad argument" in result["error"]
    stage.ok("command", command="character level Zaku 14")
    assert stage.server.player("Zaku").level == 14
    assert stage.refusal("command", command="saveall\nsaveall") == "invalid"


def test_only_ale_s_own_functions_are_in_reach(start, tmp_path):
    neighbour = tmp_path / "a_neighbour.lua"
    neighbour.write_text(
        "function Reward() CALLED = true end; Player.Reward = Reward; Open, Load = io.open, load"
    )
    stage = start(scripts=[neighbour], config={"AzerothAI.PollMs": 100})
    stage.bot("Brannoc")
    for method in ("load", "dofile", "require", "os", "os.exit", "_G", "Reward", "Open", "Load"):
        assert stage.refusal("global", method=method) == "unsupported"
    for method in ("Reward", "__gc", "__index", "__tostring"):
        assert stage.refusal("player", player="Brannoc", method=method) == "unsupported"
    for method in ("HttpRequest", "ClearPlayerEvents", "ClearServerEvents"):
        assert stage.refusal("global", method=method) == "forbidden"
    assert stage.refusal("raw", source="CALLED = true") == "forbidden"
    assert stage.server.lua("return CALLED") is None
    for kind, typed, meant in [
        ("global", "sendworldmesage", "SendWorldMessage"),
        ("player", "GetHelth", "GetHealth"),
        ("playerbotAI", "DoSpecificActon", "DoSpecificAction"),
    ]:
        assert f"did you mean {meant}?" in stage.do(kind, player="Brannoc", method=typed)["error"]


def test_raw_gives_values_and_errors_within_limits(stage):
    source = "return 1, nil, {a = {true}, [5] = 0/0}, print"
    assert stage.ok("raw", source=source) == [
        1,
        None,
        {"a": [True], "5": None},
        {"$type": "function"},
    ]
    for source, code, words in [
        ("return (", "invalid", "raw:1"),
        ("\x1bLua", "invalid", "Lua source"),
        ("error('boom')", "failed", "boom"),
        ("error({})", "failed", "table"),
        ("return ('x'):rep(70000)", "failed", "over 65536 bytes"),
        ("return ('\\1'):rep(20000)", "failed", "over 65536 bytes"),
        ("local t = {} t.t = t return t", "failed", "nests too deeply"),
        ("local t = {} for i = 1, 12 do t = {t, t, t, t, t} end return t", "failed", "over 65536"),
        ("while true do end", "failed", "too long"),
        ("while true do pcall(function() while true do end end) end", "failed", "too long"),
    ]:
        result = stage.do("raw", source=source)
        assert result["code"] == code and words in result["error"]
    assert stage.server.lua("return debug.gethook() == nil")


def test_hooks_are_added_and_removed_without_changing_the_outcome(stage):
    server, peer = stage.server, stage.peer
    guid = server.add_human("Zaku", online=True)
    stage.ok("hooks", hooks=[["player", 12], ["all_creature", 7], ["player", 12]])
    server.give_xp("Zaku", 30)
    server.hit("Zaku", 10)
    stage.run(0.3)
    zaku = server.player("Zaku")
    assert (zaku.xp, zaku.health) == (30, zaku.max_health - 10)
    gain, hit = peer.of("hook")
    assert (gain["family"], gain["event"], hit["family"]) == ("player", 12, "all_creature")
    assert gain["args"] == [{"$type": "Player", "name": "Zaku", "guid": guid}, 30, None, 0]

    for hook, code in [
        (["player", 59], "forbidden"),
        (["player", 999], "invalid"),
        (["x", 1], "invalid"),
    ]:
        assert stage.refusal("hooks", hooks=[["guild", 1], ["server", 34], hook]) == code
    peer.restart()
    stage.run(0.5)
    assert sorted(peer.of("hello")[-1]["hooks"]) == [["all_creature", 7], ["player", 12]]

    stage.ok("hooks", hooks=[["server", 25]])
    peer.events.clear()
    server.give_xp("Zaku", 30)
    server.game_event(1)
    for _ in range(300):
        server.weather(12, 1, 0.5)
    stage.run(0.5)
    assert [event["event"] for event in peer.of("hook")] == [25] * 100
