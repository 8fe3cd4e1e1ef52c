"""Giving, wearing and destroying items."""

from simulator.entities import BACKPACK_SLOTS, BAG_SLOTS, BODY, Item, Player
from simulator.templates import CONTAINER, SLOT_TYPES, exists, template


def free_places(player: Player) -> list[tuple[int, int]]:
    places = [(BODY, slot) for slot in BACKPACK_SLOTS]
    for bag in BAG_SLOTS:
        if container := player.items.get((BODY, bag)):
            places += [(bag, slot) for slot in range(container.template.bag_size)]
    return [place for place in places if place not in player.items]


def count_of(player: Player, entry: int) -> int:
    return sum(item.count for item in player.items.values() if item.entry == entry)


def create(player: Player, entry: int, count: int, place: tuple[int, int]) -> Item:
    item = player.items[place] = Item(player, next(player.world.item_guids), entry, count, *place)
    return item


def add(player: Player, entry: int, count: int = 1) -> Item | None:
    """Store as many as fit, topping up stacks first. Returns the last stack that got any."""
    if not exists(entry):
        return None
    stack, last = template(entry).stack, None
    for item in player.bags:
        if item.entry == entry and (taken := min(count, stack - item.count)) > 0:
            item.count += taken
            count, last = count - taken, item
    for place in free_places(player)[: -(-count // stack)]:
        last = create(player, entry, min(count, stack), place)
        count -= last.count
    return last


def destroy(item: Item) -> None:
    """A bag goes with what is in it."""
    items = item.owner.items
    for place, other in list(items.items()):
        if other is item or (item.bag == BODY and other.bag == item.slot):
            del items[place]


def take(item: Item, count: int) -> None:
    if count >= item.count:
        destroy(item)
    else:
        item.count -= count


def move(item: Item, place: tuple[int, int]) -> None:
    item.owner.items[place] = item.owner.items.pop((item.bag, item.slot))
    item.bag, item.slot = place


def can_wear(player: Player, entry: int, slot: int) -> bool:
    if not exists(entry) or (BODY, slot) in player.items:
        return False
    wanted = template(entry)
    if slot in BAG_SLOTS:
        return wanted.item_class == CONTAINER
    fits = slot < len(SLOT_TYPES) and SLOT_TYPES[slot] == wanted.inventory_type
    return fits and wanted.required_level <= player.level
