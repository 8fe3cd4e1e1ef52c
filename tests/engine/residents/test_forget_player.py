"""`realmctl forget-player`."""

import json

import pytest
from sqlalchemy import select

from realmctl.cli import run
from reconciler.model.memory import Memory
from reconciler.store import tables
from reconciler.store.backups import KEY_PREFIX
from reconciler.store.memories import remember
from tests.support.residents import ON_REQUEST, Village


def stored(rig):
    with rig.store.reading() as db:
        return repr([db.execute(select(table)).all() for table in tables.metadata.sorted_tables])


@pytest.fixture
def village(mysql_rig, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REALMCTL_AUTH_DB", mysql_rig.databases.auth_url)
    monkeypatch.setenv("REALMCTL_CHARACTERS_DB", mysql_rig.databases.characters_url)
    return Village(mysql_rig, ON_REQUEST + "hooks: [{player: 19}]\n")


def test_one_players_words_leave_every_table_and_the_journal_keeps_its_entries(village, capsys):
    rig = village.rig
    village.whisper("My turnip is buried in Duskwood", speaker="Mira")
    assert "turnip is buried" in village.whisper("any word of my turnip?", speaker="Mira")[0]
    village.whisper("My parsnip is not", speaker="Zaku")
    village.recruit("Ysolwen", leader="Mira")
    village.chat("Ysolwen, have a turnip", speaker="Mira")
    with rig.store.database.writing() as db:
        remember(db, [(f"{KEY_PREFIX}1", Memory(0, "whisper", "Mira", "an old turnip"))])
    before, ids = stored(rig), [entry.id for entry in rig.journal()]

    assert run(["forget-player", "mira"]) == 2
    assert stored(rig) == before
    capsys.readouterr()
    assert run(["forget-player", "mira", "--yes", "--format", "json"]) == 0

    assert json.loads(capsys.readouterr().out)["erased"]["journal_entries"] == 6
    assert ("turnip" in stored(rig), "parsnip" in stored(rig)) == (False, True)
    *kept, last = rig.journal()
    assert ([entry.id for entry in kept], last.kind) == (ids, "forget_player")
    assert "Mira" not in village.bonds("Brannoc")
    assert run(["forget-player", "Mira"]) == 0
    assert "Nothing that Mira said is held" in capsys.readouterr().out
    assert run(["forget-player", "%", "--yes"]) == 2
