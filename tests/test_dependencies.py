"""Whatever the product imports is declared, not merely brought along by another package."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
OURS = {"bridge", "realmctl", "reconciler", "released_names", "simulator", "sql"}


def normal(name):
    return re.sub(r"[-_.]", "-", re.match(r"[\w.-]+", name)[0]).lower()


def imported():
    for path in (path for folder in OURS for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module


def test_every_import_is_a_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared, providers = set(map(normal, project["dependencies"])), packages_distributions()
    foreign = {name.partition(".")[0] for name in imported()} - OURS - sys.stdlib_module_names
    assert "click" in foreign
    assert [name for name in foreign if declared.isdisjoint(map(normal, providers[name]))] == []
