"""What teams need of the server: guilds of our own, a summons, and a raider's gear."""

from tests.support.conformance import FIRST_OUTFIT, WESTFALL, fresh_name, landing
from tests.support.peer import FLAGS
from tests.support.script_calls import covers

SUMMONED = 4096
INTO_THE_BLACK_MORASS = 10297
_WORN = """
local levels, enchanted = {}, 0
for slot = 0, 17 do
    local item = p:GetEquippedItemBySlot(slot)
    if item then
        levels[#levels + 1] = item:GetItemLevel()
        if item:GetEnchantmentId(0) > 0 then enchanted = enchanted + 1 end
    end
end
return levels, enchanted
"""


@covers("op:guild_found op:guild_rank op:guild_leave guild-create guild-rank")
@covers("GetGuildRank SetMemberRank")
def test_a_guild_is_founded_ranked_handed_on_and_left(realm):
    first, second, third = (realm.bot() for _ in range(3))
    guild = f"{fresh_name()} Watch"
    realm.afterwards(lambda: realm.ok("command", command=f'guild delete "{guild}"'))
    assert first.ok("guild_found", guild=guild)["rank"] == 0
    assert second.refusal("guild_found", guild=guild) == "present"
    assert [bot.ok("guild", guild=guild)["rank"] for bot in (second, third)] == [4, 4]

    def led_by(bot):
        return {"guild": guild, "masters": [{"guid": bot.guid, "name": bot.name}]}

    assert third.ok("guild_rank", rank=2, **led_by(first))["rank"] == 2
    assert third.refusal("guild_rank", rank=1, **led_by(second)) == "busy"
    second.ok("guild_rank", rank=0, **led_by(first))
    realm.until(lambda: [bot.row().rank for bot in (first, second, third)] == [1, 0, 2])
    assert second.refusal("guild_leave", **led_by(second)) == "busy"
    third.ok("guild_leave", **led_by(second))
    realm.until(lambda: not third.row().guild)


@covers("op:summon op:dismiss ConvertToRaid")
def test_a_summons_makes_a_raid_around_a_human_and_a_dismissal_ends_it(realm):
    bots = [realm.bot(level=20) for _ in range(5)]
    for bot in bots:
        bot.direct("rest", landing(WESTFALL))
    human = realm.human(level=20)
    call = {"team": "raiders", "human": {"guid": human.guid, "name": human.name}}
    for place, bot in enumerate(bots):
        order = {"place": place, "raid": True, "conduct": {"intent": "rest"}, **call}
        assert realm.when_free("summon", target=bot.target, **order)["who"][FLAGS] & SUMMONED
    realm.until(lambda: human.group() == {bot.name for bot in bots})
    assert human.get("p:GetGroup():IsRaidGroup()")
    for bot in bots:
        assert bot.get("p:GetDistance(a)", human.typed) < 12
        assert bot.get("ai:GetMaster():GetName()") == human.name
    for bot in bots:
        realm.when_free("dismiss", target=bot.target, point=landing(WESTFALL), **call)
        assert bot.get("p:GetZoneId(), p:IsInGroup()") == [WESTFALL, False]
    realm.until(lambda: not human.group())


@covers("GetItemLevel")
def test_gear_keeps_to_an_item_level(realm):
    bot = realm.bot(level=60)
    bot.ok("outfit", build=bot.build() | {"quality": 4, "item_level": 66}, apply=FIRST_OUTFIT)
    levels, _ = bot.run(_WORN)
    assert len(levels) >= 14 and 60 <= max(levels) <= 66


@covers("ApplyEnchantAndGems InitGlyphs GetQuest InitAttunementQuests")
def test_a_raider_gets_enchants_glyphs_and_attunements(realm):
    bot = realm.bot(level=70)
    extras = {"extras": ["enchants", "glyphs", "attunements"]}
    bot.ok("outfit", build=bot.build() | extras, apply=FIRST_OUTFIT)
    _, enchanted = bot.run(_WORN)
    assert enchanted and bot.get("p:GetGlyph(0)") and bot.get("p:GetLevel()") == 70
    known = realm.lua("return GetQuest(...) ~= nil", INTO_THE_BLACK_MORASS)
    assert bot.get("p:GetQuestRewardStatus(a)", INTO_THE_BLACK_MORASS) == known
