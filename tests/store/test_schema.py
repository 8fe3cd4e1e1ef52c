"""The migrations build the tables that the code uses, and a store from any release opens whole."""

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from reconciler.database import Database
from reconciler.model.blueprint import Blueprint
from reconciler.model.errors import RealmctlError
from reconciler.model.inventory import Bot
from reconciler.model.realm import PoolId
from reconciler.store import reads, schema, tables
from reconciler.store.changes import Changes
from reconciler.store.store import Store


@pytest.fixture
def database(databases):
    opened = Database(databases.characters_url, "REALMCTL_STORE_DB")
    yield opened
    opened.close()


def differences(database):
    def ours(name, kind, _):
        return kind != "table" or name.startswith("realmctl_")

    with database.reading() as db:
        options = {"include_name": ours, "version_table": tables.VERSION_TABLE}
        # SQLite doesn't hold text to a width, so no migration widens its columns.
        options["compare_type"] = database.is_mysql
        return compare_metadata(MigrationContext.configure(db, opts=options), tables.metadata)


def test_the_migrations_build_the_tables_of_today(database):
    assert differences(database)
    assert schema.migrate(database) and not schema.migrate(database)
    assert not differences(database)


def test_an_interrupted_migration_goes_on(database):
    schema.migrate(database)
    with database.writing() as db:
        db.execute(text("DELETE FROM realmctl_schema"))
        db.execute(text("DROP TABLE realmctl_journal"))
    assert schema.migrate(database) and not differences(database)


def test_a_store_from_a_later_release_is_refused(database):
    schema.migrate(database)
    with database.writing() as db:
        db.execute(text("UPDATE realmctl_schema SET version_num = '99'"))
    with pytest.raises(RealmctlError, match="schema 99"):
        schema.migrate(database)


def test_bots_come_back_as_they_were_saved(database):
    made_as = Blueprint("Ane", 1, 2, 1, 30, 2, 2**53 - 1, "calm")
    bots = [
        Bot("Ane", None, made_as, 5, 1_800_000_000),
        Bot("Ané", None, made_as._replace(name="Ané"), 5, 2, 7, '{"a":"🙂"}', retired=True),
        Bot("x#1", PoolId.HORDE_TEMPORARY, made_as, 6, 3, 8, "", frozenset({"gear"}), 4, "x#0"),
    ]
    schema.migrate(database)
    Store(database).save(Changes(bots={bot.key: bot for bot in bots}))
    with database.reading() as db:
        assert reads.bots(db) == {bot.key: bot for bot in bots}


def test_a_teams_pool_and_keys_fit(database):
    pool = "team/" + "r" * 32
    bot = Bot(f"{pool}#{10**15}", pool, Blueprint("Ane", 1, 2, 1, 30, 2, 7), 5, 1)
    schema.migrate(database)
    Store(database).save(Changes(bots={bot.key: bot}, profiles={bot.key: "{}"}))
    with database.reading() as db:
        assert reads.bots(db) == {bot.key: bot}
