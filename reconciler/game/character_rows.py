"""Reads all of one character's rows, as a backup keeps them.

`pdump write` would do it on the world thread, into the worldserver's working folder, which under
Docker can't be written. It also writes empty text as NULL, which some columns refuse at the load.
"""

from collections.abc import Collection, Mapping
from datetime import datetime

from sqlalchemy import Connection, column, inspect, select, table, text

from reconciler.database import Database
from reconciler.model.journal import Json

_BY_GUID = (
    *("account_data", "achievement", "achievement_progress", "action", "aura", "declinedname"),
    *("equipmentsets", "glyphs", "homebind", "inventory", "queststatus", "queststatus_daily"),
    *("queststatus_weekly", "queststatus_monthly", "queststatus_seasonal", "queststatus_rewarded"),
    *("reputation", "skills", "spell", "spell_cooldown", "talent"),
)
#: Every table that `pdump load` takes: the column that selects its rows, and what that holds.
TABLES: Mapping[str, tuple[str, str]] = {
    "characters": ("guid", "character"),
    **{f"character_{name}": ("guid", "character") for name in _BY_GUID},
    "character_pet": ("owner", "character"),
    "character_pet_declinedname": ("owner", "character"),
    "mail": ("receiver", "character"),
    "mail_items": ("mail_id", "mail"),
    **dict.fromkeys(("pet_aura", "pet_spell", "pet_spell_cooldown"), ("guid", "pet")),
    "item_instance": ("guid", "item"),
    "character_gifts": ("item_guid", "item"),
}
#: The ids that a table's rows add. Not all that it owns: what it has at auction stays there.
_LEADS_TO = {
    "character_inventory": ("item", "item"),
    "character_pet": ("id", "pet"),
    "mail": ("id", "mail"),
    "mail_items": ("item_guid", "item"),
}
_characters = table("characters", column("guid"), column("logout_time"))


def read_character(characters: Database, guid: int) -> dict[str, list[Json]]:
    """In one transaction. A table that the server lacks is left out; one that is denied raises."""
    ids: dict[str, set[object]] = {"character": {guid}, "mail": set(), "pet": set(), "item": set()}
    found = {}
    with characters.reading() as db:
        for name, (by, kind) in TABLES.items():
            if not (ids[kind] and inspect(db).has_table(name)):
                continue
            rows = _rows(db, name, by, ids[kind])
            if name == "mail":
                # An erase returns these to their senders, so a restore would make a second item.
                rows = [row for row in rows if not (row["cod"] and row["has_items"])]
            if name in _LEADS_TO:
                source, target = _LEADS_TO[name]
                ids[target].update(row[source] for row in rows)
            if rows:
                found[name] = rows
    return found


def saved_at(characters: Database, guid: int) -> int:
    """When the server last saved it, by the server's clock."""
    with characters.reading() as db:
        return db.scalar(select(_characters.c.logout_time).where(_characters.c.guid == guid)) or 0


def _rows(db: Connection, name: str, by: str, ids: Collection[object]) -> list[Json]:
    rows = db.execute(select(text("*")).select_from(table(name)).where(column(by).in_(ids)))
    return [{key: _as_json(value) for key, value in row.items()} for row in rows.mappings()]


def _as_json(value: object) -> object:
    if isinstance(value, bytes):
        return {"hex": value.hex()}
    return f"{value:%Y-%m-%d %H:%M:%S}" if isinstance(value, datetime) else value
