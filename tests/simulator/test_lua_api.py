"""ALE's userdata, argument checks, timers and reloads."""

import re
from pathlib import Path

import pytest

from simulator import LuaError, ServerDown
from simulator.scripting.binding import API, BOUND, methods_of, module_methods_of
from tests.support.worldserver import LUA_VERSIONS


@pytest.mark.parametrize("lua", LUA_VERSIONS)
def test_objects_behave_as_ales_on_every_lua(make_realm, lua):
    realm = make_realm(lua=lua)
    realm.bot()
    assert realm.lua("""
        local p = P"arthas"
        local guid = p:GetGUID()
        KEPT, GUID = p, guid
        return type(p), p:GetObjectType(), p == P"Arthas", p.Nonsense, select("#", p:SaveToDB()),
            type(guid), guid == GetPlayerGUID(1), guid == 1, ({[guid] = 1})[p:GetGUID()],
            tostring(CreateUint64("18446744073709551614") + 1), python
    """) == (
        *("userdata", "Player", True, None, 0),
        *("userdata", True, False, None),
        *("18446744073709551615", None),
    )
    assert realm.lua("return GetPlayerByGUID(GUID):GetLevel()") == 1
    errors = {
        "KEPT:GetName()": "x.lua:1: calling 'GetName' on bad self .* .invalidated. object",
        "P'Arthas':SetLevel(0)": "x.lua:1: .* #1 to 'SetLevel' .level cannot be below 1",
        "P'Arthas':SetLevel(300)": "#1 to 'SetLevel' .value must be less than or equal to 255",
        "P'Arthas':Say('hi')": "#2 to 'Say' .number expected",
        "P'Arthas':Whisper('hi', 0, 'Zaku')": "#3 to 'Whisper' .* Player expected, got string",
        "GetPlayerByGUID(2^32)": "less than or equal to 4294967295",
        "return 'x' .. GetGameTime()": "attempt to concatenate a long long value",
        "p = P'Arthas' i = p:AddItem(25) p:RemoveItem(i, 1) i:GetEntry()": "invalidated",
        "P'Arthas':GetDrunkValue()": "not in the simulator",
        "RegisterPlayerEvent(74, print)": "Unknown event type",
    }
    for source, message in errors.items():
        with pytest.raises(LuaError, match=message):
            realm.lua(source)


@pytest.mark.parametrize("lua", ["lua51", "lua53", "luajit21"])
def test_garbage_collection_never_swaps_one_object_for_another(make_realm, lua):
    realm = make_realm(lua=lua)
    realm.add_random_bots(120, chosen=120)
    realm.run()
    realm.lua("""
        WRONG = 0
        RegisterServerEvent(13, function()
            for _ = 1, math.random(120) do
                local guid = math.random(120)
                if GetPlayerByGUID(guid):GetGUIDLow() ~= guid then WRONG = WRONG + 1 end
            end
            for _ = 1, math.random(8) do collectgarbage("step", math.random(0, 200)) end
        end)
    """)
    realm.run(4)
    assert (realm.lua("return WRONG"), realm.lua_errors) == (0, [])


def test_every_simulated_method_is_one_that_ale_or_the_module_has():
    offered = {
        id(bound)
        for name in API
        for methods in (methods_of(name, playerbots=True), module_methods_of(name, bot_calls=False))
        for bound in methods.values()
    }
    stray = [
        name for methods in BOUND.values() for name, m in methods.items() if id(m) not in offered
    ]
    assert stray == []


def test_the_simulated_module_has_the_calls_that_its_source_registers():
    sources = (Path(__file__).parents[2] / "module" / "src").glob("*.cpp")
    code = "".join(path.read_text("utf-8") for path in sources)
    registered = re.findall(r'(?:{"|lua_setglobal\(L, "|^ +FACTORY_STEP\()(\w+)', code, re.M)
    simulated = [call for name in API for call in module_methods_of(name, bot_calls=True)]
    assert sorted(registered) == sorted(simulated)


def test_an_older_build_lacks_the_bot_bindings_and_muddles_set_skill(make_realm):
    realm = make_realm(playerbots_bindings=False)
    realm.add_human("Zaku", online=True)
    assert realm.lua("return M, CreatePlayerbotFactory, P'Zaku'.GetBotAI") == (None, None, None)
    realm.lua("P'Zaku':SetSkill(164, 150, 2, 100)")
    assert realm.player("Zaku").skills[164] == (100, 150)


@pytest.mark.parametrize(
    ("written", "read"),
    [("007", 7), ("1234abc", "1234abc"), ("False", False), (1.5, "1.5"), ("9" * 20, "9" * 20)],
)
def test_config_values_are_typed_by_their_text(make_realm, written, read):
    realm = make_realm(config={"A.Key": written})
    assert realm.lua("return GetConfigValue'A.Key', GetConfigValue'a.key'") == (read, "")


def test_the_injected_clock_and_the_working_directory_are_luas(realm, clock):
    realm.run(90, step=90)
    assert realm.lua("return os.time(), os.clock(), GetCurrTime()") == (clock(), 90, 90_000)
    realm.lua("local f = io.open('a', 'w') f:write('x') f:close() os.rename('a', 'b')")
    assert (realm.workdir / "b").read_text() == "x"


def test_a_timer_counts_down_and_outlives_its_errors(realm):
    realm.lua("L = {} CreateLuaEvent(function(_, _, n) L[#L + 1] = n error'boom' end, '100', 3)")
    realm.run(1)
    assert realm.lua("return L") == [3, 2, 1]
    assert realm.lua_errors == ["x.lua:1: boom"] * 3


def test_the_world_diff_is_nominal_plus_lag_however_the_clock_jumps(realm):
    realm.lua("RegisterServerEvent(13, function(_, diff) DIFF = diff end)")
    realm.faults.lag_ms = 300
    realm.run(600, step=600)
    assert realm.lua("return DIFF") == 310


def test_a_cancelled_handler_is_not_called(realm):
    realm.lua("N = 0 CANCEL = RegisterServerEvent(13, function() N = N + 1 end)")
    realm.tick()
    realm.lua("CANCEL() CANCEL()")
    realm.tick()
    assert realm.lua("return N") == 1


def test_a_reload_drops_the_state_and_keeps_the_bots(make_realm):
    realm = make_realm(script="for e = 14, 33, 19 do RegisterServerEvent(e, print) end")
    realm.bot()
    realm.lua("KEPT = 1 RegisterServerEvent(16, print) CreateLuaEvent(print, 50)")
    assert realm.command("reload ale") == (True, "")
    realm.run()
    assert realm.lua("return KEPT, #GetPlayersInWorld()") == (None, 1)
    assert [line for line in realm.log if line[0].isdigit()] == ["14", "16", "33"]


def test_lua_can_answer_a_console_command(realm):
    realm.lua("""RegisterPlayerEvent(42, function(_, _, text, handler)
        if text == "boom" then error "boom" end
        handler:SendSysMessage(text) return false end)""")
    assert realm.command("echo Zoë") == (True, "echo Zoë\r\n")
    assert realm.command("boom") == (False, "Command 'boom' does not exist\r\n")


FATAL = {
    "an 18th request": "for _ = 1, 18 do HttpRequest('GET', 'http://realm/', print) end",
    "a boolean header": "HttpRequest('GET', 'http://realm/', {X = true}, print)",
    "LogoutPlayer on a bot": "P'Arthas':LogoutPlayer(true)",
    "a player after its logout": "local p = P'Arthas' M():LogoutPlayerBot(1) p:GetLevel()",
    "account delete with a bot online": "RunCommand('account delete bots')",
    "a syntax error in SQL": "CharDBExecute('SELEKT 1')",
    "an unknown table": "CharDBQuery('SELECT 1 FROM nothing')",
    "a one-shot handler after another": "for n = 0, 1 do RegisterServerEvent(13, print, n) end",
    "negative damage": "RegisterPlayerEvent(66, function() return -1 end)"
    " P'Arthas':EnvironmentalDamage(1, 1)",
}


@pytest.mark.parametrize("source", FATAL.values(), ids=list(FATAL))
def test_what_takes_the_real_server_down_takes_this_one_down_even_under_pcall(realm, source):
    realm.bot()
    realm.lua(f"CreateLuaEvent(function() pcall(function() {source} end) end, 1)")
    with pytest.raises(ServerDown):
        realm.run()
    assert realm.fatal
    with pytest.raises(ServerDown):
        realm.tick()
    realm.restart()
    assert realm.command("server info").ok
