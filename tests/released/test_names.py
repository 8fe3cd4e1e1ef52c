"""Every name of every release can still be imported, and called as it was."""

import ast
import inspect
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from released_names.table import CHANGED, MOVED, WORDS
from tests.support.paper_realm import PaperRealm
from tests.support.realm_files import from_files

ROOT = Path(__file__).parents[2]
THREE_BOTS = "version: 1\npools: {horde: {persistent: 3}}"
RELEASES = sorted(Path(__file__).parent.glob("*.txt"))


def is_attribute(kind, name):
    """Of the class, or of its instances."""
    annotated = any(name in vars(each).get("__annotations__", ()) for each in kind.__mro__)
    if annotated or hasattr(kind, name):
        return True
    return any(re.search(rf"self\.{name}\b", inspect.getsource(each)) for each in kind.__mro__[:-1])


def takes(function, released):
    """The released arguments come first, in their order, and any further one is optional."""
    renamed = getattr(function, "old_keywords", {})
    now = [
        each
        for each in inspect.signature(function).parameters.values()
        if each.name not in ("self", "cls") and "VAR" not in each.kind.name
    ]
    same = [each.name for each in now[: len(released)]] == [renamed.get(x, x) for x in released]
    return same and all(each.default is not each.empty for each in now[len(released) :])


def still_works(module, entry):
    path, called, arguments = entry.removesuffix(")").partition("(")
    *owners, name = path.split(".")
    owner = module
    for each in owners:
        owner = getattr(owner, each, None)
    if owner is None or not (is_attribute(owner, name) if owners else hasattr(owner, name)):
        return False
    member = getattr(owner, name, None)
    # A property has no arguments, and those of a command or a route are its framework's affair.
    return not (called and inspect.isroutine(member) and callable(member)) or takes(
        member, list(filter(None, arguments.split(",")))
    )


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_every_released_name_is_there_with_its_arguments(release):
    lines = [line.split() for line in release.read_text("utf-8").splitlines()]
    assert len(lines) > 200
    broken = [
        f"{name}: {entry}"
        for name, *entries in lines
        for entry in entries
        if not still_works(import_module(name), entry)
    ]
    assert broken == []


@pytest.mark.parametrize("entry", ["plan_all()", "plan(observed)", "Plan.colour"])
def test_a_name_or_an_argument_that_is_lost_is_noticed(entry):
    assert not still_works(import_module("reconciler.plan.planner"), entry)


def test_a_released_program_gets_the_same_plan_by_its_own_words():
    old = {name: import_module(f"reconciler.{name}") for name in ("plan.wishes", "engine.observe")}
    view = import_module("reconciler.engine.engine").View
    world = import_module("reconciler.model.world")
    in_flight = import_module("reconciler.model.in_flight").InFlight(setbacks={})
    inventory = import_module("reconciler.model.inventory").Inventory()
    wishes = old["plan.wishes"].Wishes(desired=from_files(THREE_BOTS))
    observed = world.Observed(world.Roster(run=1), world.Live())
    sight = old["engine.observe"].Sight("live", observed, inventory, in_flight, PaperRealm().now)
    seen = view({}, wishes=wishes)._replace(sight=sight)
    assert seen.sight.plan(wishes=seen.wishes) == PaperRealm().plan(seen.desired)
    assert (wishes.desired, sight.applied_wishes().identities) == (wishes.artifact, {})


def test_a_module_that_has_moved_still_runs_as_a_program(tmp_path):
    script = (
        "import runpy, reconciler.shipped as s, pathlib; s.shipped = lambda _: pathlib.Path(); "
    )
    script += "runpy.run_module('reconciler.model.realm_schema', run_name='__main__')"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert (tmp_path / "realm.schema.json").read_text("utf-8").startswith("{")


def test_nothing_in_the_project_uses_an_old_name():
    # These words have other meanings too.
    old = set(WORDS) - {"Build", "Queue", "Situation", "State", "build", "desired", "draft", "mark"}
    old -= {"dump_format", "spoiled_accounts"}
    found = []
    for folder in (
        "benchmarks",
        "bridge",
        "realmctl",
        "reconciler",
        "simulator",
        "tests/support",
        "tests/engine",
    ):
        for path in (ROOT / folder).rglob("*.py"):
            for node in [] if "released" in path.parts else ast.walk(ast.parse(path.read_bytes())):
                used = {getattr(node, field, None) for field in ("id", "attr", "arg")}
                if isinstance(node, ast.ImportFrom):
                    used = {node.module, *(f"{node.module}.{each.name}" for each in node.names)}
                    if node.module in CHANGED:
                        used |= {each.name for each in node.names}
                found += [f"{path}: {name}" for name in used if name in old or name in MOVED]
    assert found == []
