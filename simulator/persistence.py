"""A character's rows: loading, saving, making and erasing them."""

from typing import Any

from simulator.dbqueue import Statement, delete, insert, update
from simulator.entities import BODY, GHOST, Item, Player, Skill, World
from simulator.gamedata import STARTS, Point, is_valid, zone_at

RENAME, FIRST_LOGIN, RESURRECT = 1, 32, 2048
DURABILITY = 100
# Talents are stand-ins: one row, whose spell spells out the spec and the points in it.
_TALENT_SPELL = 900_000
_CHILDREN = {
    "character_homebind": "guid",
    "character_skills": "guid",
    "character_spell": "guid",
    "character_talent": "guid",
    "character_inventory": "guid",
    "item_instance": "owner_guid",
    "character_social": "guid",
    "mail": "receiver",
}


def position_columns(point: Point) -> dict[str, Any]:
    names = ("map", "position_x", "position_y", "position_z", "orientation")
    return {**dict(zip(names, point, strict=True)), "zone": zone_at(point)}


def load(world: World, guid: int, *, is_bot: bool) -> Player | None:
    """The character as its rows have it, or None if the core would refuse it."""
    rows = world.db.rows("characters", guid=guid)
    if not rows:
        return None
    row = rows[0]
    start = STARTS.get((row["race"], row["class"]))
    if start is None:
        world.note(f"Player (Name {row['name']}) has incorrect race/class pair. Can't be loaded.")
        return None
    if row["at_login"] & RENAME or not row["name"].isalpha():
        world.note(f"Player {guid} tried to login while forced to rename, can't load.")
        return None
    position = Point.of_row(row)
    player = Player(
        world=world,
        position=position if is_valid(position) else start,
        class_id=row["class"],
        flags=row["playerFlags"],
        alive=not row["playerFlags"] & GHOST,
        is_bot=is_bot,
        in_world=False,
        **{key: row[key] for key in _PLAIN_COLUMNS + _FIXED_COLUMNS},
    )
    player.health = min(player.health, player.max_health)
    _load_children(player)
    player.saved = _state(player) | {"characters": None}
    if not world.db.rows("character_homebind", guid=guid):
        home = {"mapId": start.map, "zoneId": zone_at(start), "guid": guid}
        home_row = {**home, "posX": start.x, "posY": start.y, "posZ": start.z}
        world.db.write("characters", insert("character_homebind", home_row))
    return player


_PLAIN_COLUMNS = ("level", "xp", "money", "health", "at_login")
_FIXED_COLUMNS = ("guid", "name", "account", "race", "gender")


def _load_children(player: Player) -> None:
    def rows(table: str) -> list[Any]:
        return player.world.db.rows(table, **{_CHILDREN[table]: player.guid})

    player.skills = {r["skill"]: Skill(r["value"], r["max"]) for r in rows("character_skills")}
    player.spells = {row["spell"] for row in rows("character_spell")}
    for row in rows("character_talent"):
        player.spec, player.talent_points = divmod(row["spell"] - _TALENT_SPELL, 1000)
    places = rows("character_inventory")
    instances = {row["guid"]: row for row in rows("item_instance")} if places else {}
    bag_slots = {place["item"]: place["slot"] for place in places}
    for place in places:
        if row := instances.get(place["item"]):
            at = bag_slots.get(place["bag"], BODY), place["slot"]
            player.items[at] = Item(
                player, row["guid"], row["itemEntry"], row["count"], *at, not row["durability"]
            )
            player.items[at].enchant = int(row["enchantments"].partition(" ")[0] or 0)


def _state(player: Player) -> dict[str, Any]:
    """All that is saved, by table, in a form that is cheap to compare."""
    return {
        "characters": (
            {key: getattr(player, key) for key in _PLAIN_COLUMNS},
            player.flags,
            player.destination or player.position,
        ),
        "character_skills": dict(player.skills),
        "character_spell": set(player.spells),
        "character_talent": (player.spec, player.talent_points),
        "items": [
            (i.guid, i.count, i.bag, i.slot, i.broken, i.enchant) for i in player.items.values()
        ],
    }


def _child_rows(player: Player, part: str) -> dict[str, list[dict[str, Any]]]:
    if part == "character_skills":
        return {part: [{"skill": key, **skill._asdict()} for key, skill in player.skills.items()]}
    if part == "character_spell":
        return {part: [{"spell": spell} for spell in sorted(player.spells)]}
    if part == "character_talent":
        spell = _TALENT_SPELL + (player.spec or 0) * 1000 + player.talent_points
        return {part: [] if player.spec is None else [{"spell": spell, "specMask": 1}]}
    places, instances = [], []
    for item in player.items.values():
        bag = 0 if item.bag == BODY else player.items[BODY, item.bag].guid
        places.append({"bag": bag, "slot": item.slot, "item": item.guid})
        instances.append(
            {"guid": item.guid, "itemEntry": item.entry, "count": item.count}
            | {"durability": 0 if item.broken else DURABILITY}
            | {"enchantments": f"{item.enchant} 0 0" if item.enchant else ""}
        )
    return {"character_inventory": places, "item_instance": instances}


def save(player: Player, *, online: bool = True, stamped: bool = False) -> None:
    """The core writes `logout_time` at every save. Here, only if it is `stamped` or has changed."""
    world = player.world
    world.ale.player_event(25, player)
    before, player.saved = player.saved, _state(player)
    changed = [part for part, value in player.saved.items() if value != before[part]]
    if online and not (changed or stamped):
        return
    plain, flags, point = player.saved["characters"]
    row = {"playerFlags": flags, "online": int(online), "logout_time": world.seconds()}
    statements = [update("characters", plain | row | position_columns(point), guid=player.guid)]
    # An erased character's row is gone, and nothing brings its other rows back.
    for part in set(changed) - {"characters"} if player.guid in world.characters else ():
        for table, rows in _child_rows(player, part).items():
            owner = {_CHILDREN[table]: player.guid}
            statements += [delete(table, **owner), insert(table, *(r | owner for r in rows))]
    world.db.write("characters", *statements)


def erase(world: World, guid: int) -> None:
    """Whoever is online stays so. `playerbots_db_store` keeps its rows too."""
    name, account = world.characters.pop(guid)
    world.guid_by_name.pop(name, None)
    statements: list[Statement] = [delete(t, **{column: guid}) for t, column in _CHILDREN.items()]
    statements += [delete("character_social", friend=guid), delete("characters", guid=guid)]
    world.db.write("characters", *statements, then=lambda: recount(world, account))


def recount(world: World, account: int) -> None:
    key = {"realmid": 1, "acctid": account}
    row = key | {"numchars": len(world.db.rows("characters", account=account))}
    world.db.write("auth", delete("realmcharacters", **key), insert("realmcharacters", row))
