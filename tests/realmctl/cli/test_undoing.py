"""`restore` and `uninstall` as an operator runs them, with the rig as the hosted bridge."""

from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from realmctl.attending import Attendant
from reconciler.database import Database
from reconciler.store import backups, reads
from tests.support.http import Api
from tests.support.operators_folder import everything_in, switch_random_bots_off
from tests.support.undoing import LENIENT, brannoc, ended, listed, suspend

POOLS = "pools: {horde: {persistent: 1, temporary: 1}}\n"


@pytest.fixture
def operator(rig, make_operator, monkeypatch):
    class OnTheRig(Attendant):
        def call(self, work):
            answer = self.engine.call(work)
            rig.tick()
            return answer.result(0)

        def pause(self):
            rig.tick()

    @contextmanager
    def attending(settings, realm, command, how_to_go_on):
        rig.desired = None
        try:
            yield OnTheRig(SimpleNamespace(engine=rig.start_engine(), stop=None), how_to_go_on)
        finally:
            rig.stop_engine()

    for module in ("restoring", "uninstalling"):
        monkeypatch.setattr(f"realmctl.{module}.attending", attending)
    monkeypatch.setattr("time.monotonic", rig.clock)
    return make_operator(rig.databases)


def names(rig):
    return {row["name"] for row in rig.rows.values()}


def test_restore_lists_refuses_with_the_steps_and_then_brings_it_back(rig, operator):
    assert operator.run("restore", "--list", "--format", "json").json["backups"] == []
    rig.apply(brannoc())
    rig.apply(brannoc("deleted"))
    rig.stop_engine()
    assert "Brannoc" in operator.run("restore", "--list").out
    assert "Brannock has no backup" in operator.run("restore", "Brannock", "--yes").err

    operator.declare(brannoc("deleted"))
    refused = operator.run("restore", "Brannoc", "--yes")
    assert refused.status == 2 and "1. realmctl suspend" in refused.err
    operator.run("suspend")
    operator.declare(brannoc())
    assert operator.run("restore", "Brannoc", "--dry-run").status == 0
    assert operator.run("restore", "Brannoc", answers="n\n").status == 2
    assert names(rig) == set()

    done = operator.run("restore", "brannoc", "--yes")
    assert done.status == 0 and "realmctl resume" in done.out and names(rig) == {"Brannoc"}
    assert operator.run("restore", "Brannoc", "--yes").status == 2 and len(rig.rows) == 1


def test_only_the_operator_lists_and_restores_by_the_api(rig):
    rig.apply(brannoc())
    rig.apply(brannoc("deleted"))
    with Api(rig) as api:

        def ask(name="Brannoc", role="operator", **more):
            return api.post("/api/backups/restore", role, json={"name": name, **more}).status_code

        assert api.get("/api/backups", "viewer").status_code == ask(role="viewer") == 403
        assert api.get("/api/backups", "operator").json()["backups"][0]["name"] == "Brannoc"
        assert (ask(), ask("Nobody"), ask(backup="x")) == (409, 404, 400)
        suspend(rig)
        rig.declare(brannoc())
        rig.run(1)
        assert ask(dry_run=True) == 202 and ended(rig)
        assert ask() == 202
    rig.until(lambda: ended(rig))
    assert names(rig) == {"Brannoc"}


def test_a_preview_and_a_no_change_nothing_and_a_running_service_is_refused(rig, operator):
    rig.apply(brannoc() + POOLS)
    busy = operator.run("uninstall", "--yes")
    assert busy.status == 2 and "another controller" in busy.err
    rig.stop_engine()
    before = everything_in(rig.databases)
    shown = operator.run("uninstall", "--dry-run", "--erase-bots").out
    assert "logs out 3" in shown and "erases 3" in shown and "remove AzerothAI.Token" in shown
    assert operator.run("uninstall", answers="n\n").status == 2
    assert operator.run("uninstall", "--yes", "--to", "no/such/folder.db").status == 2
    assert everything_in(rig.databases) == before and len(rig.online) == 3
    assert list(operator.scripts.glob("*.lua")) and not list(Path().glob("*.db"))


def test_bots_are_handed_back_and_the_archive_has_the_store_and_the_backups(rig, operator):
    rig.apply(brannoc() + POOLS)
    rig.apply(brannoc("deleted") + POOLS)
    rig.stop_engine()
    bots, (backup,) = rig.bots, listed(rig)
    assert operator.run("uninstall", "--yes", "--to", "store.db").status == 0
    assert (rig.online, names(rig)) == (set(), bots.keys())
    assert not [table for table in everything_in(rig.databases) if table.startswith("realmctl")]
    assert list(operator.scripts.iterdir()) == []
    with closing(Database("sqlite:///store.db", "archive")) as archive, archive.reading() as db:
        assert {bot.name: bot for bot in reads.bots(db).values()} == bots
        assert backups.contents(db, backup.id).character["characters"][0]["name"] == "Brannoc"
    assert "Nothing of realmctl's is left" in operator.run("uninstall", "--yes").out


def test_erasing_spares_humans_the_adopted_and_the_protected(rig, operator):
    rig.world.add_human("Zaku")
    rig.world.add_character("Mule", rig.world.add_account("STORAGE"))
    switch_random_bots_off(rig, operator)
    assert operator.run("adopt", "Mule", "--pool", "persistent", "--yes").status == 0
    dwarf = "{race: dwarf, class: warrior}"
    realm = f"{LENIENT}{POOLS}identities: {{Brannoc: {dwarf}, Durin: {dwarf}}}\n"
    rig.apply(realm)
    rig.stop_engine()
    persistent = next(name for name, bot in rig.bots.items() if bot.pool == "horde/persistent")
    operator.declare(realm + "protected: [Durin]")
    done = operator.run("uninstall", "--erase-bots", "--yes", "--to", "a.db", "--format", "json")
    assert done.json["done"] and names(rig) == {"Zaku", "Mule", "Durin"} and not rig.online
    assert len(done.json["deleted_accounts"]) == 1
    with closing(Database("sqlite:///a.db", "archive")) as archive, archive.reading() as db:
        assert {each.name for each in backups.listed(db, None)} == {"Brannoc", persistent}


def test_with_the_worldserver_away_no_table_is_dropped_while_bots_are_to_be_erased(rig, operator):
    rig.apply(brannoc())
    rig.stop_engine()
    rig.world.crash()
    stopped = operator.run("uninstall", "--erase-bots", "--yes")
    assert stopped.status == 2 and "no table was dropped" in stopped.err
    assert rig.bots.keys() == names(rig) == {"Brannoc"} and list(operator.scripts.glob("*.lua"))
