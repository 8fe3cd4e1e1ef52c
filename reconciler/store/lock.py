"""One controller for a realm. It writes through the lock's own connection, so that one which has
lost the lock can journal nothing, and therefore send nothing."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, func, inspect, select

from reconciler.database import Database, DatabaseError
from reconciler.model.errors import RealmctlError
from reconciler.store import reads, state, tables

#: MySQL frees the lock of a host that vanished once its connection has been idle this long.
_ABANDONED_AFTER_S = 120


class LockHeld(RealmctlError):
    """Another controller is active."""


class Lock:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._file: sqlite3.Connection | None = None
        with database.explaining():
            self._db = database.engine.connect()
        try:
            with self.transaction() as db:
                if not (self._take_named(db) if database.is_mysql else self._take_file()):
                    raise _held_by(db)
        except BaseException:
            self.release()
            raise

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        # SQLAlchemy would reconnect, and the new connection would not hold the lock.
        if self._db.invalidated or self._db.closed:
            raise DatabaseError("the connection that held the controller's lock was lost")
        with self._database.explaining(), self._db.begin():
            yield self._db

    def release(self) -> None:
        if self._db.closed:
            return
        # Back in the pool, the connection would go on holding the lock.
        self._db.invalidate()
        self._db.close()
        if self._file:
            self._file.close()

    def _take_named(self, db: Connection) -> bool:
        db.exec_driver_sql(f"SET SESSION wait_timeout = {_ABANDONED_AFTER_S}")
        name = "realmctl:" + hashlib.sha1(self._database.name.encode()).hexdigest()
        # The second's wait covers a holder that has just closed its connection.
        return bool(db.scalar(select(func.get_lock(name, 1))))

    def _take_file(self) -> bool:
        # SQLite's own locking works on every platform, and ends with the process.
        path = f"{self._database.url.database}.lock"
        self._file = sqlite3.connect(path, timeout=0, check_same_thread=False)
        try:
            self._file.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            return False
        return True


def _held_by(db: Connection) -> LockHeld:
    # The very first controller takes the lock before it makes the tables.
    named = reads.state(db, state.CONTROLLER) if inspect(db).has_table(tables.state.name) else {}
    holder = named.get(state.CONTROLLER, "one that is just starting")
    return LockHeld(
        f"another controller is active on this realm: {holder}",
        "stop it first; a running `realmctl serve` picks up edits by itself",
    )
