"""`idle_alone`: who sleeps, what wakes a sleeper, and that the server comes to no harm."""

import pytest

from tests.support.conformance import ELWYNN, HUNTER, MAGE, NAGRAND, TELDRASSIL, WESTFALL, landing
from tests.support.script_calls import covers

NIGHT_ELF, DUSKWOOD, DEADMINES_ENTRANCE = 4, 10, [36, -16.4, -383.07, 61.78]
SICKNESS, FORTITUDE = 15007, 1243
# By guid, since a bot that is handed to the operator's Lua is woken for it.
_OF = "local p = GetPlayerByGUID(...); return p and "


@pytest.fixture
def realm(realm):
    if realm.hello.get("module", 0) < 2:
        pytest.skip("it needs mod-realmctl 2")
    realm.peer.standing["idle_alone"] = True
    return realm


def peek(bot, expression):
    return bot.realm.lua(_OF + expression, bot.guid)


def sleeps(bot):
    return peek(bot, "p:GetPhaseMask() ~= 1")


def falls_asleep(bot):
    """An earlier test's human may have been there within the minute."""
    bot.realm.until(lambda: sleeps(bot), within=90)


def sleeper(realm, zone=NAGRAND, intent="rest", **kind):
    bot = realm.bot(level=70, **kind)
    bot.direct(intent, landing(zone), aggressive=False)
    falls_asleep(bot)
    return bot


def is_up(bot):
    return bot.realm.until(lambda: sleeps(bot) is False, within=3)


@covers("RealmctlSleep RealmctlWake RealmctlDisturbed")
def test_a_bot_sleeps_until_a_human_comes_to_its_zone(realm):
    bot, far = sleeper(realm, WESTFALL, "wander"), sleeper(realm)
    place = peek(bot, "p:GetX()")
    human = realm.human(level=20)
    realm.run(6)
    assert sleeps(bot) and peek(bot, "p:GetX()") == place
    human.run("p:Teleport(a[1], a[2], a[3], a[4], 0)", landing(WESTFALL))
    assert is_up(bot) and sleeps(far)
    realm.run(8)
    assert not sleeps(bot)


def test_a_human_sees_a_woken_bot_and_its_pet_and_it_moves(real_only, realm):
    bot = realm.bot(race=NIGHT_ELF, class_id=HUNTER, level=70)
    bot.outfit()
    bot.direct("wander", landing(DUSKWOOD), aggressive=False)
    falls_asleep(bot)
    human, place = realm.human(level=70), peek(bot, "{ p:GetLocation() }")
    assert bot.name in human.client.who(bot.name).players
    human.run("p:Teleport(0, a[1], a[2], a[3], 0)", place)
    realm.until(lambda: bot.name in human.client.around.players(), within=3)
    pet = peek(bot, "p:GetPet():GetEntry()")
    realm.until(lambda: human.client.around.creatures(pet), within=3)
    # Playerbots moves a wanderer on a roll of one in five, every few seconds.
    realm.until(lambda: not peek(bot, f"p:IsWithinDist2d({place[0]}, {place[1]}, 5)"), within=120)
    realm.until(lambda: peek(bot, "p:GetDistance(p:GetPet()) < 8"))
    assert not peek(bot, "p:IsAFK()")


def sleep_again_after(bot, harm):
    code = f"local p = GetPlayerByGUID(...); RealmctlWake(p); {harm}; return RealmctlSleep(p)"
    assert bot.realm.lua(code, bot.guid)


def test_a_bot_that_falls_asleep_hurt_is_rested(realm):
    bot = sleeper(realm, class_id=MAGE)
    sleep_again_after(bot, "p:SetHealth(1); p:SetPower(0, 0)")
    assert peek(bot, "p:IsFullHealth() and p:GetPower(0) == p:GetMaxPower(0)")


def test_sleep_ends_an_ailment_but_no_blessing(real_only, realm):
    bot = sleeper(realm)
    both = f"assert(p:AddAura({SICKNESS}, p)); assert(p:AddAura({FORTITUDE}, p))"
    sleep_again_after(bot, both)
    assert peek(bot, f"p:HasAura({FORTITUDE}) and not p:HasAura({SICKNESS})")


def test_a_whisper_an_invitation_and_lfg_wake_a_far_bot_but_talk_in_a_channel_does_not(realm):
    told, invited, other = (sleeper(realm) for _ in range(3))
    human = realm.human()
    human.say_in_channel("invite")
    realm.run(2)
    assert all(map(sleeps, (told, invited, other))) and not human.group()
    human.whisper(told, "who")
    assert is_up(told)
    human.recruit(invited)
    assert is_up(invited) and sleeps(other)
    human.say_in_channel("lfg")
    assert is_up(other)


def test_what_a_human_said_before_leaving_is_not_heard_on_waking(realm):
    bot, human = sleeper(realm), realm.human()
    human.say_in_channel("who")
    human.logout()
    human.event("logout")
    realm.peer.standing["idle_alone"] = False
    assert is_up(bot)
    realm.run(3)
    assert bot.get("p:IsAlive()")


def test_bots_of_a_guild_are_up_while_a_human_of_it_is_online(realm):
    bot, human = sleeper(realm), realm.human()
    guild = f"Guild of {human.name}"
    realm.ok("command", command=f'guild create {human.name} "{guild}"')
    realm.afterwards(lambda: realm.ok("command", command=f'guild delete "{guild}"'))
    realm.until(lambda: human.get("p:IsInGuild()"))
    bot.ok("guild", guild=guild)
    realm.run(5)
    assert not sleeps(bot)


@pytest.mark.parametrize("zone", [ELWYNN, TELDRASSIL], ids=["same map", "another map"])
def test_a_sleeper_that_someone_else_moves_is_woken(realm, zone):
    bot = sleeper(realm, WESTFALL)
    realm.lua(_OF + "p:Teleport({}, {}, {}, {}, 0)".format(*landing(zone)), bot.guid)
    realm.until(lambda: peek(bot, "p:GetZoneId()") == zone)
    assert is_up(bot)


def test_a_sleeper_can_be_checked_moved_and_logged_out_and_in(realm):
    bot = realm.bot(level=70)
    build = bot.outfit()
    bot.direct("rest", landing(NAGRAND), aggressive=False)
    bot.repair(build)
    falls_asleep(bot)
    assert bot.repair(build) == [] and sleeps(bot)
    assert bot.direct("rest", landing(TELDRASSIL), aggressive=False)["zone"] == TELDRASSIL
    falls_asleep(bot)
    realm.lua("GetRandomPlayerbotMgr():LogoutPlayerBot(GetPlayerGUID(...))", bot.guid)
    bot.event("logout")
    realm.run(1)
    bot.ok("login")
    assert bot.get("p:GetPhaseMask()") == 1


def test_a_bot_sleeps_in_a_dungeon_and_comes_out_again(realm):
    bot, mate = realm.bot(level=70), realm.bot(level=70)
    bot.run("p:GroupCreate(a)", mate.typed)
    bot.run("p:Teleport(a[1], a[2], a[3], a[4], 0)", DEADMINES_ENTRANCE)
    realm.until(lambda: peek(bot, "p:GetInstanceId() ~= 0") and sleeps(bot), within=90)
    bot.run("p:Teleport(a[1], a[2], a[3], a[4], 0)", landing(WESTFALL))
    realm.until(lambda: peek(bot, "p:GetZoneId()") == WESTFALL)
    assert is_up(bot)


def test_a_reload_leaves_nobody_asleep_that_the_script_does_not_know_of(realm):
    bot = sleeper(realm, WESTFALL)
    realm.peer.standing.clear()
    realm.reload()
    falls_asleep(bot)
    realm.human().run("p:Teleport(a[1], a[2], a[3], a[4], 0)", landing(WESTFALL))
    assert is_up(bot)


def test_a_bot_that_is_not_ours_stays_awake(realm):
    other, ours = realm.saved(), sleeper(realm)
    realm.add_behind_the_script(other)
    realm.run(6)
    assert sleeps(ours) and not sleeps(other)
