"""Playerbots' factory, which outfits a bot. Its destructive calls destroy here too."""

from dataclasses import dataclass

from simulator import inventory, lifecycle, templates
from simulator.entities import BAG_SLOTS, BODY, Creature, Player, Skill
from simulator.gamedata import (
    CLASSES,
    DEATH_GATE,
    DEATH_KNIGHT,
    FLYING_MOUNTS,
    GROUND_MOUNTS,
    PRIMARY_PROFESSIONS,
    RIDING,
    SKILL_SPELLS,
)

HUNTER = 3
DEFAULT_QUALITY = 3
# The level from which the factory fills each slot. It never fills the shirt or the tabard.
_SLOT_LEVELS = {0: 30, 1: 30, 10: 20, 11: 20, 12: 50, 13: 50} | dict.fromkeys(
    (2, 4, 5, 6, 7, 8, 9, 14, 15, 16, 17), 5
)
_STARTING_SLOTS = (3, 6, 7, 15)
_COMMON, _LEVELS_BELOW, _ENOUGH_TO_CHOOSE = 1, 10, 25
_ENCHANT, _GLYPH_LEVELS, _ATTUNED_FROM = 1891, (15, 15, 30, 50, 70, 80), 60
# Playerbots' stock list, with the level that each quest needs.
ATTUNEMENTS = dict.fromkeys((10277, 10279, 10282, 10283, 10284, 10285, 10296, 10297, 10298), 66)
ATTUNEMENTS |= dict.fromkeys((10445, 10888, 10901, 10985, 11481, 11482, 11488, 11490, 11492), 70)
_RIDING_RANKS = {20: 33388, 40: 33391, 60: 34090, 70: 34091}
_COLD_WEATHER_FLYING = 54197
# Blacksmithing and Herbalism, whose trainers come first.
_FIRST_PROFESSIONS, _PROFESSIONS_FROM = (2018, 2366), 5
# Class spells are stand-ins: one for each two levels.
_CLASS_SPELL = 800_000
# The level at which a crafting trainer teaches each further rank, by the skill that it allows.
_RANK, _RANK_LEVELS = 75, {150: 10, 225: 20, 300: 35, 375: 50, 450: 60}


@dataclass(eq=False, slots=True)
class Factory:
    bot: Player
    level: int
    quality: int = 0
    # Of item level and quality together. Without a quality the server's settings take its place.
    score_limit: int = 0

    def best_entry(self, slot: int) -> int:
        """Where few fit, lesser qualities come in, and the limit allows them a higher level."""
        quality, level = min(self.quality or DEFAULT_QUALITY, 7), self.bot.level
        if not (self.quality and self.score_limit):
            return templates.gear_entry(slot, quality, level)
        fitting: list[templates.ItemTemplate] = []
        for grade in range(quality, -1, -1):
            for required in range(level, max(level - _LEVELS_BELOW, 0), -1):
                item = templates.template(templates.gear_entry(slot, grade, required))
                if grade <= _COMMON or int(item.item_level * 1.1**grade) <= self.score_limit:
                    fitting.append(item)
            if len(fitting) >= _ENOUGH_TO_CHOOSE:
                break
        return max(fitting, key=lambda item: item.item_level).entry

    def enchant(self) -> None:
        for item in self.bot.gear.values():
            if item.quality > _COMMON:
                item.enchant = _ENCHANT

    def init_glyphs(self) -> None:
        bot = self.bot
        held_back = bot.level <= 70 and bot.world.playerbots_flag("LimitTalentsExpansion", False)
        bot.glyphs = 0 if held_back else sum(bot.level >= level for level in _GLYPH_LEVELS)

    def attune(self) -> None:
        if self.bot.level >= _ATTUNED_FROM:
            self.bot.rewarded_quests |= {
                quest for quest, level in ATTUNEMENTS.items() if self.bot.level >= level
            }

    def init_equipment(self, incremental: bool, second_chance: bool) -> None:
        bot = self.bot
        # The builds that read `Playerbots.` keys have dropped this one.
        optional = bot.world.setup.playerbots_prefix == "AiPlayerbot"
        if incremental and optional and not bot.world.playerbots_flag("IncrementalGearInit", True):
            return
        if self.level < 5:
            for slot in set(_STARTING_SLOTS) - set(bot.gear):
                inventory.create(bot, templates.gear_entry(slot, 1, 1), 1, (BODY, slot))
            return
        for slot in (slot for slot, level in _SLOT_LEVELS.items() if self.level >= level):
            entry = self.best_entry(slot)
            old = bot.items.get((BODY, slot))
            if old and not second_chance:
                better = templates.template(entry).item_level >= 1.2 * old.template.item_level
                room = inventory.free_places(bot)
                if (incremental and not better) or not room:
                    continue
                inventory.move(old, room[0])
            inventory.create(bot, entry, 1, (BODY, slot))

    def init_bags(self, destroy_old: bool) -> None:
        for slot in BAG_SLOTS:
            old = self.bot.items.get((BODY, slot))
            if not old:
                inventory.create(self.bot, templates.BAG, 1, (BODY, slot))
            elif destroy_old and old.entry != templates.BAG:
                inventory.destroy(old)

    def stock(self, *entries: int) -> None:
        for entry in entries:
            missing = templates.template(entry).stack - inventory.count_of(self.bot, entry)
            if missing > 0:
                inventory.add(self.bot, entry, missing)

    def init_ammo(self) -> None:
        if self.bot.class_id in (1, HUNTER, 4):
            self.bot.ammo = templates.SHARP_ARROWS if self.level >= 10 else templates.ARROWS
            self.stock(self.bot.ammo)

    def init_skills(self) -> None:
        bot = self.bot
        for skill in (lifecycle.DEFENSE, lifecycle.UNARMED):
            bot.skills[skill] = Skill(5 * self.level, 5 * self.level)
        bot.skills.pop(RIDING, None)
        bot.spells.difference_update([*_RIDING_RANKS.values(), _COLD_WEATHER_FLYING])
        for level, spell in _RIDING_RANKS.items():
            if bot.level >= level:
                lifecycle.learn(bot, spell)

    def init_spells(self) -> None:
        self.init_class_spells()
        self.init_available_spells()

    def init_class_spells(self) -> None:
        self.bot.spells.add(_CLASS_SPELL + self.bot.class_id * 1000)
        if self.bot.class_id == DEATH_KNIGHT:
            self.bot.spells.add(DEATH_GATE)

    def init_available_spells(self) -> None:
        """One visit to the trainers. A few ranks are listed before the one that they need."""
        bot = self.bot
        first, known = _CLASS_SPELL + bot.class_id * 1000, bot.spells
        *most, last = range(first, first + bot.level + 1, 2)
        known |= {last} if known.issuperset(most) else set(most)
        for spell, (skill, limit) in SKILL_SPELLS.items():
            has = bot.skills.get(skill) if skill in PRIMARY_PROFESSIONS else None
            is_next = has and has.max + _RANK == limit and has.value >= has.max - _RANK // 3
            if is_next and bot.level >= _RANK_LEVELS[limit]:
                lifecycle.learn(bot, spell)
        for spell in _FIRST_PROFESSIONS if self.bot.level >= _PROFESSIONS_FROM else ():
            if self.bot.free_professions:
                lifecycle.learn(self.bot, spell)

    def init_mounts(self) -> None:
        bot = self.bot
        ground, flying = GROUND_MOUNTS[bot.race], FLYING_MOUNTS[bot.faction]
        tiers = (ground["slow"], ground["fast"], flying["slow"], flying["fast"])
        for level, spells in zip(_RIDING_RANKS, tiers, strict=True):
            if bot.level >= level and bot.spells.isdisjoint(spells):
                lifecycle.learn(bot, bot.world.random.choice(spells))

    def init_pet(self) -> None:
        bot = self.bot
        if bot.class_id == HUNTER and bot.level >= 10 and not bot.pet:
            bot.pet = creature_near(bot, "Wolf")

    def init_random_talents(self, reset: bool) -> None:
        specs = CLASSES[self.bot.class_id]["specs"]
        init_talents(self.bot, self.bot.world.random.randrange(len(specs)), reset)

    def empty_bags(self) -> None:
        for item in self.bot.bags:
            inventory.destroy(item)

    def clear_everything(self) -> None:
        bot = self.bot
        lifecycle.set_level(bot, 55 if bot.class_id == DEATH_KNIGHT else 1)
        lifecycle.reset_talents(bot)
        bot.skills, bot.spells, bot.items = {}, set(), {}

    def refresh(self) -> None:
        bot = self.bot
        self.empty_bags()
        self.init_ammo()
        self.stock(templates.FOOD, templates.DRINK, templates.POWDER, templates.POTION)
        self.init_pet()
        self.init_spells()
        self.init_skills()
        self.init_mounts()
        self.init_random_talents(reset=True)
        bot.money = max(bot.money, bot.world.random.randint(1000, 5000) * self.level)

    def randomize(self, incremental: bool) -> None:
        if not incremental:
            self.clear_everything()
        lifecycle.set_level(self.bot, self.level)
        self.init_bags(destroy_old=True)
        self.refresh()
        self.init_equipment(incremental, second_chance=True)
        self.bot.money = self.bot.world.random.randint(100_000, 500_000) * self.level


def init_talents(bot: Player, spec: int, reset: bool) -> None:
    """Without a reset, only the free points go to the new spec, so the old one may stay on top."""
    if reset:
        lifecycle.reset_talents(bot)
    free = bot.free_talent_points
    if free and 0 <= spec < len(CLASSES[bot.class_id]["specs"]):
        if free > bot.talent_points:
            bot.spec = spec
        bot.talent_points += free


def creature_near(player: Player, name: str) -> Creature:
    place = player.position
    return Creature(
        world=player.world,
        guid=player.guid,
        name=name,
        level=player.level,
        position=place,
        health=1,
    )
