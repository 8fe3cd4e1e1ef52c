"""A folder's files merge into one realm, and `serve` sees each finished change once."""

from threading import Event, Thread

import pytest

from reconciler.model.problems import InvalidRealm
from reconciler.source import FolderSource, SourceUnreachable, files, load
from tests.support.realm_files import from_files, problems_of, realm_of


def write(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def test_only_visible_yaml_files_are_merged(tmp_path):
    write(tmp_path, "a.yaml", "version: 1\npools: {horde: {temporary: 1}}\nloader:")
    write(tmp_path, "deep/er/b.YML", "version: 1\npools: {horde: {persistent: 2}}")
    write(tmp_path, "c.yml", "loader: {enabled: false}")
    write(tmp_path, "empty.yaml", "")
    for ignored in (".github/ci.yaml", "._a.yaml", "a.yaml~", "notes.txt"):
        write(tmp_path, ignored, "[")
    whole = realm_of("loader: {enabled: false}\npools: {horde: {persistent: 2, temporary: 1}}")
    assert load(tmp_path).realm.to_json() == whole.to_json()


def test_linked_folders_are_read_once(tmp_path):
    write(tmp_path, "realm/a.yaml", "version: 1")
    write(tmp_path, "other/b.yaml", "protected: [Zaku]")
    try:
        (tmp_path / "realm/link").symlink_to(tmp_path / "other")
        (tmp_path / "other/back").symlink_to(tmp_path / "realm")
    except OSError:
        pytest.skip("this user may not make links")
    assert load(tmp_path / "realm").realm.protected == ("Zaku",)


def test_a_value_in_two_files_names_both_places():
    assert problems_of("version: 1\nloader: {max_level: 5}", "loader:\n  max_level: 5") == [
        "b.yaml:2:3: 'max_level' is defined twice, first at a.yaml:2:10\n  hint: keep one of them"
    ]


def test_a_merge_does_not_leak_through_an_alias():
    realm = from_files(
        "version: 1\nidentities: {Ana: &orc {race: orc, class: warrior}, Bo: *orc}",
        "identities: {Ana: {level: 9}}",
    ).realm
    assert [who.level for who in realm.identities.values()] == [9, None]


def test_an_unreadable_file_hides_no_other_error_and_invents_none():
    problems = problems_of(
        "version: 1\nrecipes: {tank: {",
        "identities: {Ana: {race: orc, class: paladin, recipe: tank}}",
    )
    assert [problem[:6] for problem in problems] == ["a.yaml", "b.yaml"]
    assert "no orc paladin" in problems[1]


def test_locate_follows_the_models_spelling():
    locate = from_files(
        "version: 1\npools:\n  Horde:\n    temporary: 4",
        "identities:\n  bRANNOC: {race: dwarf, class: warrior}\nzones: {westfall: {weight: 2}}",
    ).locate
    assert locate("pools", "horde", "temporary") == ("a.yaml", 4, 5)
    assert locate("identities", "Brannoc") == ("b.yaml", 2, 3)
    assert locate("zones", 40) == ("b.yaml", 3, 9)
    assert locate("pools", "alliance", "temporary") is None


@pytest.mark.parametrize(
    "name,says", [("gone", "no such file"), ("bare", "no realm files"), ("a.yaml", "is empty")]
)
def test_nothing_read_is_not_nothing_wanted(tmp_path, name, says):
    (tmp_path / "bare").mkdir()
    write(tmp_path, "a.yaml", "\n")
    with pytest.raises(InvalidRealm, match=says):
        load(tmp_path / name)


def test_too_many_bytes_are_refused_across_files(tmp_path):
    for name in ("a.yaml", "b.yaml"):
        write(tmp_path, name, "#" * (files.MAX_BYTES // 2 + 1))
    with pytest.raises(InvalidRealm, match=r"b\.yaml.*larger than 16 MiB"):
        load(tmp_path)


def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILES", 2)
    for name in "abc":
        write(tmp_path, f"{name}.yaml", "version: 1")
    with pytest.raises(InvalidRealm, match="more than 2 files"):
        load(tmp_path)


def test_a_revision_follows_the_content_not_the_folder(tmp_path):
    for folder in ("one", "two"):
        write(tmp_path, f"{folder}/a.yaml", "version: 1")
    source = FolderSource(tmp_path / "one", sleep=lambda _: None)
    first = source.read(None).revision
    assert first == load(tmp_path / "two").revision and first.author is None
    assert source.read(first.id) is None

    write(tmp_path, "one/a.yaml", "version: 2")
    with pytest.raises(InvalidRealm) as failure:
        source.read(first.id)
    assert source.read(failure.value.revision.id) is None


def test_a_half_written_save_is_no_revision(tmp_path):
    saves = ["version: 1\nprotected: [Ana]\n", "version: 1\nprotected: [Ana]\nrealm: {seed: 3}"]
    write(tmp_path, "a.yaml", "version: 1\n")
    source = FolderSource(
        tmp_path, sleep=lambda _: saves and write(tmp_path, "a.yaml", saves.pop(0))
    )
    assert source.read(None).realm.realm.seed == 3


def test_files_that_never_hold_still_are_not_read(tmp_path):
    seeds = iter(range(1000))

    def save(_):
        write(tmp_path, "a.yaml", f"version: 1\nrealm: {{seed: {next(seeds)}}}")

    with pytest.raises(SourceUnreachable, match="keep changing"):
        FolderSource(tmp_path, sleep=save).read(None)


@pytest.mark.parametrize("watched", [".", "a.yaml"])
def test_a_save_ends_the_wait(tmp_path, watched):
    write(tmp_path, "a.yaml", "version: 1")
    stop = Event()
    waiter = Thread(target=FolderSource(tmp_path / watched, 600).wait, args=(stop, Event()))
    waiter.start()
    try:
        # Saved again and again, since nothing tells when the watch is in place.
        for _ in range(100):
            write(tmp_path, "a.yaml", "version: 1\n")
            waiter.join(0.2)
        assert not waiter.is_alive()
    finally:
        stop.set()


@pytest.mark.parametrize("name", [".", "gone"])
def test_wake_stop_and_the_interval_each_end_the_wait(tmp_path, name):
    ready = Event()
    ready.set()
    FolderSource(tmp_path / name, 600).wait(ready, Event())
    FolderSource(tmp_path / name, 600).wait(Event(), ready)
    assert not ready.is_set()
    FolderSource(tmp_path / name, 0).wait(Event(), Event())
