"""ALE's runtime as the script uses it: settings, the clock, HTTP, files and reloads."""

from simulator import HttpReply
from tests.support.conformance import WESTFALL, landing
from tests.support.peer import FLAGS, ZONE
from tests.support.script_calls import covers

PAUSED = 64


@covers("GetConfigValue GetRealmID HttpRequest RegisterServerEvent server:13 op:raw")
def test_config_values_come_typed_and_a_missing_one_is_empty(realm, without_module):
    keys = ["AzerothAI.Token", "AzerothAI.AllowRaw", "AzerothAI.NoSuchKey", "azerothai.token"]
    values = [realm.lua("return GetConfigValue(...)", key) for key in keys]
    assert values == [realm.token, 1, "", ""]
    assert realm.hello["realm_id"] == realm.lua("return GetConfigValue('RealmID')")


@covers("GetCurrTime")
def test_the_clock_counts_milliseconds_from_the_start_that_the_uptime_table_has(realm):
    run = realm.game.roster(realm.mark, realm.hello["realm_id"]).run
    before, seconds = realm.lua("return GetCurrTime(), os.time()")
    realm.run(1)
    assert 1000 <= realm.lua("return GetCurrTime()") - before < 5000
    # The row is written while the world loads, which takes minutes with full data.
    assert -2 <= run - (seconds - before / 1000) < 600
    assert abs(seconds - before / 1000 - (realm.hello["at"] - realm.hello["uptime_s"])) < 3


@covers("PrintError")
def test_an_error_status_reaches_the_script_which_logs_it_and_sends_the_batch_again(realm):
    # The script keeps quiet about a trouble that it has logged lately.
    realm.reload()
    refusals = [HttpReply(503, "not now")]
    realm.peer.interfere = lambda route: route == "result" and refusals and refusals.pop()
    assert realm.lua("return 6 * 7") == 42
    (line,) = realm.lua("return Conformance.errors")
    assert "answered 503: not now" in line


def test_only_the_module_tells_the_script_of_a_dropped_request(realm, either_build):
    realm.peer.down, asked = True, len(realm.peer.requests)
    realm.until(lambda: len(realm.peer.requests) > asked)
    realm.peer.down, dropped_at = False, realm.now()
    realm.until(lambda: len(realm.peer.requests) > asked + 1, step=0.25)
    assert (realm.now() - dropped_at > 13) == ("module" not in realm.hello)


@covers("op:snapshot GetPlayerByGUID GetGUIDLow GetAccountId GetName GetLevel GetGuildId")
def test_a_snapshot_describes_a_bot(realm):
    bot = realm.bot(level=7)
    realm.peer.players.clear()
    realm.ok("snapshot")
    row = realm.until(lambda: realm.peer.players.get(bot.guid))
    assert row == [bot.guid, bot.saved.account, bot.name, 7, 0, 12, 1, 0]


@covers("op:reload ReloadALE server:16 GetPlayersInWorld GetPlayerBots")
def test_a_reload_drops_the_lua_state_and_keeps_bots_and_their_conduct(realm):
    idle, paused = realm.bot(), realm.bot()
    paused.direct("paused", landing(WESTFALL))
    realm.lua("LeftBehind = true")
    realm.peer.players.clear()
    realm.reload()
    assert realm.lua("return LeftBehind") is None
    assert realm.peer.players[idle.guid][FLAGS] == 1
    assert realm.peer.players[paused.guid][ZONE : FLAGS + 1] == [WESTFALL, 1 + PAUSED]


def test_only_mod_ales_manager_lists_a_bot_between_maps(realm, either_build):
    bot = realm.bot()
    found = bot.run(
        """
        local guid, name, manager = p:GetGUIDLow(), p:GetName(), GetRandomPlayerbotMgr()
        local function lists(players)
            for _, each in ipairs(players) do
                if each:GetGUIDLow() == guid then return true end
            end
            return false
        end
        p:Teleport(1, 10311, 832, 1327, 0)
        return { core = { lists(GetPlayersInWorld()), GetPlayerByGUID(guid) ~= nil,
                GetPlayerByName(name) ~= nil, p:IsInWorld() },
            manager = { lists(manager:GetPlayerBots()), manager:GetPlayerBot(guid) ~= nil } }
        """
    )
    assert found == {"core": [False] * 4, "manager": ["module" not in realm.hello] * 2}


def test_a_create_that_is_sent_again_after_a_reload_makes_no_second_character(realm):
    fields, _ = realm.creation()
    first, boot = realm.do("create", **fields), realm.peer.boot
    realm.reload()
    assert realm.peer.of("hello")[-1]["remembers"][0] == boot
    realm.peer.results.clear()
    assert realm.do("create", id=first["id"], **fields) == first
    realm.run(1)
    assert [row.name for row in realm.characters()] == [fields["name"]]
