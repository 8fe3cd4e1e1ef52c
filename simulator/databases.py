"""The realm's four databases, with the real columns, on SQLite or MySQL."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa
from sqlalchemy.dialects import mysql, sqlite

from simulator.gamedata import GAME, data_file

REALM_ID = 1
REALM_NAME = "Simulated realm"
NAMES = ("auth", "characters", "world", "playerbots")
INTEGER_BITS = {"tinyint": 8, "smallint": 16, "int": 32, "bigint": 64}
COLLATION = "utf8mb4_unicode_ci"


def _types(kind: str, size: int, flags: list[str]) -> tuple[Any, Any]:
    """A column's type on SQLite, and on MySQL."""
    exact = getattr(mysql, "INTEGER" if kind == "int" else kind.upper())
    if kind in INTEGER_BITS:
        return sa.Integer(), exact(unsigned="unsigned" in flags)
    if kind == "float":
        return sa.Float(), exact()
    if kind == "timestamp":
        return sqlite.DATETIME(truncate_microseconds=True), exact()  # type: ignore[no-untyped-call]
    if kind.endswith("binary"):
        return sa.LargeBinary(), exact(size)
    collation = next((flag for flag in flags if flag.startswith("utf8")), COLLATION)
    portable = sa.String(size or None, collation="NOCASE" if collation.endswith("_ci") else None)
    return portable, exact(*[size] if size else [], collation=collation)


def _column(line: str) -> sa.Column[Any]:
    declaration, has_default, default = line.partition(" =")
    name, declared, *flags = declaration.split()
    kind, _, digits = declared.rstrip(")").partition("(")
    size = int(digits or 0)
    portable, exact = _types(kind, size, flags)
    literal = sa.text(default) if default == "CURRENT_TIMESTAMP" else default
    return sa.Column(
        name,
        portable.with_variant(exact, "mysql"),
        nullable="null" in flags,
        autoincrement="auto" in flags,
        server_default=literal if has_default else None,
        info={"kind": kind, "size": size, "unsigned": "unsigned" in flags},
    )


def _table(block: str) -> sa.Table:
    header, *lines = block.splitlines()
    database, name = header.strip("[]").split(".")
    parts: list[Any] = []
    for line in lines:
        word, *columns = line.split()
        if word == "PRIMARY":
            parts.append(sa.PrimaryKeyConstraint(*columns))
        elif word in ("UNIQUE", "INDEX"):
            parts.append(sa.Index("_".join([name, *columns]), *columns, unique=word == "UNIQUE"))
        else:
            parts.append(_column(line))
    return sa.Table(
        name,
        SCHEMAS[database],
        *parts,
        info={"database": database},
        sqlite_autoincrement=" auto" in block,
    )


SCHEMAS = {name: sa.MetaData() for name in NAMES}
TABLES = {table.name: table for table in map(_table, data_file("tables.txt").split("\n\n")[1:])}

_FIRST_ROWS = {
    "realmlist": [{"id": REALM_ID, "name": REALM_NAME, "flag": 0, "timezone": 1}],
    "playercreateinfo": GAME["starts"],
    "game_tele": GAME["teleports"],
    "version": [{"core_version": "AzerothCore (simulation)", "db_version": "simulation"}],
    "simulation": [{"notice": "This realm is a simulation. No game server stands behind it."}],
}


@cache
def _statement(verb: str, table: str, columns: tuple[str, ...]) -> Any:
    where = (TABLES[table].c[name] == sa.bindparam(f"where_{name}") for name in columns)
    return getattr(TABLES[table], verb)().where(*where)


def matching(
    verb: str, table: str, equal: Mapping[str, Any], values: Mapping[str, Any]
) -> tuple[sa.Executable, dict[str, Any]]:
    """A select, update or delete of the rows that have those values, with its parameters."""
    bound = {f"where_{name}": value for name, value in equal.items()}
    return _statement(verb, table, tuple(equal)), {**values, **bound}


def _tune_sqlite(connection: Any, _: object) -> None:
    connection.execute("PRAGMA synchronous = OFF")
    connection.execute("PRAGMA journal_mode = WAL")


class Databases:
    """Made by `sqlite` or `mysql`, which create what is missing and keep what is there.

    `auth_url`, `characters_url`, `world_url` and `playerbots_url` are SQLAlchemy URLs. Tests can
    also use `engines["characters"]`, `rows` and `insert`.
    """

    def __init__(self, urls: dict[str, sa.URL]) -> None:
        self.auth_url, self.characters_url, self.world_url, self.playerbots_url = (
            urls[name].render_as_string(hide_password=False) for name in NAMES
        )
        self.engines = {name: sa.create_engine(url) for name, url in urls.items()}
        for name, engine in self.engines.items():
            if engine.name == "sqlite":
                sa.event.listen(engine, "connect", _tune_sqlite)
            present = set(sa.inspect(engine).get_table_names())
            missing = [table for table in SCHEMAS[name].sorted_tables if table.name not in present]
            SCHEMAS[name].create_all(engine, missing, checkfirst=False)
            for table in missing:
                self.insert(table.name, *_FIRST_ROWS.get(table.name, []))

    @classmethod
    def sqlite(cls, folder: Path | str) -> Self:
        """Four files in `folder`, which other processes may use at the same time."""
        path = Path(folder).resolve()
        path.mkdir(parents=True, exist_ok=True)
        url = sa.URL.create("sqlite", query={"timeout": "30"})
        return cls({name: url.set(database=str(path / f"{name}.db")) for name in NAMES})

    @classmethod
    def mysql(cls, server_url: str, prefix: str) -> Self:
        """The databases `PREFIX_auth`, `PREFIX_characters` and so on, on that server."""
        if not re.fullmatch(r"\w+", prefix):
            raise ValueError(f"the prefix {prefix!r} may hold only letters, digits and _")
        url = sa.make_url(server_url).set(drivername="mysql+pymysql")
        with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
            for name in NAMES:
                connection.exec_driver_sql(
                    f"CREATE DATABASE IF NOT EXISTS `{prefix}_{name}` COLLATE {COLLATION}"
                )
        return cls({name: url.set(database=f"{prefix}_{name}") for name in NAMES})

    def engine_of(self, table: str) -> sa.Engine:
        return self.engines[TABLES[table].info["database"]]

    def rows(self, table: str, **equal: object) -> list[sa.RowMapping]:
        """The table's committed rows, or those whose columns have the given values."""
        with self.engine_of(table).connect() as connection:
            return list(connection.execute(*matching("select", table, equal, {})).mappings())

    def insert(self, table: str, *rows: dict[str, Any]) -> None:
        """Plain SQL, of which a running worldserver's caches know nothing."""
        if rows:
            with self.engine_of(table).begin() as connection:
                connection.execute(TABLES[table].insert(), rows)

    def close(self) -> None:
        for engine in self.engines.values():
            engine.dispose()

    def drop(self) -> None:
        """Delete all four, with whatever else was stored in them."""
        self.close()
        for engine in self.engines.values():
            if engine.name == "sqlite":
                for suffix in ("", "-wal", "-shm"):
                    Path(f"{engine.url.database}{suffix}").unlink(missing_ok=True)
            else:
                with engine.begin() as connection:
                    connection.exec_driver_sql(f"DROP DATABASE `{engine.url.database}`")
                engine.dispose()
