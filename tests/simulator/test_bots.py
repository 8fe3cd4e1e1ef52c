"""Bots in the world: hooks and their order, teleports, strategies, gear and death."""

import pytest

from tests.support.worldserver import dump

TO_ORGRIMMAR = "P'Arthas':Teleport(1, 1629.85, -4373.64, 31.56, 3)"
GRIND = "P'Arthas':GetBotAI():ChangeStrategy('+grind,+stay,+nonsense, +rpg')"
ARMOR = """
    local function clamp(_, _, victim, damage) return math.min(damage, victim:GetHealth() - 1) end
    RegisterPlayerEvent(66, clamp) RegisterAllCreatureEvent(7, clamp)
"""


def test_hooks_come_in_the_recorded_order(realm):
    seen = realm.watch(3, 4, 13, 16, 25, 27, 28, 30, 34, 47)
    realm.lua("RegisterPlayerEvent(3, function(_, p) AI, BOT = p:GetBotAI(), p:IsBot() end)")
    realm.bot()
    assert seen() == [34, 16, 28, 47, 27, 3, 30, 25]
    assert realm.lua("return AI, BOT") == (None, True)
    realm.lua("P'Arthas':SetLevel(20)")
    assert seen() == [16, 13, 16]
    realm.lua(TO_ORGRIMMAR)
    realm.run()
    assert (seen(), realm.player("Arthas").zone) == ([34, 28, 47, 27, 47, 27], 1637)
    realm.lua("M():LogoutPlayerBot(1)")
    assert seen() == [25, 25, 4, 34]


def test_a_login_between_maps_makes_a_second_copy(realm):
    realm.bot()
    assert realm.lua(f"return {TO_ORGRIMMAR}, P'Arthas', #GetPlayersInWorld()") == (True, None, 0)
    realm.lua("M():AddPlayerBot(1, 0)")
    realm.run()
    assert [player.name for player in realm.duplicates] == ["Arthas"]


def test_logins_fail_silently_and_take_anyones_character(realm):
    realm.load("Humansham", dump(**{"class": 7}))
    realm.faults.failing_logins.add(realm.add_human("Unlucky"))
    realm.add_human("Zaku")
    realm.run()
    realm.databases.insert("characters", {**realm.row("Zaku"), "guid": 4, "name": "Sqlmade"})
    realm.lua("for guid = 1, 5 do M():AddPlayerBot(guid, 0) end")
    realm.run(60, step=60)
    assert list(realm.players) == ["Zaku"]


def test_strategies_are_lost_in_a_group_and_at_the_masters_logout(realm):
    bot = realm.bot()
    default = set(bot.strategies)
    realm.lua(GRIND)
    assert bot.strategies == default - {"follow"} | {"grind", "stay"}
    realm.add_human("Zaku", online=True)
    assert realm.invite("Zaku", "Arthas")
    assert (bot.strategies, bot.ai.master.name) == (default, "Zaku")
    realm.leave_group("Zaku")
    realm.lua(GRIND)
    realm.logout("Zaku")
    assert (bot.strategies, bot.ai.master) == (default, None)


def test_a_can_hook_that_returns_nothing_forbids(realm):
    realm.bot()
    realm.add_human("Zaku", online=True)
    realm.lua("RegisterPlayerEvent(55, function() return ALLOW end)")
    assert not realm.invite("Zaku", "Arthas")
    realm.lua("ALLOW = true")
    assert realm.invite("Zaku", "Arthas")


def test_whispered_strategies_pass_to_the_next_owner_of_the_guid(realm):
    realm.bot()
    realm.lua("P'Arthas':GetBotAI():HandleCommand(7, 'nc +grind', P'Arthas')")
    realm.run()
    realm.command("character erase Arthas")
    realm.restart()
    assert "grind" in realm.bot("Heir").strategies


@pytest.mark.parametrize(
    ("call", "kept"),
    [("InitEquipment(true, false)", True), ("InitEquipment(true)", False), ("Randomize()", False)],
)
def test_only_careful_gearing_keeps_an_epic(realm, call, kept):
    bot = realm.bot(level=60)
    epic = realm.wear("Arthas", slot=4, quality=4)
    realm.lua(f"CreatePlayerbotFactory(P'Arthas', 60):{call}")
    assert (epic in bot.items.values(), len(bot.gear)) == (kept, 17)


def test_a_flying_mount_needs_a_map_that_allows_it(realm):
    bot = realm.bot(level=70)
    for zone, mount in ((12, None), (3483, 32235)):
        realm.zone("Arthas", zone)
        realm.lua("P'Arthas':CastSpell(P'Arthas', 32235, true)")
        assert bot.mount == mount


@pytest.mark.parametrize("by", [None, "Zaku"])
def test_a_clamp_holds_on_every_path_that_has_a_hook(realm, by):
    bot = realm.bot()
    realm.add_human("Zaku", online=True)
    realm.lua(ARMOR)
    for path in ("direct", "melee", "spell", "periodic", "instakill", "environment"):
        bot.health = 30
        realm.hit("Arthas", 99_999, path, by=by)
        assert (bot.alive, bot.health) == (True, 1)
    seen = realm.watch(6, 8)
    realm.hit("Arthas", 99_999, "orphaned")
    assert (bot.alive, seen()) == (False, [])
    realm.resurrect("Arthas")
    realm.kill("Arthas", by=by)
    assert (bot.alive, seen()) == (False, [6 if by else 8])


def test_repeated_deaths_reset_bags_strategies_and_zone(realm):
    bot = realm.bot(level=30)
    realm.lua(GRIND)
    realm.give_item("Arthas", 5956)
    for intact in (True, True, False):
        realm.kill("Arthas")
        realm.run(300, step=300)
        assert bot.alive
        hammer = 5956 in [item.entry for item in bot.bags]
        assert {hammer, "grind" in bot.strategies, bot.zone == 12} == {intact}


def test_added_bots_crowd_random_bots_out(make_realm):
    realm = make_realm(config={"AiPlayerbot.MaxRandomBots": 3})
    realm.add_random_bots(12, chosen=3)
    realm.restart()
    realm.run(60, step=60)
    assert len(realm.players) == 3
    assert len(realm.databases.rows("playerbots_account_type")) == 2
    realm.bot()
    realm.run(60, step=60)
    assert len(realm.players) == 3
    assert "Arthas" in realm.players


@pytest.mark.parametrize("setting,account_type", [("RandomBotAutologin", 1), ("MaxRandomBots", 0)])
def test_a_start_with_random_bots_off_forgets_who_was_picked(realm, setting, account_type):
    realm.add_random_bots(3, chosen=3)
    realm.config[f"AiPlayerbot.{setting}"] = 0
    realm.restart()
    realm.run()
    assert (realm.players, realm.databases.rows("playerbots_random_bots")) == ({}, [])
    assert realm.databases.rows("playerbots_account_type")[0]["account_type"] == account_type


@pytest.mark.parametrize("build", ["AiPlayerbot", "Playerbots"])
@pytest.mark.parametrize("written", ["AiPlayerbot", "Playerbots"])
def test_a_build_reads_its_own_prefix_and_ignores_the_other(make_realm, build, written):
    realm = make_realm(playerbots_prefix=build, config={f"{written}.MaxRandomBots": 0})
    realm.add_random_bots(2, chosen=2)
    realm.restart()
    realm.run()
    assert len(realm.players) == (0 if written == build else 2)
    assert realm.lua(f"return GetConfigValue'{written}.Enabled'") == (1 if written == build else "")
