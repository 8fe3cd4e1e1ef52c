"""The dump from which `pdump load` brings back a whole character.

The server finds values by counting quotes, and SQL that doesn't parse aborts it. So no value ever
holds a quote or a backslash: any text that isn't plain is written in hexadecimal.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import inspect

from reconciler.database import Database
from reconciler.game.character_rows import TABLES
from reconciler.game.dump import CreationDate, UnexpectedTable, default_of
from reconciler.model.journal import Json

#: The script takes a dump in parts, so that no tick has much to read.
PART_BYTES = 32 << 10
MAX_PARTS = 256

_NOT_PLAIN = re.compile(r"[^\w .:+-]")
#: Their text comes before columns that the server rewrites, so it has to be in quotes.
_ALWAYS_QUOTED = ("characters", "character_equipmentsets")


def dump_parts(
    characters: Database, rows: Mapping[str, Sequence[Json]], created: CreationDate
) -> list[str]:
    """For the tables as they are now: the server may have been upgraded since the backup."""
    (character,) = rows["characters"]
    rows = {**rows, "characters": [character | {"creation_date": created.text, "online": 0}]}
    parts, size = [""], 0
    for line in _lines(characters, rows):
        if size and size + len(line.encode()) > PART_BYTES:
            parts.append("")
            size = 0
        parts[-1] += line
        size += len(line.encode())
    if len(parts) > MAX_PARTS:
        raise UnexpectedTable(f"its dump is over {MAX_PARTS * PART_BYTES >> 20} MiB")
    return parts


def _lines(characters: Database, rows: Mapping[str, Sequence[Json]]) -> Iterator[str]:
    with characters.reading() as db:
        live = inspect(db)
        present = [name for name in TABLES if name in rows and live.has_table(name)]
        columns = {name: live.get_columns(name) for name in present}
    for name in present:
        defaults = {each["name"]: default_of(each) for each in columns[name]}
        for row in rows[name]:
            values = (
                _literal(row[key], name) if key in row else _literal_default(default, name)
                for key, default in defaults.items()
            )
            yield f"INSERT INTO `{name}` VALUES ({', '.join(values)});\n"


def _literal_default(default: str, table: str) -> str:
    return _literal(None if default == "NULL" else default, table)


def _literal(value: object, table: str) -> str:
    if value is None:
        return "'NULL'"
    if isinstance(value, dict):
        return f"0x{value['hex']}" if value["hex"] else "''"
    text = str(value)
    if text != "NULL" and not _NOT_PLAIN.search(text):
        return f"'{text}'"
    if table in _ALWAYS_QUOTED:
        return f"'{_NOT_PLAIN.sub('_', text).replace('NULL', 'Null')}'"
    return f"0x{text.encode().hex()}"
