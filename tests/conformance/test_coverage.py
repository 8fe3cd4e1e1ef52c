"""The suite covers everything that the Lua script asks of the server."""

import re
from pathlib import Path

from tests.support.peer import SCRIPT, Stage
from tests.support.script_calls import named_in


def covered():
    sources = (path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    marks = (mark for text in sources for mark in re.findall(r"^@covers\(([^)]*)\)", text, re.M))
    return {call for mark in marks for call in re.findall(r"[\w:-]+", mark)}


def test_every_call_in_the_script_has_a_test():
    calls = named_in(SCRIPT.read_text("utf-8"))
    assert {"op:login", "pdump-load", "Teleport"} <= calls
    assert calls - covered() == set()


def test_every_hook_that_the_script_registers_has_a_test(sqlite_databases, clock, tmp_path):
    server = Stage(sqlite_databases, clock, tmp_path).server
    server.start()
    hooks = {f"{family}:{event}" for family, event in server.world.ale.handlers}
    assert "player:3" in hooks
    assert hooks - covered() == set()


def test_a_new_call_is_noticed():
    added = """
    define("operations.dance", function() -- NotThis
        player:PerformEmote(10, "NorThis")
        pcall(SaveAllPlayers)
        RunCommand(format("character rename %s", op.name))
    end)"""
    functions = {"PerformEmote", "SaveAllPlayers", "RunCommand"}
    assert named_in(added) == {"op:dance", "character-rename", *functions}
