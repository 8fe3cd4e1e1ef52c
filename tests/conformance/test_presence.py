"""Logging a chosen bot in and out, and the events of its life, in their order."""

import pytest
from sqlalchemy import text

from tests.support.conformance import ELWYNN, TELDRASSIL, WESTFALL, landing
from tests.support.peer import FLAGS, LEVEL, MAP, ZONE
from tests.support.script_calls import covers

LOGIN, LOGOUT, LEVELLED, SAVE, NEW_ZONE, NEW_MAP, FIRST_LOGIN, NEW_AREA = (
    3,
    4,
    13,
    25,
    27,
    28,
    30,
    47,
)
MOUNTS_KNOWN, SWIFT_ZULIAN_TIGER = 7552, 24252


def order(bot):
    events = [event for event, _ in bot.hooks()]
    bot.realm.peer.events.clear()
    return events


@covers(
    "op:login op:logout GetRandomPlayerbotMgr GetPlayerGUID AddPlayerBot GetPlayerBot GetBotAI "
    "LogoutPlayerBot IsBot RegisterPlayerEvent player:3 player:4 player:30"
)
def test_login_and_logout_raise_their_hooks_in_order_and_set_the_online_column(realm):
    bot = realm.saved()
    realm.watch(LOGIN, LOGOUT, SAVE, NEW_ZONE, NEW_MAP, FIRST_LOGIN, NEW_AREA)
    assert bot.ok("login")["who"][FLAGS] == 1
    realm.until(lambda: bot.row().online and bot.events("first_login"))
    assert order(bot) == [NEW_MAP, NEW_AREA, NEW_ZONE, LOGIN, FIRST_LOGIN, SAVE]
    assert bot.refusal("login") == "present"
    bot.ok("logout")
    realm.until(lambda: not bot.row().online and bot.events("logout"))
    assert order(bot) == [SAVE, SAVE, LOGOUT]
    bot.ok("login")
    assert order(bot) == [NEW_MAP, NEW_AREA, NEW_ZONE, LOGIN, SAVE]


def test_a_bot_has_no_ai_yet_in_the_login_hook(realm):
    bot = realm.saved()
    realm.lua(
        """
        local guid, notes = ..., Conformance
        notes.cancel = RegisterPlayerEvent(3, function(_, p)
            if p:GetGUIDLow() == guid then notes.seen = { p:IsBot(), p:GetBotAI() ~= nil } end
        end)
        """,
        bot.guid,
    )
    bot.ok("login")
    assert realm.lua("Conformance.cancel(); return Conformance.seen") == [True, False]


def test_the_server_logs_in_any_guid_so_the_script_sends_a_stranger_out_again(realm):
    bot = realm.saved()
    wrong = bot.target | {"name": "Someone"}
    assert realm.refusal("login", target=wrong) == "not_ours"
    bot.event("logout")
    assert realm.lua("return GetPlayerByName(...)", bot.name) is None


@covers("GetPlayerIP")
def test_without_is_bot_a_bot_is_known_by_its_address(realm):
    bot = realm.saved()
    realm.lua("Player.IsBot = nil")
    assert realm.add_behind_the_script(bot)["who"][FLAGS] == 1


@covers("player:13")
def test_a_new_level_is_told_at_once_and_reaches_the_row_with_a_save(realm):
    bot = realm.bot(level=10)
    realm.ok("command", command=f"character level {bot.name} 25")
    event = bot.event("level")
    assert (event["old"], event["who"][LEVEL]) == (10, 25)
    realm.run(1)
    assert bot.row().level == 10
    bot.ok("logout")
    realm.until(lambda: bot.row().level == 25)


@covers("Teleport GetMapId GetZoneId GetX GetY IsInWorld player:27 player:28")
def test_a_teleport_lands_later_on_the_same_map_or_another(realm):
    bot = realm.bot()
    assert (
        bot.run("p:Teleport(a[1], a[2], a[3], a[4], 0) return p:GetZoneId()", landing(WESTFALL))
        == ELWYNN
    )
    assert bot.event("zone")["who"][ZONE] == WESTFALL
    realm.watch(NEW_ZONE, NEW_MAP)
    realm.peer.events.clear()
    assert bot.direct("rest", landing(TELDRASSIL))["zone"] == TELDRASSIL
    assert bot.event("map")["who"][MAP] == 1
    assert [event["who"][ZONE] for event in bot.events("zone")] == [TELDRASSIL]
    assert order(bot)[:2] == [NEW_MAP, NEW_ZONE]
    assert bot.direct("rest", landing(WESTFALL))["zone"] == WESTFALL
    assert bot.refusal("direct", conduct={"intent": "rest"}, point=[0, 1e6, 0, 0]) == "failed"


@covers("player:45 GetId")
def test_an_achievement_is_told_by_id(realm):
    bot = realm.bot()
    bot.run("p:SetAchievement(4539)")
    assert bot.event("achievement")["id"] == 4539


@covers("player:63")
def test_a_quest_from_a_quest_giver_is_told_by_id(realm):
    human = realm.human()
    human.accept_quest(783, giver=823)
    assert human.event("quest")["id"] == 783


@covers("server:25 server:34 server:35")
def test_weather_and_game_events_are_told(realm):
    def told(kind, **fields):
        return any(fields.items() <= event.items() for event in realm.peer.of(kind))

    rain, heavy_rain, midsummer = 1, 5, 1
    bot = realm.bot()
    for grade in (0.875, 0):
        bot.run("p:GetMap():SetWeather(p:GetZoneId(), a, b)", rain, grade)
    realm.until(lambda: told("weather", zone=ELWYNN, state=heavy_rain, grade=0.875))
    for _ in range(2):
        toggle = "local id = ...; (IsGameEventActive(id) and StopGameEvent or StartGameEvent)(id)"
        realm.lua(toggle, midsummer)
    realm.until(
        lambda: told("game_event_start", id=midsummer) and told("game_event_stop", id=midsummer)
    )


@covers("RealmctlAnnounce")
def test_only_our_own_logins_skip_the_recount_of_spells(real_only, realm):
    if realm.hello.get("module", 0) < 2:
        pytest.skip("it needs mod-realmctl 2")
    counted = f"p:GetAchievementCriteriaProgress({MOUNTS_KNOWN}) or 0"
    ours, other = bots = [realm.bot(level=60) for _ in range(2)]
    for bot in bots:
        bot.outfit()
        bot.ok("logout")
    realm.run(2)
    with realm.game.characters.writing() as db:
        forget = text("DELETE FROM character_achievement_progress WHERE guid = :guid")
        db.execute(forget, [{"guid": bot.guid} for bot in bots])
    realm.peer.events.clear()
    ours.ok("login")
    realm.add_behind_the_script(other)
    assert ours.get(counted) == 0 < other.get(counted)
    ours.run("p:LearnSpell(a)", SWIFT_ZULIAN_TIGER)
    assert ours.get(counted) > 1
