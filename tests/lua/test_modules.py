"""The script is joined from modules, and its errors lead back to them."""

import shutil

import pytest

from script.build_lua import SOURCES, BuildError, join
from tests.support.peer import SCRIPT


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Joins the sources with these modules added or replaced, for the stage to run."""

    def build(modules):
        folder = shutil.copytree(SOURCES, tmp_path / "src")
        for name, source in modules.items():
            (folder / f"{name}.lua").write_bytes(source.encode())
        script = tmp_path / SCRIPT.name
        script.write_text(join(folder), "utf-8")
        monkeypatch.setattr("tests.support.peer.SCRIPT", script)
        return script

    return build


def line_of(module, words):
    lines = (SOURCES / module).read_text("utf-8").split("\n")
    (number,) = (number for number, line in enumerate(lines, 1) if words in line)
    return number


def test_the_joined_script_is_up_to_date():
    is_current = SCRIPT.read_text("utf-8") == join(SOURCES)
    assert is_current, "run script/build-lua"


def test_a_module_saved_on_windows_joins_the_same(build):
    source = (SOURCES / "main.lua").read_text("utf-8")
    script = build({"main": "\ufeff" + source.replace("\n", "\r\n")})
    assert script.read_text("utf-8") == join(SOURCES)


@pytest.mark.parametrize(
    ("modules", "words"),
    [
        ({"a": 'local b = require("b")'}, "a requires b, which is no module"),
        ({"a": 'local b = require("b")', "b": 'local a = require("a")'}, "a -> b -> a"),
        ({"a": 'local a = {}\nlocal main = require("main")'}, "a, line 2: .* at the top"),
        ({"a": "local main = require 'main'"}, "a, line 1: .* at the top"),
        ({"a copy": "return {}"}, "a copy.lua: name a module with letters"),
    ],
)
def test_modules_that_do_not_fit_together_are_refused(build, modules, words):
    with pytest.raises(BuildError, match=words):
        build(modules)


def test_a_new_file_is_an_operation_and_errors_name_their_module_and_line(build, start):
    build({"operations/half": "-- Halves.\nreturn { run = function(op) return { op.n / 2 } end }"})
    stage = start()
    stage.synchronise()
    assert "half" in stage.peer.of("hello")[0]["ops"]
    assert stage.ok("half", n=8) == [4]
    assert stage.do("half")["error"].endswith(" (ale/src/operations/half.lua:2)")

    stage.server.lua("GetPlayerByGUID = nil")
    error = stage.do("erase", target=stage.saved_bot("Doomed"))["error"]
    line = line_of("game/world.lua", "local player = GetPlayerByGUID(guid)")
    assert error.endswith(f" (ale/src/game/world.lua:{line})")


def test_an_error_in_the_tick_is_logged_with_its_module_and_line(build, start):
    build({"game/groups": 'return { work = function() error("boom") end }'})
    stage = start()
    stage.run(0.1)
    (complaint,) = stage.complaints()
    assert complaint.endswith(": boom (ale/src/game/groups.lua:1)")
    stage.server.log.clear()


def test_an_error_at_load_names_its_module_and_line(build, start):
    build({"operations/broken": '\n\nerror("boom")'})
    assert start().server.lua_errors.pop().endswith(": boom (ale/src/operations/broken.lua:3)")


def test_ale_s_own_require_does_not_see_the_modules(stage):
    assert stage.server.lua('return (pcall(require, "base.json"))') is False
