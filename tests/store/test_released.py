"""What each released schema stored opens, whole, today. A new schema adds its own file."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from reconciler.database import Database
from reconciler.plan.desired import DesiredState
from reconciler.plan.edits import redeclaration
from reconciler.plan.generate.profiles import load_profile
from reconciler.store import backups, reads, schema, state, tables

RELEASED = Path(__file__).parent / "released"


@pytest.mark.parametrize("version", range(1, int(tables.SCHEMA_VERSION) + 1))
def test_a_released_store_opens(version, tmp_path):
    with closing(sqlite3.connect(tmp_path / "store.db")) as raw:
        raw.executescript((RELEASED / f"schema_{version}.sql").read_text("utf-8"))
    database = Database(f"sqlite:///{tmp_path / 'store.db'}", "REALMCTL_STORE_DB")
    schema.migrate(database)
    with database.reading() as db:
        inventory = state.inventory(db, with_days=True)
        desired = DesiredState.of_applied(inventory.applied, state.applied_revision(db))
        stored = reads.profiles(db, ["Brannoc"])["Brannoc"]
        made = reads.journal(db, reads.JournalFilter(kinds=["create"]), 10)
        kept = [backups.contents(db, each.id) for each in backups.listed(db)]
    database.close()

    assert set(inventory.bots) == set(inventory.days) == {"Brannoc", "horde/temporary#1"}
    assert len(inventory.accounts) == 2 and inventory.zones == {"40": {"weight": 3}}
    assert desired.realm.protected == ("Zaku",) and len(made) == 4 + 2 * len(kept)
    erased = [(each.bot.name, each.character["characters"][0]["race"]) for each in kept]
    assert erased == [("Ulla", 2)] * (version > 1)
    brannoc = inventory.bots["Brannoc"]
    assert redeclaration(desired, brannoc, desired.declared(brannoc), 60) is None
    profile, _ = load_profile(stored, level=60, written=None, catalog=desired.catalog)
    assert (profile.level, profile.spec, profile.personality.aggression) == (60, 2, 0.1)
