"""Joins the Lua bridge's modules into the one file that operators install.

Each module goes in line for line, which is how the loader finds an error's place in its source.
"""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

SOURCES = Path(__file__).parents[1] / "ale" / "src"
JOINED = SOURCES.with_name("azerothai_bridge.lua")

_NAME = re.compile(r"\w+(\.\w+)*", re.ASCII)
_REQUIRE = re.compile(r'local \w+ = require\("([\w.]+)"\)')
_ANY_REQUIRE = re.compile(r"""(?<![\w.:])require\s*[("']""")
_RULE = "-" * 99


class BuildError(Exception):
    pass


def join(folder: Path) -> str:
    modules = _read(folder)
    header, loader = modules.pop("header"), modules.pop("loader")
    _check_requires(modules)
    parts = [
        header,
        f"local define, require = (function()\n{loader}\nend)()",
        *(f'{_RULE}\ndefine("{name}", function()\n{text}\nend)' for name, text in modules.items()),
        f'{_RULE}\nrequire("loader").start()',
    ]
    return "\n\n".join(parts) + "\n"


def _read(folder: Path) -> dict[str, str]:
    modules = {}
    for path in folder.rglob("[!.]*.lua"):
        name = ".".join(path.relative_to(folder).with_suffix("").parts)
        if not _NAME.fullmatch(name):
            raise BuildError(f"{path}: name a module with letters, digits and underscores")
        modules[name] = path.read_text("utf-8-sig").rstrip()
    return dict(sorted(modules.items()))


def _check_requires(modules: dict[str, str]) -> None:
    graph = {name: _requires(name, text) - {"loader"} for name, text in modules.items()}
    for name, required in graph.items():
        if missing := required - modules.keys():
            raise BuildError(f"{name} requires {min(missing)}, which is no module")
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        circle = " -> ".join(reversed(error.args[1]))
        raise BuildError(f"modules require each other: {circle}") from None


def _requires(name: str, text: str) -> set[str]:
    required, at_top = set(), True
    for number, line in enumerate(text.split("\n"), 1):
        code = line.partition("--")[0].rstrip()
        if at_top and (match := _REQUIRE.match(code)):
            required.add(match[1])
        elif _ANY_REQUIRE.search(code):
            raise BuildError(f'{name}, line {number}: put `local x = require("x")` at the top')
        elif code:
            at_top = False
    return required


if __name__ == "__main__":
    try:
        JOINED.write_text(join(SOURCES), "utf-8", newline="\n")
    except BuildError as error:
        sys.exit(f"build-lua: {error}")
