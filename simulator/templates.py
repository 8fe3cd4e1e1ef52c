"""Item templates. Supplies and tools have their real entries; gear and loot are stand-ins."""

from dataclasses import dataclass
from functools import cache

CONSUMABLE, CONTAINER, WEAPON, ARMOR, REAGENT, PROJECTILE, TRADE_GOODS, MISC = (
    0,
    1,
    2,
    4,
    5,
    6,
    7,
    15,
)
HEARTHSTONE, BAG, FOOD, DRINK, POTION, ARROWS, POWDER = 6948, 51809, 117, 159, 118, 2512, 17020
SHARP_ARROWS, TABARD = 2515, 5976
_CONJURED = 2
# The inventory type that goes in each gear slot.
SLOT_TYPES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 11, 12, 12, 16, 21, 14, 15, 19)
_LAST_REAL_ENTRY = 56_806
_FIRST_GEAR_ENTRY = 100_000


@dataclass(frozen=True, slots=True)
class ItemTemplate:
    entry: int
    name: str
    item_class: int
    subclass: int
    stack: int = 1
    quality: int = 1
    inventory_type: int = 0
    required_level: int = 0
    bag_size: int = 0
    sell_price: int = 0
    flags: int = 0

    @property
    def item_level(self) -> int:
        return self.required_level + 5 * self.quality


_KNOWN = {
    known.entry: known
    for known in (
        ItemTemplate(HEARTHSTONE, "Hearthstone", MISC, 0),
        ItemTemplate(BAG, "Portable Hole", CONTAINER, 0, 1, 4, 18, bag_size=24),
        ItemTemplate(FOOD, "Tough Jerky", CONSUMABLE, 5, 20),
        ItemTemplate(DRINK, "Refreshing Spring Water", CONSUMABLE, 5, 20),
        ItemTemplate(POTION, "Minor Healing Potion", CONSUMABLE, 1, 20),
        ItemTemplate(1251, "Linen Bandage", CONSUMABLE, 7, 20),
        ItemTemplate(ARROWS, "Rough Arrow", PROJECTILE, 2, 1000, 1, 24),
        ItemTemplate(POWDER, "Arcane Powder", MISC, 1, 100),
        ItemTemplate(2589, "Linen Cloth", TRADE_GOODS, 5, 20, sell_price=13),
        ItemTemplate(5350, "Conjured Water", CONSUMABLE, 5, 20, flags=_CONJURED),
        ItemTemplate(SHARP_ARROWS, "Sharp Arrow", PROJECTILE, 2, 1000, 1, 24, 10),
        ItemTemplate(TABARD, "Guild Tabard", ARMOR, 0, inventory_type=19),
        ItemTemplate(25, "Worn Shortsword", WEAPON, 7, 1, 1, 21, 1),
        ItemTemplate(19019, "Thunderfury", WEAPON, 7, 1, 5, 21, 60),
        ItemTemplate(2901, "Mining Pick", WEAPON, 14, 1, 1, 21, 1),
        ItemTemplate(5956, "Blacksmith Hammer", WEAPON, 14, 1, 1, 21, 1),
        ItemTemplate(6219, "Arclight Spanner", WEAPON, 14, 1, 1, 21),
        ItemTemplate(7005, "Skinning Knife", WEAPON, 14, 1, 1, 13, 1),
        ItemTemplate(6256, "Fishing Pole", WEAPON, 20, 1, 1, 17),
        ItemTemplate(6218, "Runed Copper Rod", TRADE_GOODS, 12),
        ItemTemplate(16207, "Runed Arcanite Rod", TRADE_GOODS, 12),
        ItemTemplate(20815, "Jeweler's Kit", TRADE_GOODS, 11),
        ItemTemplate(20824, "Simple Grinder", TRADE_GOODS, 11),
        ItemTemplate(39505, "Virtuoso Inking Set", TRADE_GOODS, 1),
    )
}


def gear_entry(slot: int, quality: int, level: int) -> int:
    """The entry of the stand-in gear for that slot, quality and required level."""
    return _FIRST_GEAR_ENTRY + quality * 10_000 + slot * 100 + min(level, 99)


def _gear_parts(entry: int) -> tuple[int, int, int]:
    quality, rest = divmod(entry - _FIRST_GEAR_ENTRY, 10_000)
    return quality, *divmod(rest, 100)


def exists(entry: int) -> bool:
    quality, slot, _ = _gear_parts(entry)
    return 0 < entry <= _LAST_REAL_ENTRY or (0 <= quality <= 7 and slot < len(SLOT_TYPES))


@cache
def template(entry: int) -> ItemTemplate:
    if entry < _FIRST_GEAR_ENTRY:
        return _KNOWN.get(entry) or ItemTemplate(entry, f"Junk {entry}", MISC, 0, quality=0)
    quality, slot, level = _gear_parts(entry)
    item_class = WEAPON if slot in (15, 17) else ARMOR
    return ItemTemplate(entry, f"Gear {entry}", item_class, 1, 1, quality, SLOT_TYPES[slot], level)
