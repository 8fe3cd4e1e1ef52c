"""A bot of ours is no easier to rob, and no worse company, than a random one."""

import math

from simulator.orders import Offer
from tests.support.conformance import ELWYNN, HUNTER, WESTFALL, fresh_name, landing
from tests.support.script_calls import covers

LINEN, CONJURED_WATER, GOLD = 2589, 5350, 10_000
REALM_FIRST_LEVEL_80 = 457
DWARF, AMMO_FIELD = 3, 1198
TAILORING, ENCHANTING = 197, 333
PRIMARY_PROFESSIONS = (164, 165, 171, 182, 186, 197, 202, 333, 393, 755, 773)
EXPERT_RIDING = 34090
NO_MAIL = "The bots of this realm send no mail."


def rich_bot(realm):
    bot = realm.bot(level=20)
    bot.direct("rest")
    bot.run("p:SetCoinage(a); p:AddItem(b, 20)", 100 * GOLD, LINEN)
    return bot


def earn_a_level(realm, bot):
    level = bot.get("p:GetLevel()")
    while bot.get("p:GetLevel()") == level:
        bot.run("p:GiveXP(a)", 20 * level**2)


@covers("RealmctlModule RealmctlHttpStart RealmctlHttpOutcome")
def test_the_module_still_gives_its_calls_after_a_reload(realm):
    realm.reload()
    hello = realm.peer.of("hello")[-1]
    assert (hello["module"], hello["http"]) == (2, "mod-realmctl")
    assert realm.bot().get("ai ~= nil")


@covers("player:19 player:20 player:22 server:30")
def test_no_way_of_asking_gets_mail_out_of_a_bot(realm):
    bot, human = rich_bot(realm), realm.human()
    human.recruit(bot)
    human.whisper(bot, "sendmail 50g")
    human.say("sendmail 50g", "party")
    human.say_in_channel("sendmail 50g")
    human.whisper_as_addon(bot, "sendmail 50g")
    realm.until(lambda: human.notices().count(NO_MAIL) == 4)
    realm.run(2)
    assert bot.get("p:GetCoinage()") == 100 * GOLD


@covers(
    "RegisterPacketEvent packet282:5 GetTrader RealmctlTradeOffer GetItemTemplate GetSellPrice "
    "GetFlags"
)
def test_a_bot_gives_nothing_away_in_a_trade_and_sells_at_a_vendors_price(realm):
    bot, human = rich_bot(realm), realm.human()
    human.run("p:SetCoinage(a)", GOLD)
    human.recruit(bot)
    assert not human.trade(bot, Offer(50 * GOLD))
    assert f"{bot.name} wants 50g 0s 0c more for that." in human.notices()
    assert human.trade(bot, Offer(items={LINEN: 20}), pays=GOLD)
    assert (human.get("p:GetItemCount(a)", LINEN), bot.get("p:GetCoinage()")) == (20, 101 * GOLD)
    bot.run("p:AddItem(a, 5)", CONJURED_WATER)
    assert human.trade(bot, Offer(items={CONJURED_WATER: 5}))


@covers("SetUInt32Value HasItem")
def test_a_bot_joins_no_random_guild(realm):
    bots = [realm.bot(level=20) for _ in range(3)]
    realm.run(2)
    assert [bot.get("p:GetGuildId()") for bot in bots] == [0, 0, 0]
    assert [bot.row().guild for bot in bots] == [0, 0, 0]


@covers("GetGuild GetMemberCount GetTotalBankMoney DeleteMember")
def test_a_bot_leaves_another_guild_for_the_one_that_is_declared(realm):
    founder, bot, wanted, other = realm.bot(), realm.bot(), fresh_name(), fresh_name()
    for leader, name in ((founder, wanted), (bot, other)):
        realm.afterwards(lambda name=name: realm.ok("command", command=f'guild delete "{name}"'))
        realm.ok("command", command=f'guild create {leader.name} "{name}"')
        realm.until(lambda leader=leader: leader.row().guild)
    bot.ok("guild", guild=wanted)
    realm.until(lambda: bot.row().guild == founder.row().guild)


def test_a_bot_takes_no_realm_first(realm):
    bot = realm.bot(level=79)
    bot.run("p:SetLevel(80)")
    realm.run(1)
    assert not bot.get("p:HasAchieved(a)", REALM_FIRST_LEVEL_80)


@covers("RealmctlSetSkill HasSkill GetUInt32Value")
def test_a_bot_has_its_profiles_two_professions_and_nothing_to_repair(realm):
    bot = realm.bot(level=45)
    build = bot.outfit(professions=["tailoring", "enchanting"])
    known = [skill for skill in PRIMARY_PROFESSIONS if bot.get("p:HasSkill(a)", skill)]
    assert (known, bot.repair(build)) == ([TAILORING, ENCHANTING], [])


@covers(
    "InitFood InitPotions InitConsumables InitPetTalents InitTalentsTree GetPet GetItemCount "
    "DurabilityRepairAll"
)
def test_a_hunter_that_reaches_ten_in_a_group_gets_its_pet_talent_and_arrows(realm):
    bot = realm.bot(race=DWARF, class_id=HUNTER, level=9)
    bot.ok("outfit", build=bot.build() | {"fixed_level": False}, apply=["spec", "gear", "basics"])
    bot.direct("rest", landing(ELWYNN), upkeep={})
    realm.human().recruit(bot)
    earn_a_level(realm, bot)
    realm.until(lambda: bot.get("GetGUIDLow(p:GetPetGUID())"))
    assert bot.get("p:GetFreeTalentPoints()") == 0
    assert bot.get("p:GetItemCount(p:GetUInt32Value(a))", AMMO_FIELD) > 0


def test_a_level_costs_a_bot_none_of_its_riding_and_leaves_no_talent_point(realm):
    bot = realm.bot(level=77)
    bot.ok("outfit", build=bot.build() | {"fixed_level": False}, apply=["spec", "gear", "basics"])
    bot.direct("rest", upkeep={"spec": 0})
    earn_a_level(realm, bot)
    realm.until(lambda: bot.get("p:GetFreeTalentPoints()") == 0)
    assert bot.get("p:HasSpell(a)", EXPERT_RIDING)


def test_a_bot_that_nobody_may_recruit_does_not_invite_a_stranger_who_asks(realm):
    bot, human = realm.bot(), realm.human()
    bot.direct("rest", recruitable_by="nobody")
    human.whisper(bot, "invite")
    realm.until(lambda: f"{bot.name} declines your group invitation." in human.notices())
    assert bot.get("p:IsInGroup()") is False


@covers("RemoveFromGroup GetMembersCount GetMaster IsInSameRaidWith")
def test_bots_are_back_at_their_day_as_soon_as_the_human_has_left(realm):
    bots, human = [realm.bot() for _ in range(4)], realm.human()
    for bot in bots:
        bot.direct("tavern")
    human.recruit(*bots)
    realm.run(1)
    human.leave_group()

    def free(bot):
        return "follow" not in bot.strategies() and not bot.get("p:IsInGroup()")

    realm.run(1)
    assert all(map(free, bots))


@covers("GetRelativePoint GetO")
def test_a_bot_steps_aside_from_where_it_lands_and_faces_as_it_is_told(realm):
    bot, point = realm.bot(), landing(WESTFALL)
    fields = {"target": bot.target, "conduct": {"intent": "paused"}, "point": point}
    realm.when_free("direct", **fields, stand=[3, 0, 2])
    x, y, facing = bot.get("p:GetX(), p:GetY(), p:GetO()")
    # The core measures from the edge of the body.
    assert round(math.dist((x, y), point[1:3]), 1) == 3 + 1.5
    assert round(facing, 1) == 2
