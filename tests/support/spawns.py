"""The part of a world database that the spawns reader uses, with the core's column names."""

from sqlalchemy import BigInteger, Column, Float, MetaData, Table

ELWYNN = 12
FARGODEEP = (-9811.5, 130.25, 6.75)
#: From factiontemplate_dbc: id, own group, friends.
_FACTIONS = [(7, 0, 0), (11, 3, 2), (14, 8, 0), (35, 0, 1), (85, 5, 4)]
_CREATURE = {
    **dict(zip(("position_x", "position_y", "position_z"), FARGODEEP, strict=True)),
    "map": 0,
    "zoneId": 0,
    "spawnMask": 1,
    "phaseMask": 1,
    "spawntimesecs": 300,
}
_TEMPLATE = {
    "maxlevel": 6,
    "faction": 14,
    "rank": 0,
    "type": 7,
    "lootid": 40,
    "npcflag": 0,
    "unit_flags": 0,
}


def spawn(**columns):
    return _CREATURE | _TEMPLATE | columns


def camp(**columns):
    return [spawn(**columns)] * 3


def fill(world, spawns, entry="id1"):
    numbered = list(enumerate(spawns, 1))
    tables = {
        "creature": (
            ["guid", entry, "npcflag", "unit_flags", *_CREATURE],
            [(n, n, 0, 0, *map(each.get, _CREATURE)) for n, each in numbered],
        ),
        "creature_template": (
            ["entry", *_TEMPLATE],
            [(n, *map(each.get, _TEMPLATE)) for n, each in numbered],
        ),
        "game_event_creature": (
            ["guid", "eventEntry"],
            [(n, each["eventEntry"]) for n, each in numbered if "eventEntry" in each],
        ),
        "factiontemplate_dbc": (["ID", "FactionGroup", "FriendGroup"], _FACTIONS),
    }
    with world.writing() as db:
        for name, (names, rows) in tables.items():
            columns = [Column(each, Float if "position" in each else BigInteger) for each in names]
            table = Table(name, MetaData(), *columns)
            table.drop(db, checkfirst=True)
            table.create(db)
            for row in rows:
                db.execute(table.insert().values(row))
