"""`pdump load`, which reports success for much that makes no character."""

import re
from datetime import datetime
from itertools import count
from typing import Any

import sqlalchemy as sa

from simulator import persistence
from simulator.databases import INTEGER_BITS, TABLES
from simulator.dbqueue import insert
from simulator.entities import World

_HEAD = re.compile(r"INSERT INTO `(\w+)` (?:\((.*?)\) )?VALUES \(")
_VALUE = re.compile(r"'((?:[^'\\]|\\.)*)'|0x((?:[0-9a-fA-F]{2})+)")
_WELL_FORMED = re.compile(rf"({_VALUE.pattern})(, ?({_VALUE.pattern}))*\);?")
_CLIENTS_RESERVED = ("jaina", "thrall", "ysera")
_ALPHABETS = ("[A-Za-zÀ-ÖØ-öø-į]", "[Ѐ-џ]", "[ぁ-ヿ㐀-鿃가-힣]")
_DELETION = ("deleteInfos_Account", "deleteInfos_Name", "deleteDate")
#: Of the tables that the core takes in a dump, those that are simulated.
_DUMPED = (
    *("characters", "character_homebind", "character_inventory", "character_skills"),
    *("character_spell", "character_talent", "item_instance", "mail"),
)
_LAST_PLACE_READ = TABLES["characters"].c.keys().index("deleteDate")


class BrokenDump(Exception):
    """The core itself cannot read the file."""


class _Hex(str):
    """Text that was not in quotes, so the core never takes it for NULL."""


class _Rejected(Exception):
    """MySQL refuses a statement, after the command has reported success."""


def is_valid_name(world: World, name: str) -> bool:
    lower = name.lower()
    return (
        any(re.fullmatch(f"{letter}{{2,12}}", name) for letter in _ALPHABETS)
        and not re.search(r"(.)\1\1|gm$", lower)
        and lower not in world.reserved_names
    )


def load_reserved_names(world: World) -> None:
    rows = world.db.rows("reserved_name") + world.db.rows("profanity_name")
    world.reserved_names = {row["name"].lower() for row in rows}
    # The server has read these from the game client's file, of which this is the part that matters.
    folder = world.setup.workdir / "dbc"
    folder.mkdir(exist_ok=True)
    patterns = "".join(f"\\<{name}\\>\0" for name in _CLIENTS_RESERVED)
    (folder / "NamesReserved.dbc").write_text(f"WDBC\0{patterns}")
    world.reserved_names.update(_CLIENTS_RESERVED)


def load(world: World, text: str, account: int, name: str, guid: int) -> None:
    """Only committed rows make a name taken, so two quick loads can share one."""
    taken = not name or bool(world.db.rows("characters", name=name))
    lines = [_parse(line.strip()) for line in text.split("\n") if line.strip()]
    item_guids = {"0": "0"}
    mail = world.db.rows("mail") if "`mail`" in text else ()
    mail_ids = count(max((row["id"] for row in mail), default=0) + 1)
    for table, _, values, _ in lines:
        if table.name == "characters":
            if taken:
                suffix = f"{guid:X}"
                name = values[2][: 12 - len(suffix)] + suffix
            changes = {"guid": str(guid), "account": str(account), "name": name}
            changes |= dict.fromkeys(_DELETION, "NULL") | ({"at_login": "1"} if taken else {})
        elif table.name == "item_instance":
            new = item_guids.setdefault(values[0], str(next(world.item_guids)))
            changes = {"guid": new, "owner_guid": str(guid)}
        elif table.name == "character_inventory":
            new = item_guids.setdefault(values[-1], str(next(world.item_guids)))
            bag = item_guids.setdefault(values[1], str(next(world.item_guids)))
            changes = {"guid": str(guid), "bag": bag, "item": new}
        elif table.name == "mail":
            changes = {"id": str(next(mail_ids)), "receiver": str(guid)}
        else:
            changes = {"guid": str(guid)}
        # By its place in the table, whatever the dump's column list says.
        for place, column in enumerate(table.c.keys()[: len(values)]):
            values[place] = changes.get(column, values[place])
    world.remember(guid, name, account)
    if any(not _WELL_FORMED.fullmatch(raw) for *_, raw in lines):
        world.db.write("characters", then=lambda: world.abort("bad SQL: a malformed dump"))
        return
    try:
        statements = [insert(line[0].name, _row(*line)) for line in lines]
    except _Rejected as error:
        world.note(str(error))
        return
    world.db.write("characters", *statements, then=lambda: persistence.recount(world, account))


def _parse(line: str) -> tuple[sa.Table, list[str], list[str], str]:
    head = _HEAD.match(line)
    table = TABLES.get(head[1]) if head and head[1] in _DUMPED else None
    if not head or table is None:
        raise BrokenDump
    columns = re.findall(r"`(\w+)`", head[2]) if head[2] else table.c.keys()
    raw = line[head.end() :]
    values = [
        _Hex(bytes.fromhex(digits).decode()) if digits else re.sub(r"\\(.)", r"\1", quoted)
        for quoted, digits in _VALUE.findall(raw)
    ]
    too_short = table.name == "characters" and len(values) <= _LAST_PLACE_READ
    if too_short or not values or not set(columns) <= set(table.c.keys()):
        raise BrokenDump
    return table, columns, values, raw


def _row(table: sa.Table, columns: list[str], values: list[str], raw: str) -> dict[str, Any]:
    """What MySQL's strict mode makes of the values, so that SQLite is no more forgiving."""
    if len(columns) != len(values):
        raise _Rejected("[1136] Column count doesn't match value count at row 1")
    if "'NULL','" in raw:
        raise _Rejected("[1366] Incorrect integer value: 'NNULL'")
    for column in table.c:
        if column.name not in columns and not column.nullable and column.server_default is None:
            raise _Rejected(f"[1364] Field '{column.name}' doesn't have a default value")
    return {name: _value(table.c[name], text) for name, text in zip(columns, values, strict=True)}


def _value(column: sa.Column[Any], text: str) -> object:
    kind, size = column.info["kind"], column.info["size"]
    if text == "NULL" and not isinstance(text, _Hex):
        if not column.nullable:
            raise _Rejected(f"[1048] Column '{column.name}' cannot be null")
        return None
    try:
        if kind in INTEGER_BITS:
            number, span = int(text), 2 ** INTEGER_BITS[kind]
            lowest = 0 if column.info["unsigned"] else -span // 2
            if lowest <= number < lowest + span:
                return number
        elif kind == "float":
            return float(text)
        elif kind == "timestamp":
            if 1970 <= (moment := datetime.fromisoformat(text)).year < 2038:
                return moment
        elif not size or len(text) <= size:
            return text
    except ValueError:
        pass
    raise _Rejected(f"[1366] Incorrect value: '{text}' for column '{column.name}' at row 1")
