"""Backups and restores on the rig."""

from reconciler.engine import restore
from reconciler.store import backups

LENIENT = "guards: {max_deletes: 9, max_logout_percent: 100}\n"
ITEM_COLUMNS = ("itemEntry", "count", "durability", "text")


def brannoc(state="online", level=30, more=""):
    fields = f"race: dwarf, class: warrior, level: {level}, state: {state}{more}"
    return LENIENT + f"identities: {{Brannoc: {{{fields}}}}}\n"


def listed(rig, name=None):
    with rig.store.reading() as db:
        return backups.listed(db, name)


def suspend(rig):
    rig.store.suspend("test", rig.clock())
    rig.run(1)


def begin(rig, name="Brannoc", backup=None):
    def start(session):
        request = restore.Request(name, backup)
        found = restore.look_ahead(session, rig.store, session.desired, request)
        return restore.begin(session, found, "test")

    begun = rig.engine.call(start)
    rig.tick()
    return begun.result(0)


def ended(rig):
    return not restore.listing(rig.store, None)["restoring"]


def last_restore(rig):
    return rig.journal(kinds=["restore"], routine=False)[-1]


def restored(rig, name="Brannoc", backup=None):
    """The journal's entry of its end."""
    begin(rig, name, backup)
    rig.until(lambda: ended(rig))
    return last_restore(rig)


def likeness(rig, name="Brannoc"):
    """All that a player could tell a character by, with no guid in it."""
    rows, names = rig.databases.rows, {guid: row["name"] for guid, row in rig.rows.items()}
    (guid,) = (guid for guid in names if names[guid] == name)
    items = {row["guid"]: row for row in rows("item_instance", owner_guid=guid)}
    places = rows("character_inventory", guid=guid)
    slot_of = {row["item"]: row["slot"] for row in places}
    return {
        **{key: rig.rows[guid][key] for key in ("level", "money", "race", "skin", "creation_date")},
        "items": sorted(
            (slot_of.get(row["bag"], -1), row["slot"], *map(items[row["item"]].get, ITEM_COLUMNS))
            for row in places
        ),
        "spells": sorted(row["spell"] for row in rows("character_spell", guid=guid)),
        "talents": sorted(row["spell"] for row in rows("character_talent", guid=guid)),
        "mail": [(row["subject"], row["body"]) for row in rows("mail", receiver=guid)],
        "guild": [(row["guildid"], row["rank"]) for row in rows("guild_member", guid=guid)],
        "friends": sorted(
            (names[row["guid"]], names[row["friend"]], row["flags"])
            for row in rows("character_social")
            if guid in (row["guid"], row["friend"])
        ),
    }
