"""`realmctl module install` leaves the shipped sources and no stale one, and loses no file."""

import tomllib
from pathlib import Path

import pytest

from reconciler.shipped import shipped
from tests.support.server_files import SAVED_AS, write

MODULES = Path("core/modules")
TARGET = MODULES / "mod-realmctl"
FIRST = {"src/Old.cpp": "old\n", "src/Main.cpp": "one\n", "src/Same.h": "same\n"}
SECOND = {"src/Main.cpp": "two\n", "src/Same.h": "same\n"}


@pytest.fixture(autouse=True)
def source_tree(in_an_empty_folder):
    for name in ("mod-ale", "mod-playerbots"):
        (MODULES / name).mkdir(parents=True)


@pytest.fixture
def install(realmctl, monkeypatch, tmp_path_factory):
    def run(release, *options):
        folder = tmp_path_factory.mktemp("release")
        for name, text in release.items():
            write(folder / name, text)
        monkeypatch.setattr("realmctl.setup.module_source.shipped", lambda _: folder)
        return realmctl("module", "install", "core", *options)

    return run


def files(folder=TARGET):
    paths = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


@pytest.mark.parametrize("path", ["core", "core/modules"])
def test_the_shipped_module_is_installed_once(realmctl, path):
    ran = realmctl("module", "install", path)
    assert files() == files(shipped("module")) and any(TARGET.glob("src/*.cpp"))
    assert "cmake" in ran.err and "warning" not in ran.err
    again = realmctl("module", "install", path, "--format", "json")
    assert (again.json["changed"], again.err) == (False, "")


def test_an_upgrade_drops_stale_sources_and_keeps_the_operators(install):
    install(FIRST)
    mine = {"notes.txt": "mine", "src/Mine.cpp": "mine"}
    for name, text in mine.items():
        write(TARGET / name, text)
    ran = install(SECOND, "--format", "json")
    assert files() == SECOND | mine and ran.json["written"] == [str(TARGET / "src/Main.cpp")]
    assert "Mine.cpp is not part of mod-realmctl" in ran.err


@pytest.mark.parametrize("saved", ["crlf", "bom"])
def test_a_copy_that_git_or_an_editor_resaved_is_still_ours(install, saved):
    install(FIRST)
    for path in TARGET.rglob("*.*"):
        write(path, SAVED_AS[saved](path.read_text()))
    assert install(SECOND).code == 0 and files().keys() == SECOND.keys()


@pytest.mark.parametrize("by_hand", [False, True], ids=["edited", "copied by hand"])
def test_what_is_not_ours_needs_force_and_is_kept(install, by_hand):
    by_hand or install(FIRST)
    for name in ("src/Old.cpp", "src/Main.cpp"):
        write(TARGET / name, "mine")
    before = files()
    refused = install(SECOND)
    assert refused.code == 2 and "--force" in refused.err and files() == before
    install(SECOND, "--force")
    assert files() == SECOND | {"src/Old.cpp.1.bak": "mine", "src/Main.cpp.1.bak": "mine"}


def test_a_missing_neighbour_is_noted(install):
    (MODULES / "mod-ale").rmdir()
    said = install(FIRST).err
    assert "has no mod-ale" in said and "no mod-playerbots" not in said


@pytest.mark.parametrize(
    "path,cause",
    [
        ("typo", "not a folder"),
        ("core/modules/mod-ale", "neither"),
        ("server", "not its sources"),
        ("server/etc/modules", "not its sources"),
    ],
)
def test_a_wrong_folder_is_refused(realmctl, path, cause):
    write(Path("server/etc/worldserver.conf"), "")
    write(Path("server/etc/modules/playerbots.conf"), "")
    ran = realmctl("module", "install", path)
    assert ran.code == 2 and cause in ran.err and not any(Path().rglob("mod-realmctl"))


def test_the_wheel_and_the_image_take_every_shipped_folder():
    root = Path(__file__).parents[3]
    build = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]
    included = build["targets"]["wheel"]["force-include"]
    assert included["module"] == "reconciler/_shipped/module"
    let_in = (root / ".dockerignore").read_text("utf-8").split()
    assert all(f"!{name.partition('/')[0]}" in let_in for name in included)
