"""Copies the store to a file, and drops its tables."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Connection, Table, insert, select
from sqlalchemy.exc import DBAPIError

from reconciler.database import Database
from reconciler.model.errors import RealmctlError
from reconciler.store import schema, state, tables

_ROWS_AT_ONCE = 200
_DENIED = 1142
#: These say that a controller is running, which of a copy is never true.
_OF_THE_MOMENT = (state.CONTROLLER, state.HEARTBEAT, state.LIVE)


def write_archive(store: Database, path: Path) -> None:
    """The file is a store itself, on SQLite. It takes the path only once it is whole."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        # It holds what players have whispered.
        partial.touch(0o600)
        url = URL.create("sqlite", database=str(partial))
        with closing(Database(url.render_as_string(), "--to")) as copy:
            schema.migrate(copy)
            with store.reading() as source, copy.writing() as target:
                _copy(source, target)
        partial.replace(path)
    except OSError as error:
        hint = "name another file with --to"
        raise RealmctlError(f"can't write {path}: {error.strerror}", hint) from None


def _copy(source: Connection, target: Connection) -> None:
    for table in _tables(source):
        query = select(table).execution_options(yield_per=_ROWS_AT_ONCE)
        if table is tables.state:
            query = query.where(table.c.name.not_in(_OF_THE_MOMENT))
        for rows in source.execute(query).mappings().partitions():
            target.execute(insert(table), [dict(row) for row in rows])


def _tables(db: Connection) -> list[Table]:
    current = schema.is_current(db)
    return [each for each in tables.metadata.sorted_tables if current or each is not tables.backups]


def table_names() -> list[str]:
    return [tables.VERSION_TABLE, *tables.metadata.tables]


def may_drop(store: Database) -> bool:
    """By preparing the statement, which MySQL checks and doesn't run."""
    if not store.is_mysql:
        return True
    with store.reading() as db:
        try:
            db.exec_driver_sql("PREPARE probe FROM %s", (drop_statement(),))
        except DBAPIError as error:
            if error.orig and error.orig.args[0] == _DENIED:
                return False
            raise
    return True


def drop_statement(database: str | None = None) -> str:
    place = f"`{database.replace('`', '``')}`." if database else ""
    return f"DROP TABLE IF EXISTS {', '.join(place + name for name in table_names())}"


def drop_tables(db: Connection) -> None:
    """All or none, so that no later install finds half a store."""
    if db.dialect.name == "mysql":
        db.exec_driver_sql(drop_statement())
        return
    # The driver begins no transaction for these by itself.
    db.exec_driver_sql("BEGIN")
    for name in table_names():
        db.exec_driver_sql(f"DROP TABLE IF EXISTS {name}")
