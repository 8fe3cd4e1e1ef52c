"""A store of schema 1 becomes one of today with every row as it was, on SQLite and on MySQL."""

import sqlite3
from contextlib import closing

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, insert, select, text

from reconciler.database import Database
from reconciler.shipped import shipped
from reconciler.store import backups, schema, state, tables
from tests.store.test_released import RELEASED
from tests.store.test_schema import differences


def rows_of(database):
    found = MetaData()
    with database.reading() as db:
        found.reflect(db, only=lambda name, _: name in tables.metadata.tables)
        return {
            name: db.execute(select(table).order_by(*table.primary_key)).mappings().all()
            for name, table in found.tables.items()
        }


def fill_as_released(database, tmp_path):
    """The released migration makes the tables, and they get the released file's rows."""
    with closing(sqlite3.connect(tmp_path / "released.db")) as raw:
        raw.executescript((RELEASED / "schema_1.sql").read_text("utf-8"))
    config = Config()
    config.set_main_option("script_location", str(shipped("sql") / "migrations"))
    released = Database(f"sqlite:///{tmp_path / 'released.db'}", "released")
    with closing(released), database.writing() as db:
        config.attributes["connection"] = db
        command.upgrade(config, "1")
        for name, rows in rows_of(released).items():
            if rows:
                db.execute(insert(tables.metadata.tables[name]), rows)


@pytest.fixture
def released(databases, tmp_path):
    with closing(Database(databases.characters_url, "REALMCTL_STORE_DB")) as database:
        fill_as_released(database, tmp_path)
        yield database


def test_it_is_read_before_and_keeps_every_row_through_an_interrupted_migration(released):
    before = rows_of(released)
    with released.reading() as db:
        inventory = state.inventory(db, with_days=True)
        assert len(inventory.bots) == 2 and backups.listed(db) == []
    assert schema.stored_version(released) == "1"

    assert schema.migrate(released)
    with released.writing() as db:
        db.execute(text("UPDATE realmctl_schema SET version_num = '1'"))
    assert schema.migrate(released) and schema.stored_version(released) == tables.SCHEMA_VERSION

    assert rows_of(released) == before | {"realmctl_backups": []}
    assert not differences(released)
    with released.reading() as db:
        assert state.inventory(db, with_days=True) == inventory
