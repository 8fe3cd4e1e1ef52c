"""Accounts and dumps, which the server takes without checking."""

import pytest
from sqlalchemy import event, text

from reconciler.database import Database
from reconciler.game.accounts import ensure_account, verifier
from reconciler.game.dump import CreationDate, DumpFormat, UnexpectedTable, creation_date

DATE = CreationDate(1_800_000_000, "2027-01-15 08:00:00")


@pytest.fixture
def opened():
    databases = []
    yield lambda url: databases.append(Database(url, "a setting")) or databases[-1]
    for database in databases:
        database.close()


def test_the_verifier_is_the_auth_server_s():
    expected = "21dc2aaf57e1b0b274e20f94e64a7e5a58bbfcdb223d77c217e5192186c2a83b"
    assert verifier("rcbot0001", "example123", bytes(range(32))).hex() == expected


def test_an_account_is_made_once_and_never_taken_from_someone_else(databases, opened):
    auth = opened(databases.auth_url)
    made = ensure_account(auth, "RC1", "ours")
    assert made and ensure_account(auth, "RC1", "ours") == made
    assert ensure_account(auth, "RC1", "another realm's") is None
    assert [row["acctid"] for row in databases.rows("realmcharacters")] == [made]


def test_a_dump_follows_the_live_table_s_columns(mysql_databases, opened):
    characters = opened(mysql_databases.characters_url)
    with characters.writing() as db:
        db.execute(text("ALTER TABLE characters ADD later INT NOT NULL AFTER money"))
    line = DumpFormat(characters).line({"name": "Ané", "race": 1}, DATE)
    assert "`money`, `later`, `skin`" in line
    with characters.writing() as db:
        db.exec_driver_sql(line.replace("'NULL'", "NULL"))
        assert db.execute(text("SELECT name, later, at_login FROM characters")).one() == (
            "Ané",
            0,
            32,
        )


@pytest.mark.parametrize("values", [{"name": "O'Hara"}, {"name": "a\nb"}, {"no_column": 1}])
def test_what_could_break_the_line_is_refused(sqlite_databases, opened, values):
    with pytest.raises(UnexpectedTable):
        DumpFormat(opened(sqlite_databases.characters_url)).line(values, DATE)


def test_a_creation_date_is_free_and_in_the_database_s_own_time_zone(mysql_databases, opened):
    characters = opened(mysql_databases.characters_url)
    event.listen(characters.engine, "connect", lambda db, _: db.query("SET time_zone = '+02:00'"))
    found = creation_date(characters, DATE.unix + 0.5, {DATE.unix, DATE.unix + 1})
    assert found == (DATE.unix + 2, "2027-01-15 10:00:02")
