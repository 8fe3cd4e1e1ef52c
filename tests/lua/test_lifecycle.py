"""Creating, logging in, logging out and erasing, and all that the script refuses."""

from datetime import datetime

import pytest

from tests.support.peer import FLAGS


@pytest.fixture
def dump(sqlite_databases, stage):
    """A one-line dump, from a row that is in the table."""
    stage.saved_bot("Template")
    (row,) = sqlite_databases.rows("characters", name="Template")
    cells = (
        "NULL" if cell is None else f"{cell:%F %T}" if isinstance(cell, datetime) else cell
        for cell in row.values()
    )
    columns = ", ".join(f"`{column}`" for column in row)
    values = ", ".join(f"'{cell}'" for cell in cells)
    return f"INSERT INTO `characters` ({columns}) VALUES ({values});"


def names(stage):
    return {row["name"] for row in stage.server.databases.rows("characters")}


def test_create_loads_the_dump_and_removes_its_file(stage, dump):
    bare = "INSERT INTO `characters` VALUES" + dump.partition("VALUES")[2]
    stage.ok("create", account="RCBOT1", name="Brannoc", dump=dump + "\r\n")
    assert stage.refusal("create", account="RCBOT1", name="BRANNOC", dump=dump) == "present"
    stage.ok("create", account="RCBOT1", name="Élodie", dump=bare)
    stage.run(2.5)
    assert names(stage) == {"Template", "Brannoc", "Élodie"}
    assert list(stage.server.workdir.glob("*azerothai*")) == []


@pytest.mark.parametrize("unloaded_s", [0, 3600])
def test_a_create_is_remembered_across_reloads_however_long_they_take(stage, dump, unloaded_s):
    server, peer = stage.server, stage.peer
    server.faults.commit_delay = 3 * unloaded_s + 10
    fields = {"account": "RCBOT1", "name": "Brannoc", "dump": dump}
    first, boots = stage.do("create", **fields), []
    for _ in range(2):
        boots.insert(0, peer.boot)
        stage.until(lambda: not stage.transport.outstanding)
        server.fire("server", 16)
        stage.clock.advance(unloaded_s)
        server.world.ale.load()
        stage.until(lambda: peer.boot != boots[0] and peer.synced)
    assert peer.of("hello")[-1]["remembers"] == boots
    peer.results.clear()
    assert stage.do("create", id=first["id"], **fields) == first
    assert sum("pdump load" in line for line in server.log) == 1


def test_a_boot_that_read_no_handover_claims_to_remember_nothing(stage):
    def remembered():
        return stage.peer.of("hello")[-1]["remembers"]

    for _ in range(51):
        stage.reload()
    assert len(remembered()) == 50
    stage.server.fire("server", 16)
    stage.server.crash()
    stage.server.start()
    stage.run(1)
    assert remembered() == []
    stage.server.config["AzerothAI.StateDir"] = "missing"
    stage.reload()
    assert remembered() == []


def test_create_refuses_what_could_abort_the_server(stage, dump):
    good = {"account": "RCBOT1", "name": "Brannoc", "dump": dump}
    broken = [
        *(dump[:length] for length in range(0, len(dump), 97)),
        dump[:-2] + ";",
        dump + "\n" + dump,
        dump + " " + dump,
        dump.replace("`characters`", "`account`"),
        dump.replace("'Template'", "'Tem'plate'"),
        dump.replace("'Template'", "'Template\\'"),
        dump.replace("'Template'", "'Tem\0plate'"),
        dump.replace("'Template', ", ""),
        dump.replace("'Template', '1'", "'Template', 'human'"),
        dump.replace("`guid`, ", "`guid` "),
    ]
    changes = [
        *({"dump": text} for text in broken),
        *({"name": name} for name in ("", "Bran noc", "Brannoc 7", "Bran\nnoc")),
        *({"account": account} for account in ("", "12", "RCBOT1 Other", "RC'BOT")),
    ]
    ids = [stage.peer.queue("create", **good | change) for change in changes]
    stage.run(1)
    assert {stage.peer.result(op_id).get("code") for op_id in ids} == {"invalid"}
    assert names(stage) == {"Template"}


def test_create_uses_the_state_folder_unless_its_path_has_a_space(stage, dump):
    server = stage.server
    server.lua("local run = RunCommand; function RunCommand(text) LAST = text; run(text) end")
    for folder in ("logs", "state"):
        (server.workdir / folder).mkdir()
    for folder, name, prefix in [
        ("logs", "Brannoc", "logs/azerothai_1_"),
        ("state\\", "Second", "state\\azerothai_1_"),
        ("C:\\Program Files\\Azeroth", "Third", "azerothai_1_"),
    ]:
        server.config["LogsDir"] = folder
        stage.ok("create", account="RCBOT1", name=name, dump=dump)
        assert server.lua("return LAST").startswith(f"pdump load {prefix}")
        assert name in names(stage)


def test_create_queues_nothing_when_the_file_is_not_written_whole(stage, dump):
    message = {"account": "RCBOT1", "name": "Brannoc", "dump": dump}
    stage.server.config["AzerothAI.StateDir"] = "nowhere"
    error = stage.do("create", **message)["error"]
    assert "nowhere/azerothai_1_" in error and "AzerothAI.StateDir" in error
    del stage.server.config["AzerothAI.StateDir"]
    stage.server.lua(
        """local open = io.open
        function io.open(path, mode)
            local file = open(path, mode)
            if mode == "rb" then return file end
            return {
                write = function(_, text) file:write(text:sub(1, -20)) end,
                close = function() file:close() end,
            }
        end"""
    )
    assert "disk full" in stage.do("create", **message)["error"]
    assert names(stage) == {"Template"}
    assert list(stage.server.workdir.glob("*azerothai*")) == []


def test_login_logout_and_erase(stage):
    server, target = stage.server, stage.saved_bot("Brannoc")
    assert stage.refusal("logout", target=target) == "absent"
    in_one_tick = ("login", "login", "logout", "erase")
    ids = [stage.peer.queue(kind, target=target, gap_ms=0) for kind in in_one_tick]
    stage.run(1)
    first, *others = (stage.peer.result(op_id) for op_id in ids)
    assert first["value"]["who"] == [target["guid"], target["account"], "Brannoc", 1, 0, 12, 1, 0]
    assert [other["code"] for other in others] == ["present", "busy", "present"]
    assert stage.refusal("erase", target=target) == "present"

    server.player("Brannoc").in_world = False
    codes = [stage.refusal(kind, target=target) for kind in ("login", "logout", "erase")]
    assert codes == ["present", "busy", "present"]
    server.player("Brannoc").in_world = True

    stage.ok("logout", target=target)
    assert (server.players, stage.peer.players) == ({}, {})
    stage.ok("protect", names=["BRANNOC"])
    assert stage.refusal("erase", target=target) == "forbidden"
    stage.ok("protect", names=[])
    stage.peer.queue("erase", target=target)
    assert stage.refusal("login", target=target) == "forbidden"
    assert (names(stage), server.players) == (set(), {})


def test_a_login_of_someone_else_s_character_is_undone(stage):
    ours = stage.saved_bot("Brannoc")
    for target in (ours | {"name": "Another"}, ours | {"account": 99}):
        assert stage.refusal("login", target=target) == "not_ours"
        assert (stage.server.players, stage.peer.players) == ({}, {})


def test_a_late_login_is_still_checked_even_after_a_reload(stage):
    target = stage.saved_bot("Stranger") | {"name": "Brannoc"}
    stage.server.faults.commit_delay = 20
    assert stage.refusal("login", target=target) == "failed"
    assert stage.refusal("erase", target=target) == "present"
    stage.reload()
    stage.until(lambda: stage.peer.of("logout"), step=0.25)
    assert stage.server.players == {}


def test_a_login_that_silently_fails_can_be_tried_again(stage):
    target = stage.saved_bot("Brannoc")
    stage.server.faults.failing_logins.add(target["guid"])
    assert "did not enter the world" in stage.do("login", target=target)["error"]
    stage.server.faults.failing_logins.clear()
    assert stage.ok("login", target=target)["who"][FLAGS] == 1


ON_A_BOT = {
    "login": {},
    "logout": {},
    "outfit": {"build": {"level": 50}, "apply": ["level"]},
    "direct": {"conduct": {"intent": "grind"}},
    "guild": {"guild": "Ironbound"},
    "speak": {"mode": "say", "text": "Hail"},
}


def test_nothing_is_done_to_a_human_or_to_another_s_bot(stage):
    played = stage.saved_bot("Adopted")
    stage.server.login("Adopted")
    bot = stage.bot("Brannoc")
    stage.server.guild("Ironbound", "Adopted")
    for target in (played, bot | {"name": "Other"}, bot | {"account": 99}):
        for kind, fields in ON_A_BOT.items():
            assert stage.refusal(kind, target=target, **fields) == "not_ours"
    assert [(p.level, p.said) for p in stage.server.players.values()] == [(1, []), (1, [])]


def test_a_drain_spares_a_human_s_group(stage):
    target = stage.bot("Brannoc")
    stage.server.add_human("Zaku", online=True)
    stage.server.invite("Zaku", "Brannoc")
    assert stage.refusal("logout", target=target, spare_grouped=True) == "busy"
    stage.ok("logout", target=target, spare_grouped=False)
    assert list(stage.server.players) == ["Zaku"]


def test_without_the_playerbots_bindings_the_rest_still_works(start):
    stage = start(playerbots_bindings=False)
    target = stage.saved_bot("Brannoc")
    stage.server.add_human("Zaku", online=True)
    for kind, fields in ON_A_BOT.items():
        result = stage.do(kind, target=target, **fields)
        assert result["code"] == "unsupported" and "August 2026" in result["error"]
    assert stage.peer.of("hello")[0]["playerbots"] is False
    assert stage.ok("player", player="Zaku", method="GetLevel") == [1]
    stage.ok("erase", target=target)
    assert names(stage) == {"Zaku"}
