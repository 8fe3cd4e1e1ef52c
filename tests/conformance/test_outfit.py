"""Playerbots' factory and the plain calls with which a bot is set up and kept in repair."""

import pytest

from reconciler.model.catalog import CLASSES, RIDING_SKILL
from tests.support.conformance import DEATH_KNIGHT, HUNTER, MAGE, ORC, WESTFALL, landing
from tests.support.script_calls import covers

CHEST = 4
RARE, EPIC = 3, 4
BLACKSMITHING, MINING, DEFENSE = 164, 186, 95
PROJECTILE = 6
LINEN, JERKY, PICK, SWORD, ARCANE_POWDER = 2589, 117, 2901, 25, 17020
NO_XP = "p:HasFlag(150, 0x02000000)"
_ITEMS = """
local items = {}
for slot = a, b do
    local item = p:GetItemByPos(255, slot)
    items[#items + 1] = item and {
        slot = slot, guid = item:GetGUIDLow(), entry = item:GetEntry(), quality = item:GetQuality(),
        class = item:GetClass(), usable = p:CanUseItem(item),
    }
end
return items
"""


def items(bot, first, last):
    return {item["slot"]: item for item in bot.run(_ITEMS, first, last)}


def worn(bot):
    return items(bot, 0, 17)


def backpack(bot):
    return list(items(bot, 23, 38).values())


def strip(bot, slot):
    bot.run("p:RemoveItem(p:GetEquippedItemBySlot(a), 1)", slot)


@covers(
    "op:outfit CreatePlayerbotFactory GetClass InitTalentsBySpecNo ResetStrategies InitSkills "
    "InitClassSpells InitAvailableSpells GetSpells InitEquipment InitBags InitMounts HasSpell "
    "LearnSpell GetPureSkillValue GetPureMaxSkillValue SetSkill SetPlayerFlag SaveToDB"
)
def test_a_first_outfit_gives_all_that_the_profile_says_and_saves_it(realm, without_module):
    bot = realm.bot(level=60)
    assert worn(bot) == {}
    known = set(bot.get("p:GetSpells()"))
    build = bot.outfit(spec=2, professions=["blacksmithing", "mining"], gear={"quality": "rare"})
    assert bot.get("p:GetMostPointsTalentTree(), p:GetFreeTalentPoints()") == [2, 0]
    assert len(worn(bot)) >= 15
    assert max(item["quality"] for item in worn(bot).values()) == RARE
    assert len(items(bot, 19, 22)) == 4
    skill = "p:GetPureSkillValue(a), p:GetPureMaxSkillValue(a)"
    skills = [bot.get(skill, each) for each in (BLACKSMITHING, MINING, RIDING_SKILL, DEFENSE)]
    assert skills == [[375, 450], [375, 450], [225, 225], [300, 300]]
    assert len(set(bot.get("p:GetSpells()")) - known - set(build["spells"])) > 10
    assert bot.get("p:HasSpell(a)", build["spells"][-1])
    assert bot.get(NO_XP)
    query = "SELECT value FROM character_skills WHERE guid = :guid AND skill = :skill"
    assert realm.until(lambda: realm.sql(realm.game.characters, query, guid=bot.guid, skill=MINING))


@covers("SetHealth GetMaxHealth SetPower GetMaxPower")
def test_a_newly_dressed_bot_has_no_need_to_eat_or_drink(realm):
    bot = realm.bot(class_id=MAGE, level=70)
    bot.run("p:SetHealth(1); p:SetPower(0, 0)")
    bot.outfit()
    assert bot.get("p:GetHealthPct()") > 80
    assert bot.get("p:GetPower(0) / p:GetMaxPower(0)") > 0.7


def test_trainers_teach_nearly_all_ranks_at_a_visit_and_a_first_outfit_gets_them_all(realm):
    visit = """
        local before = #p:GetSpells()
        CreatePlayerbotFactory(p, 80):InitAvailableSpells()
        return #p:GetSpells() - before
    """
    raw, outfitted = (realm.bot(class_id=MAGE, level=80) for _ in range(2))
    first, second, third = (raw.run(visit) for _ in range(3))
    assert (first > 10 * second, third) == (True, 0)
    outfitted.outfit()
    assert outfitted.run(visit) == 0


@pytest.mark.parametrize("level", [1, 12, 45, 80])
def test_a_bot_that_is_in_order_needs_no_repair_even_after_a_relog(realm, level):
    bot = realm.bot(level=level)
    build = bot.outfit()
    gear = worn(bot)
    assert bot.repair(build) == []
    bot.ok("logout")
    bot.ok("login")
    assert not bot.get(NO_XP)
    assert bot.repair(build) == []
    assert (worn(bot), bot.get(NO_XP)) == (gear, True)


@covers("InitAmmo InitPet InitReagents")
def test_a_hunter_gets_a_pet_and_ammunition_and_a_mage_reagents(realm):
    hunter, mage = (
        realm.bot(race=ORC, class_id=HUNTER, level=30),
        realm.bot(class_id=MAGE, level=60),
    )
    hunter.outfit()
    mage.outfit()
    assert hunter.get("GetGUIDLow(p:GetPetGUID())") > 0
    assert any(item["class"] == PROJECTILE for item in backpack(hunter))
    assert mage.get("p:HasItem(a)", ARCANE_POWDER)


@covers("SetLevel GetXP RemovePlayerFlag")
def test_repair_puts_back_the_level_with_its_talents_and_holds_xp_only_if_told(realm):
    bot = realm.bot(level=40)
    build = bot.outfit(spec=1)
    bot.run("p:GiveXP(50)")
    assert bot.get("p:GetXP()") == 0
    bot.run("p:SetLevel(5)")
    assert {"level", "talents"} <= set(bot.repair(build))
    state = "p:GetLevel(), p:GetMostPointsTalentTree(), p:GetFreeTalentPoints()"
    assert bot.get(state) == [40, 1, 0]
    bot.repair(build | {"fixed_level": False})
    bot.run("p:GiveXP(50)")
    assert bot.get("p:GetXP()") > 0
    assert bot.repair(build) == ["xp"]
    assert bot.get("p:GetXP()") == 0


@covers("GetMostPointsTalentTree GetFreeTalentPoints")
def test_repair_puts_back_the_spec(realm):
    bot = realm.bot(class_id=MAGE, level=50)
    bot.outfit(spec=0)
    assert "talents" in bot.repair(bot.build(spec=2))
    assert bot.get("p:GetMostPointsTalentTree()") == CLASSES[MAGE].specs[2].tab


@covers("GetEquippedItemBySlot CanUseItem GetGUID GetItemByGUID RemoveItem GetCount EquipItem")
def test_repair_fills_an_empty_slot_and_keeps_the_epics_that_are_worn(realm):
    bot = realm.bot(level=60)
    build = bot.outfit(gear={"quality": "epic"})
    strip(bot, CHEST)
    before = worn(bot)
    assert any(item["quality"] == EPIC for item in before.values())
    # At this level, Playerbots finds something better for every slot.
    bot.run("p:SetLevel(80)")
    assert "gear" in bot.repair(build | {"level": 80})
    after = worn(bot)
    assert after.pop(CHEST)["usable"]
    assert before.items() <= after.items()


def test_repair_replaces_what_the_bot_cannot_use_and_destroys_none_of_it(realm):
    bot = realm.bot(level=60)
    build = bot.outfit()
    old = worn(bot)[CHEST]
    bot.run("p:SetLevel(30)")
    assert not worn(bot)[CHEST]["usable"]
    assert "gear" in bot.repair(build | {"level": 30})
    assert worn(bot)[CHEST]["usable"]
    assert bot.get("p:HasItem(a)", old["entry"])


@covers("GetItemByPos GetEntry GetSubClass GetQuality")
def test_repair_cleans_a_full_backpack_of_all_but_tools_supplies_and_keep_items(realm):
    bot = realm.bot()
    for entry, count in [(PICK, 1), (SWORD, 1), (JERKY, 40), (LINEN, 20 * 12)]:
        bot.run("p:AddItem(a, b)", entry, count)
    assert len(backpack(bot)) == 16
    assert "backpack" in bot.repair({"keep_items": [SWORD]})
    kept = [item["entry"] for item in backpack(bot)]
    assert [kept.count(entry) for entry in (PICK, SWORD, JERKY, LINEN)] == [1, 1, 1, 0]


def test_a_death_knight_leaves_its_start_only_once_it_has_its_class_spells(realm):
    bot = realm.bot(class_id=DEATH_KNIGHT, level=60)
    assert bot.get("p:GetMapId(), p:GetFreeTalentPoints()") == [609, 5]
    assert bot.refusal("direct", conduct={"intent": "rest"}, point=landing(WESTFALL)) == "failed"
    build = bot.outfit()
    assert bot.direct("rest", landing(WESTFALL))["zone"] == WESTFALL
    bot.ok("logout")
    bot.ok("login")
    assert bot.get("p:GetFreeTalentPoints()") == 46
    assert "talents" in bot.repair(build)
    assert bot.get("p:GetFreeTalentPoints()") == 0
