"""Setting a bot up, and repairing only what is wrong."""

import pytest

from simulator import inventory, templates
from simulator.entities import BACKPACK_SLOTS, BODY, Skill

MINING, RIDING, HORSE, CHEST, LEGS, HEAD = 186, 762, 458, 4, 6, 0
BUILD = {
    "class": 1,
    "level": 40,
    "fixed_level": True,
    "spec": 2,
    "tab": 2,
    "quality": 2,
    "skills": [[MINING, 3, 200, 225], [RIDING, 2, 150, 150]],
    "spells": [2575, 33388, 33391, HORSE],
    "keep_items": [4000],
}
EVERYTHING = ["level", "spec", "gear", "basics"]


@pytest.fixture
def target(stage):
    target = stage.bot("Brannoc")
    stage.ok("outfit", target=target, build=BUILD, apply=EVERYTHING)
    return target


@pytest.fixture
def bot(stage, target):
    return stage.server.player("Brannoc")


@pytest.fixture
def repair(stage, target):
    def repair(**changes):
        value = stage.ok("outfit", target=target, build=BUILD | changes, apply=["repair"])
        return value["repaired"]

    return repair


def wear(bot, slot, quality, level):
    return inventory.create(bot, templates.gear_entry(slot, quality, level), 1, (BODY, slot))


def test_a_first_outfit_sets_everything_even_in_combat(stage):
    target = stage.bot("Brannoc")
    stage.server.enter_combat("Brannoc")
    stage.ok("outfit", target=target, build=BUILD, apply=EVERYTHING)
    bot = stage.server.player("Brannoc")
    assert (bot.level, bot.fixed_level, bot.spec, bot.free_talent_points) == (40, True, 2, 0)
    # The trainers teach the next rank of mining, which allows 300.
    assert (bot.skills[MINING], bot.skills[RIDING]) == ((200, 300), (150, 150))
    assert set(BUILD["spells"]) < bot.spells
    assert {item.quality for item in bot.gear.values()} == {2}
    assert stage.server.databases.rows("characters")[0]["level"] == 40


def test_repair_mends_what_is_wrong_and_names_only_that(stage, bot, repair):
    gear, spells = bot.gear, set(bot.spells)
    assert repair() == []
    stage.server.command("character level Brannoc 5")
    assert repair() == ["level", "talents"]
    bot.xp = 100
    assert repair() == ["xp"]
    for _ in range(2):
        bot.spec = 0
        assert repair() == ["talents"]
    bot.spells.remove(max(bot.spells))
    assert repair() == ["abilities"]
    bot.spells.remove(HORSE)
    assert repair() == ["spells"]
    bot.skills[MINING] = Skill(1, 75)
    assert repair() == ["skills"]
    bot.skills[MINING] = Skill(290, 300)
    assert repair() == []
    assert (bot.level, bot.xp, bot.spec, bot.gear, bot.spells) == (40, 0, 2, gear, spells)


def test_a_level_is_held_after_a_relog_unless_it_is_free_to_rise(stage, target, repair):
    server = stage.server
    stage.ok("logout", target=target)
    stage.ok("login", target=target)
    assert repair() == []
    assert server.player("Brannoc").fixed_level
    assert repair(fixed_level=False) == []
    server.give_xp("Brannoc", 40_000)
    assert repair(fixed_level=False) == ["talents", "abilities"]
    assert server.player("Brannoc").level == 42
    assert "level" in repair()
    assert server.player("Brannoc").level == 40


def test_talents_wait_for_level_ten_and_a_wrong_class_changes_nothing(stage):
    target = stage.bot("Brannoc")
    bot = stage.server.player("Brannoc")
    value = stage.ok("outfit", target=target, build=BUILD | {"class": 8}, apply=EVERYTHING)
    assert (value["wrong_class"], value["repaired"], bot.level) == (1, [], 1)
    value = stage.ok("outfit", target=target, build={"level": 9, "spec": 1}, apply=EVERYTHING)
    assert (bot.level, bot.spec, "talents" in value["repaired"]) == (9, None, False)
    for field in ({"spec": 20}, {"level": 0}, {"spells": [-1]}, {"skills": [[1, 2]]}):
        assert stage.refusal("outfit", target=target, build=field, apply=EVERYTHING) == "invalid"


def test_missing_and_unusable_gear_is_replaced_and_the_rest_stays_on(bot, repair):
    epic = wear(bot, HEAD, quality=4, level=5)
    for damage in (
        lambda: inventory.destroy(bot.gear[CHEST]),
        lambda: wear(bot, CHEST, quality=3, level=80),
    ):
        damage()
        owned = set(bot.items.values())
        others = {slot: item for slot, item in bot.gear.items() if slot != CHEST}
        assert repair() == ["gear"]
        assert bot.gear == others | {CHEST: bot.gear[CHEST]}
        assert bot.gear[CHEST].template.required_level == 40
        assert set(bot.items.values()) == owned | {bot.gear[CHEST]}
        assert repair() == []
    assert bot.gear[HEAD] is epic


def test_a_worn_item_goes_back_on_even_if_a_replacement_would_bar_it(stage, bot, repair):
    """As a copy of a unique-equipped ring on the other finger does."""
    stage.server.lua(f"""
        local equip = Player.EquipItem
        function Player:EquipItem(item, slot)
            local other = self:GetEquippedItemBySlot(11)
            if slot == 10 and other and other:GetGUIDLow() ~= {bot.gear[11].guid} then return end
            return equip(self, item, slot)
        end
    """)
    rings = bot.gear[10], bot.gear[11]
    wear(bot, CHEST, quality=3, level=80)
    assert repair() == ["gear"]
    assert (bot.gear.get(10), bot.gear.get(11)) == rings


def test_new_gear_puts_the_old_in_the_bags(stage, target, bot):
    old = bot.gear[LEGS]
    stage.ok("outfit", target=target, build=BUILD | {"quality": 4}, apply=["gear"])
    assert (bot.gear[LEGS].quality, old in bot.bags) == (4, True)


def test_only_a_full_backpack_is_cleaned(bot, repair):
    useful = [templates.HEARTHSTONE, templates.BAG, templates.FOOD, templates.POWDER, 6256, 5956]
    useful += [20815, 4000, 19019]
    junk = [templates.FOOD, templates.POWDER, 2589, 25, 3000, 3001, 3002]

    def fill(entries):
        for item in bot.bags:
            inventory.destroy(item)
        for slot, entry in zip(BACKPACK_SLOTS, entries, strict=False):
            inventory.create(bot, entry, 1, (BODY, slot))

    gear = bot.gear
    for entries in ([*useful, *junk[1:]], [4000] * 16):
        fill(entries)
        assert (repair(), len(bot.bags)) == ([], len(entries))
    fill([*useful, *junk])
    assert repair() == ["backpack"]
    assert ([item.entry for item in bot.bags], bot.gear) == (useful, gear)


def test_repair_waits_for_an_occupied_bot(stage, target, bot):
    def is_deferred(apply):
        return stage.refusal("outfit", target=target, build=BUILD, apply=apply) == "busy"

    bot.level = 30
    for field in ("alive", "in_combat", "casting", "on_flight", "in_world"):
        setattr(bot, field, not getattr(bot, field))
        assert is_deferred(["repair"])
        assert is_deferred([]) == (field in ("alive", "in_world"))
        setattr(bot, field, not getattr(bot, field))
    stage.server.zone("Brannoc", 1581)
    assert is_deferred(["repair"])
    stage.server.zone("Brannoc", 12)
    stage.server.add_human("Zaku", online=True)
    stage.server.invite("Zaku", "Brannoc")
    assert is_deferred(["repair"]) and is_deferred(["level"])
    assert bot.level == 30
