"""Making, saving and erasing characters, on both kinds of database."""

from datetime import datetime

import pytest

from simulator import Databases, ServerDown
from simulator.accounts import verifier
from tests.support.mysql import MysqlServer
from tests.support.worldserver import Realm, dump

LOADED = (True, "Character loaded successfully!\r\n")


@pytest.fixture
def on_both(databases, clock, tmp_path):
    return Realm(databases, clock, tmp_path)


def test_the_verifier_is_the_cores():
    assert (
        verifier("rcbot0001", "example123", bytes(range(32))).hex().startswith("21dc2aaf57e1b0b2")
    )


def test_a_load_commits_late_and_renames_a_taken_name(on_both):
    realm = on_both
    assert realm.load("arthas") == LOADED
    assert realm.row("Arthas") is None
    realm.tick()
    assert realm.row("Arthas")["creation_date"] == datetime.fromisoformat("2025-01-01")
    assert realm.databases.rows("realmcharacters")[0]["numchars"] == 1
    assert realm.load("Arthas") == LOADED
    realm.login_bot("Template2")
    realm.run()
    assert (realm.row("Template2")["at_login"], realm.players) == (1, {})
    assert realm.load("Twin") == realm.load("Twin") == LOADED
    realm.tick()
    assert len(realm.databases.rows("characters", name="Twin")) == 2


def test_all_that_a_bot_has_survives_a_restart_but_not_a_crash(on_both):
    realm = on_both
    realm.config["AiPlayerbot.RandomBotGuildCount"] = 0
    realm.bot()
    realm.lua("CreatePlayerbotFactory(P'Arthas', 60):Randomize() P'Arthas':AddItem(2589, 400)")
    realm.guild("Ironbound", "Arthas")

    def state():
        bot = realm.player("Arthas")
        items = {place: (i.guid, i.entry, i.count) for place, i in bot.items.items()}
        return bot.level, bot.spec, bot.skills, bot.spells, items, bot.guild.name

    before = state()
    for end in (realm.stop, realm.crash):
        end()
        assert realm.row("Arthas")["online"] == (end == realm.crash)
        realm.start()
        assert (realm.row("Arthas")["online"], realm.players) == (0, {})
        realm.login_bot("Arthas")
        realm.run()
        assert state() == before
        realm.lua("P'Arthas':SetLevel(70)")
    assert len(realm.databases.rows("uptime")) == 3


def test_lua_sql_reads_at_once_writes_late_and_aborts_on_an_unknown_column(on_both):
    realm = on_both
    realm.add_human("Zaku")
    money = "return CharDBQuery('SELECT money FROM characters'):GetUInt32(0)"
    assert realm.lua(f"CharDBExecute('UPDATE characters SET money = 77') {money}") == 0
    realm.tick()
    assert realm.lua(money) == 77
    realm.lua("AuthDBExecute('UPDATE account SET nope = 1')")
    with pytest.raises(ServerDown, match="bad SQL"):
        realm.tick()


NO_ROW = {
    "empty": "",
    "a value too many": dump().replace(");", ", '0');"),
    "no creation date": dump(creation_date="NULL"),
    "out of range": dump(level=256),
    "no space after commas": dump(deleteDate="NULL").replace("', '", "','"),
}


@pytest.mark.parametrize("text", NO_ROW.values(), ids=list(NO_ROW))
def test_a_rejected_dump_reports_success_and_enters_the_name_cache(realm, text):
    assert realm.load("Arthas", text) == LOADED
    realm.run()
    assert realm.row("Arthas") is None
    assert realm.command("character level Arthas 5").ok


def test_a_cut_off_dump_aborts_the_server(realm):
    assert realm.load("Arthas", dump()[:-3]) == LOADED
    with pytest.raises(ServerDown, match="bad SQL"):
        realm.run()


def test_what_the_command_itself_refuses(realm):
    for name in ("A", "Abcdefghijklm", "Bot1", "Baaad", "Aртас", "Botgm"):
        assert realm.load(name) == (False, "Invalid character name!\r\n")
    assert realm.load("Zoë", "hello") == (False, "Dump file have broken data!\r\n")
    for letter in "bcdefghijk":
        assert realm.load(f"Zo{letter}", dump().replace("\n", "\r\n")) == LOADED
    realm.tick()
    assert "max amount" in realm.load("Eleventh").text


def test_an_erased_top_guid_returns_only_after_a_restart(realm):
    for restart, guid in ((False, 1), (False, 2), (True, 1)):
        if restart:
            realm.restart()
        realm.load("Arthas")
        assert (
            f"Low: {guid}) Account BOTS (Id: 1) deleted" in realm.command("char erase Arthas").text
        )


def test_erasing_an_online_bot_leaves_a_ghost(realm):
    realm.bot()
    realm.command("character erase Arthas")
    realm.lua("P'Arthas':LearnSpell(458) P'Arthas':SaveToDB()")
    realm.run()
    assert "Arthas" in realm.players
    assert (realm.row("Arthas"), realm.databases.rows("character_spell")) == (None, [])


def test_a_row_is_stale_until_the_periodic_save(realm):
    realm.bot()
    realm.lua("P'Arthas':SetLevel(20)")
    realm.run(420, step=60)
    assert realm.row("Arthas")["level"] == 1
    realm.run(960, step=60)
    assert realm.row("Arthas")["level"] == 20


def test_writes_wait_for_the_commit_delay_and_for_a_database_that_is_away(realm):
    realm.faults.commit_delay = 3
    realm.load("Arthas")
    realm.run(2, step=1)
    assert realm.row("Arthas") is None
    realm.database_away(8)
    realm.run(7, step=1)
    assert realm.row("Arthas") is None
    realm.run(1, step=1)
    assert realm.row("Arthas")
    realm.command("character level Arthas 5")
    realm.database_away(60)
    with pytest.raises(ServerDown, match="reconnect"):
        realm.run(60, step=60)


def test_a_write_outlasts_a_restart_of_mysql(clock, tmp_path):
    with MysqlServer() as server:
        realm = Realm(Databases.mysql(server.url, "restart"), clock, tmp_path)
        realm.load("Arthas")
        server.stop(kill=True)
        realm.run()
        server.start()
        realm.run()
        assert realm.row("Arthas")["guid"] == 1


def test_the_simulation_labels_itself(realm):
    assert realm.databases.rows("realmlist")[0]["name"] == "Simulated realm"
    assert realm.databases.rows("simulation")
    assert "simulation" in realm.command("server info").text
