"""The worldserver's way to its databases: reads block, and writes commit later, in order."""

from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

import sqlalchemy as sa

from simulator.databases import TABLES, matching
from simulator.run import Run

T = TypeVar("T")

# The core tries to reconnect five times, 3 s apart, and then aborts.
RECONNECT_MS = 12_000
_GAVE_UP = "Failed to reconnect to the MySQL server"
CONNECTION_ERRORS = {1053, 2002, 2003, 2006, 2013}
BAD_SQL_ERRORS = {1054, 1064, 1146}


class Statement(NamedTuple):
    sql: sa.Executable
    values: Mapping[str, Any] | list[dict[str, Any]] | None = None


def insert(table: str, *rows: dict[str, Any]) -> Statement:
    return Statement(TABLES[table].insert(), list(rows))


def update(table: str, values: Mapping[str, Any], **equal: Any) -> Statement:
    return Statement(*matching("update", table, equal, values))


def delete(table: str, **equal: Any) -> Statement:
    return Statement(*matching("delete", table, equal, {}))


class _Write(NamedTuple):
    due: int
    database: str
    statements: tuple[Statement, ...]
    then: Callable[[], None] | None


class DatabaseQueue:
    def __init__(self, world: Run) -> None:
        self._world = world
        self._writes: deque[_Write] = deque()
        self._waiting_since: int | None = None

    def read(self, query: Callable[[], T]) -> T:
        """Run a blocking query. The world thread would wait for a database that is away."""
        self._check_away(self._world.faults.database_back_at - self._world.ms())
        for _ in range(2):
            try:
                return query()
            except sa.exc.DBAPIError as error:
                if not self._is_unreachable(error):
                    raise
        return self._world.abort(_GAVE_UP)

    def rows(self, table: str, **equal: Any) -> list[sa.RowMapping]:
        return self.read(lambda: self._world.databases.rows(table, **equal))

    def write(
        self, database: str, *statements: Statement, then: Callable[[], None] | None = None
    ) -> None:
        """Queue one transaction. `then` runs once it is done, whether it failed or not."""
        due = self._world.ms() + round(self._world.faults.commit_delay * 1000)
        self._writes.append(_Write(due, database, statements, then))

    def next_due(self) -> int | None:
        if not self._writes:
            return None
        return max(self._writes[0].due, self._world.faults.database_back_at)

    def commit(self, until: float) -> None:
        """Commit what is due by then. While a database is away, it all waits."""
        while self._writes and self._writes[0].due <= until:
            first = self._writes[0]
            if self._waiting_since is None:
                self._waiting_since = first.due
            back_at = self._world.faults.database_back_at
            self._check_away(min(back_at, until) - self._waiting_since)
            if until < back_at:
                return
            if not self._run(first):
                self._check_away(self._world.ms() - self._waiting_since)
                return
            self._waiting_since = None
            self._writes.popleft()
            if first.then:
                first.then()

    def _run(self, write: _Write) -> bool:
        """False if the database could not be reached, not even on a new connection."""
        for _ in range(2):
            try:
                with self._world.databases.engines[write.database].begin() as connection:
                    for sql, values in write.statements:
                        if values != []:
                            connection.execute(sql, values)
                return True
            except sa.exc.DBAPIError as error:
                if not self._is_unreachable(error):
                    self._world.note(f"[ERROR]: {error.orig}")
                    return True
        return False

    def _check_away(self, waited_ms: float) -> None:
        if waited_ms > RECONNECT_MS:
            self._world.abort(_GAVE_UP)

    def _is_unreachable(self, error: sa.exc.DBAPIError) -> bool:
        """Tell a lost connection from a failed statement. Bad SQL aborts the server."""
        code = error.orig.args[0] if error.orig else ""
        on_sqlite = any(words in str(code) for words in ("syntax error", "no such", "incomplete"))
        if code in BAD_SQL_ERRORS or on_sqlite:
            self._world.abort(f"bad SQL: {error.orig}")
        return error.connection_invalidated or code in CONNECTION_ERRORS
