"""The one-line dump from which `pdump load` makes a character.

The server reads its values by position in the live table, and SQL that doesn't parse aborts it. So
the columns come from that table, and a value that could break the line is refused here.
"""

import re
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import DateTime, String, func, inspect, literal, select
from sqlalchemy.engine.interfaces import ReflectedColumn

from reconciler.database import Database
from reconciler.game.rows import unix_time
from reconciler.model.errors import RealmctlError

_FIRST_LOGIN = 32
#: Login clamps it to the character's maximum, whereas 0 would be kept.
_FULL_HEALTH = 1_000_000
_PLAIN = re.compile(r"[\w .:+-]*")


class UnexpectedTable(RealmctlError):
    """No dump can safely be built for this server."""


class CreationDate(NamedTuple):
    unix: int
    #: The same instant in the database's time zone, as the dump must give it.
    text: str


def creation_date(characters: Database, now: float, taken: Collection[int]) -> CreationDate:
    """The first date from now on that no other character of the account has."""
    candidate = int(now)
    while True:
        date = _as_stored(characters, candidate)
        if date.unix not in taken:
            return date
        candidate += 1


def _as_stored(characters: Database, unix: int) -> CreationDate:
    if not characters.is_mysql:
        return CreationDate(unix, f"{datetime.fromtimestamp(unix, UTC):%Y-%m-%d %H:%M:%S}")
    # In the hour that repeats when clocks go back, the text stands for another instant.
    local = func.from_unixtime(literal(unix))
    with characters.reading() as db:
        stored, text = db.execute(select(unix_time(characters, local), local)).one()
    return CreationDate(stored, f"{text:%Y-%m-%d %H:%M:%S}")


def default_of(column: ReflectedColumn) -> str:
    default = (column["default"] or "NULL").strip("'")
    if default == "NULL" and isinstance(column["type"], String):
        return ""
    return "0" if default == "NULL" and not column["nullable"] else default


class DumpFormat:
    """Read it again for each run: the server updates its tables when it starts."""

    def __init__(self, characters: Database) -> None:
        with characters.reading() as db:
            columns = inspect(db).get_columns("characters")
        self._defaults: dict[str, object] = {}
        self._dates: list[str] = []
        for each in columns:
            name = each["name"]
            if isinstance(each["type"], DateTime) and not each["nullable"]:
                self._dates.append(name)
            self._defaults[name] = default_of(each)

    def line(self, values: Mapping[str, object], created: CreationDate) -> str:
        row = {
            **self._defaults,
            **dict.fromkeys([*self._dates, "creation_date"], created.text),
            "guid": 1,
            "cinematic": 1,
            "at_login": _FIRST_LOGIN,
            "health": _FULL_HEALTH,
            **values,
        }
        odd = [
            name
            for name, value in row.items()
            if name not in self._defaults or not _PLAIN.fullmatch(f"{name} {value}")
        ]
        if odd:
            raise UnexpectedTable(
                f"the characters table is not as expected in these columns: {', '.join(odd)}",
                "no character is made, since a wrong dump would abort the worldserver",
            )
        names = ", ".join(f"`{name}`" for name in row)
        quoted = ", ".join(f"'{value}'" for value in row.values())
        return f"INSERT INTO `characters` ({names}) VALUES ({quoted});"
