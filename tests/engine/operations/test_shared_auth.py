"""Realms that share an auth database, and whose characters databases have one name."""

import pytest
from sqlalchemy import text

from reconciler.game.accounts import mark_pattern
from simulator import Databases

POOL = "pools: {alliance: {persistent: 2}}"


@pytest.fixture
def second_host(tmp_path, sqlite_databases):
    (tmp_path / "second").mkdir()
    auth = sqlite_databases.engines["auth"].url.database
    (tmp_path / "second" / auth.rpartition("/")[2]).symlink_to(auth)
    databases = Databases.sqlite(tmp_path / "second")
    yield databases
    databases.close()


def run_sql(database, statement):
    with database.writing() as db:
        db.execute(text(statement))


def drop_the_place(rig):
    run_sql(
        rig.game.auth, "UPDATE account SET reg_mail = substr(reg_mail, 1, length(reg_mail) - 9)"
    )


@pytest.mark.parametrize("placed", [True, False], ids=["marks with a place", "marks without"])
def test_both_run(second_host, rig, make_rig, placed):
    rig.apply(POOL)
    placed or drop_the_place(rig)
    second = make_rig(second_host)
    assert second.game.characters.name == rig.game.characters.name
    second.apply(POOL)
    rig.apply(POOL.replace("2", "11"))
    assert (len(rig.online), len(second.online)) == (11, 2)
    assert not rig.plan.stall and not second.plan.stall


def test_an_account_from_elsewhere_is_ours_unless_another_realm_may_have_made_it(rig):
    def marked(store_id):
        pattern = mark_pattern(store_id, rig.game.characters.name)
        return len(rig.game.roster(pattern, None, store_id is None).marked_accounts)

    rig.apply(POOL)
    drop_the_place(rig)
    store_id = rig.engine._control.session.store_id
    assert (marked(store_id), marked(None)) == (1, 1)
    run_sql(rig.game.characters, "DELETE FROM characters")
    assert (marked(store_id), marked(None)) == (1, 0)
    rig.databases.insert("uptime", {"realmid": 2, "starttime": 1, "revision": ""})
    assert marked(store_id) == 0
