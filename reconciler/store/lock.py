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
_UNKNOWN = "unknown, such as one that is just starting, or an `adopt` or a `release`"


class LockHeld(RealmctlError):
    """Another controller is active."""


class Lock:
    def __init__(self, database: Database, holder: str | None = None) -> None:
        """`holder` is the name that this process may have left in the store before."""
        self._database = database
        self._name = "realmctl:" + hashlib.sha1(database.name.encode()).hexdigest()
        #: MySQL's number for the connection that holds it.
        self.connection_id: int | None = None
        self._file: sqlite3.Connection | None = None
        with database.explaining():
            self._db = database.engine.connect()
        try:
            with self.transaction() as db:
                if not (self._take_named(db) if database.is_mysql else self._take_file()):
                    raise self._held_by(db, holder)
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
        self.connection_id = db.scalar(select(func.connection_id()))
        # The second's wait covers a holder that has just closed its connection.
        return bool(db.scalar(select(func.get_lock(self._name, 1))))

    def _take_file(self) -> bool:
        # SQLite's own locking works on every platform, and ends with the process.
        path = f"{self._database.url.database}.lock"
        self._file = sqlite3.connect(path, timeout=0, check_same_thread=False)
        try:
            self._file.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            return False
        return True

    def _held_by(self, db: Connection, asker: str | None) -> LockHeld:
        """The store names the last controller, and the lock may have gone to another since."""
        # The very first controller takes the lock before it makes the tables.
        exists = inspect(db).has_table(tables.state.name)
        values = reads.state(db, state.CONTROLLER, state.LOCK) if exists else {}
        holder, taken = values.get(state.CONTROLLER), values.get(state.LOCK, {})
        if self._database.is_mysql and holder and holder == taken.get("holder"):
            if db.scalar(select(func.is_used_lock(self._name))) != taken["connection"]:
                holder = None
            elif holder == asker:
                return LockHeld(
                    "MySQL still keeps the lock for a connection that this controller has lost",
                    f"it goes on by itself within {_ABANDONED_AFTER_S} s",
                )
        return LockHeld(
            "another controller is active on this realm: "
            + (_UNKNOWN if holder in (None, asker) else str(holder)),
            "stop it first; a running `realmctl serve` picks up edits by itself",
        )
