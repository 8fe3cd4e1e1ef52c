"""A source that is wrong or unreachable changes nothing, across a restart too."""

import pytest

from reconciler.engine.watcher import SourceWatcher
from reconciler.source import FolderSource, GitSource
from tests.support.rig import DRAINING

GOOD = f"version: 1\n{DRAINING}pools: {{horde: {{persistent: 3}}}}\n"
SPOILINGS = {
    "invalid": (lambda file: file.write_text(GOOD.replace("3}", "many}")), "realm.yaml:3:"),
    "emptied": (lambda file: file.write_text(""), "empty"),
    "missing": (lambda file: file.unlink(), "no realm files"),
}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "realm").mkdir()
    path = tmp_path / "realm" / "realm.yaml"
    path.write_text(GOOD)
    return path


def follow(rig, file):
    follower = SourceWatcher(FolderSource(file.parent, sleep=lambda _: None), rig.start_engine())
    follower.check()
    return follower


@pytest.mark.parametrize("spoil,message", SPOILINGS.values(), ids=list(SPOILINGS))
def test_the_last_good_revision_stays_in_force(rig, file, spoil, message):
    follower = follow(rig, file)
    rig.until(lambda: rig.status["converged"])
    good = rig.status["revision"]
    spoil(file)
    follower.check()
    rig.run(10)
    assert len(rig.online) == 3

    rig.stop_engine()
    rig.world.restart()
    follower = follow(rig, file)
    rig.until(lambda: len(rig.online) == 3)
    valid = rig.condition("SourceValid")
    assert not valid["status"] and message in valid["message"]
    assert rig.status["revision"] == good != rig.status["attempted_revision"]
    assert not rig.condition("Ready")["status"]

    file.write_text(GOOD)
    follower.check()
    rig.until(lambda: rig.condition("Ready")["status"])


def test_an_unreachable_remote_leaves_the_last_good_revision_in_force(rig, tmp_path):
    rig.apply(GOOD)
    rig.stop_engine()
    rig.world.restart()
    rig.desired = None
    source = GitSource(str(tmp_path / "nowhere.git"), "main", "realm", tmp_path / "cache")
    SourceWatcher(source, rig.start_engine()).check()
    rig.until(lambda: len(rig.online) == 3)
    assert rig.condition("SourceValid")["reason"] == "Unreachable"


def test_a_first_revision_that_is_wrong_does_nothing(rig, file):
    file.write_text("version: 1\npools: nonsense")
    follow(rig, file)
    rig.run(10)
    assert not rig.journal() and not rig.condition("SourceValid")["status"]
