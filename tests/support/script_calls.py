"""What the Lua script asks of the server, and what of that a conformance test really reaches.

A call is an ALE function's name, a hook (`player:3`), a console command (`pdump-load`) or an
operation (`op:create`).
"""

import re

from simulator.scripting.engine import Engine

# The script knows ALE's functions by their chunk's name, so the wrappers get the same one.
_TRACER = """
load([=[
local getinfo, note, noted = debug.getinfo, print, {}
local function is_called_by_the_script()
    local level, frame = 3, getinfo(3, "Sn")
    while frame and frame.source == "=[C]" do
        level, frame = level + 1, getinfo(level + 1, "Sn")
    end
    return frame and frame.source:find("azerothai_bridge") and frame.name ~= "run_bounded"
end
local function trace(members)
    for name, member in pairs(members) do
        if type(member) == "function" and name:find("^[A-Z]") then
            members[name] = function(...)
                if not noted[name] and is_called_by_the_script() then
                    noted[name] = true
                    note("called " .. name)
                end
                return member(...)
            end
        end
    end
end
trace(_G)
for _, value in pairs(_G) do
    if type(value) == "table" and rawget(value, "__index") == value then trace(value) end
end
]=], "=[C]")()
"""
_COMMENTS_AND_STRINGS = re.compile(r"""--.*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""")


def covers(calls):
    """Names the calls whose effect the test checks. On the simulator it fails unless they ran."""

    def mark(test):
        test.covers = {*getattr(test, "covers", ()), *calls.split()}
        return test

    return mark


def named_in(source):
    """Every call but the hooks, whose numbers only running the script can tell."""
    code = _COMMENTS_AND_STRINGS.sub("", source)
    # ALE's names alone are in CamelCase, but for the script's own tables and the keys of tables.
    own = set(re.findall(r"\b([A-Z]\w+) = ", code))
    functions = set(re.findall(r"\b[A-Z][a-z]\w*", code)) - own
    commands = re.findall(r'RunCommand\((?:format\()?"([a-z ]*[a-z])', source)
    operations = re.findall(r'\bdefine\("operations\.(\w+)"', source)
    return (
        functions
        | {command.replace(" ", "-") for command in commands}
        | {f"op:{kind}" for kind in operations}
    )


class Trace:
    """Load `script` into the simulator ahead of the bridge."""

    def __init__(self, folder, monkeypatch):
        # Scripts load by name, and this one must come before the bridge.
        self.script = folder / "a_trace.lua"
        self.script.write_text(_TRACER)
        self._hooks = set()
        for name in ("fire", "amount"):
            monkeypatch.setattr(Engine, name, self._recording(getattr(Engine, name)))

    def _recording(self, raise_hook):
        def record(engine, family, event, *arguments):
            if engine.handlers.get((family, event)):
                self._hooks.add(f"{family}:{event}")
            return raise_hook(engine, family, event, *arguments)

        return record

    def calls(self, realm):
        log = "\n".join(realm.server.log)
        commands = re.findall(r"^> (\w+) (\w+)", log, re.MULTILINE)
        return (
            self._hooks
            | set(re.findall(r"^called (\w+)", log, re.MULTILINE))
            | {"-".join(words) for words in commands}
            | {f"op:{kind}" for kind in realm.peer.kinds_sent}
        )
