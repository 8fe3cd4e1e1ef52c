"""The store's tables as the real migrations make them on SQLite, migrated once and then copied."""

import sqlite3
from contextlib import closing
from functools import cache
from tempfile import TemporaryDirectory

from reconciler.database import Database
from reconciler.store import schema


@cache
def _script():
    with TemporaryDirectory() as folder:
        database = Database(f"sqlite:///{folder}/store.db", "REALMCTL_STORE_DB")
        schema.migrate(database)
        database.close()
        with closing(sqlite3.connect(database.url.database)) as db:
            return "\n".join(db.iterdump())


def copy_empty_store(store):
    """On MySQL, and over an earlier store, the engine still migrates for itself."""
    if not (store.database.is_mysql or store.exists()):
        with store.database.writing() as db:
            db.connection.driver_connection.executescript(_script())
