"""`realmctl bridge install` leaves one current copy that ALE loads, and loses no file."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from realmctl.commands.bridge_install import bridge
from realmctl.setup import bridge_script
from realmctl.setup.bridge_script import SCRIPT_NAME, shipped_version
from reconciler.model.errors import RealmctlError
from reconciler.shipped import shipped
from tests.support.server_files import write

FOLDER = Path("lua scripts")
TARGET = FOLDER / SCRIPT_NAME
SCRIPT = (shipped("ale") / SCRIPT_NAME).read_bytes().replace(b"\r\n", b"\n")


def run(*options):
    return CliRunner().invoke(bridge, ["install", str(FOLDER), *options], catch_exceptions=False)


def install(*options):
    return json.loads(run("--format", "json", *options).stdout)


def release(step):
    line = b"local SCRIPT_VERSION = %d"
    return SCRIPT.replace(line % shipped_version(), line % (shipped_version() + step))


def test_a_first_install_warns_and_a_second_does_nothing():
    first = run()
    assert TARGET.read_bytes() == SCRIPT
    assert os.name == "nt" or TARGET.stat().st_mode & 0o777 == 0o644
    assert "ALE.AutoReload" in first.stderr and "realmctl ale reload" in first.stderr
    assert not install()["changed"]


def test_a_copy_with_windows_line_ends_is_current():
    write(TARGET, SCRIPT.replace(b"\n", b"\r\n"))
    assert install()["was"] == "current"


def test_an_old_copy_is_updated_where_it_is():
    path = write(FOLDER / "custom" / SCRIPT_NAME, release(-1))
    assert install()["was"] == "old"
    assert list(FOLDER.rglob("*.lua")) == [path] and path.read_bytes() == SCRIPT


@pytest.mark.parametrize("edit,state", [(b"", "old"), (b"-- mine", "edited")])
def test_an_earlier_install_is_told_from_an_edited_one(monkeypatch, edit, state):
    earlier = write(Path("earlier") / SCRIPT_NAME, release(-1))
    with monkeypatch.context() as patch:
        patch.setattr(bridge_script, "shipped", lambda _: earlier.parent)
        run()
    write(TARGET, TARGET.read_bytes() + edit)
    assert install("--force")["was"] == state


@pytest.mark.parametrize("cause", ["newer", "edited"])
def test_losing_something_takes_force_and_keeps_a_backup(cause):
    content = release(1) if cause == "newer" else SCRIPT + b"-- mine"
    write(TARGET, content)
    with pytest.raises(RealmctlError, match=cause):
        run()
    assert TARGET.read_bytes() == content
    (backup,) = install("--force")["set_aside"]
    assert (TARGET.read_bytes(), Path(backup).read_bytes()) == (SCRIPT, content)


def test_second_copies_are_set_aside_and_other_scripts_are_not():
    for name in (SCRIPT_NAME, f"old/{SCRIPT_NAME}", "azerothai_bridge (1).lua"):
        write(FOLDER / name, SCRIPT)
    other = write(FOLDER / "other.lua", "local SCRIPT_VERSION = 1")
    assert len(install()["set_aside"]) == 2
    assert set(FOLDER.rglob("*.lua")) == {TARGET, other}


def test_a_failed_write_leaves_the_old_copy_and_no_draft(monkeypatch):
    write(TARGET, release(-1))
    syncs = []

    def disk_fills_after_the_backup(descriptor):
        syncs.append(descriptor)
        if len(syncs) > 1:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_fills_after_the_backup)
    with pytest.raises(RealmctlError, match="No space"):
        run()
    assert TARGET.read_bytes() == release(-1)
    assert not list(FOLDER.glob("*.tmp"))
