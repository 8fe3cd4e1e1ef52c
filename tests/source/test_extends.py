"""A realm extends a base in the same way from a folder and from git."""

import pytest

from reconciler.model.problems import InvalidRealm
from reconciler.source import FolderSource, GitSource, files, load, load_revision
from tests.support.realm_files import problems_of, realm_of

BASE = """\
version: 1
realm: {seed: 7, max_level: 70}
pools:
  Alliance:
    persistent: {target: 60, levels: {1-60: 1}, races: [human]}
    temporary: 5
protected: [Zaku, Ana]
identities:
  Brannoc: {race: dwarf, class: warrior, level: 40}
zones:
  Elwynn Forest: {min_bots: 3, weight: 2}
"""


@pytest.fixture(params=["folder", "rev", "remote"])
def read(request, repo, tmp_path, monkeypatch):
    monkeypatch.chdir(repo.path)

    def read(written, path="live"):
        for name, text in written.items():
            repo.write(name, text)
        if request.param == "folder":
            return load(path)
        repo.git("add", "-A")
        repo.git("commit", "-m", "Edit")
        if request.param == "rev":
            return load_revision(path, "HEAD")
        return GitSource(str(repo.path), None, path, tmp_path / "cache").read(None)

    return read


def refusal(read, written):
    with pytest.raises(InvalidRealm) as failure:
        read(written)
    return str(failure.value).replace("\\", "/")


def test_sections_merge_and_other_values_are_replaced(read):
    over = """\
extends: ../shared
realm: {seed: 8}
pools:
  alliance: {persistent: 10, temporary: {levels: {70: 1}}}
protected: [Bo]
identities: {BRANNOC: {level: 50}, Mira: {race: gnome, class: mage}}
zones: {12: {min_bots: 5}}
loader:
"""
    artifact = read({"shared/base.yaml": BASE, "live/realm.yaml": over})
    whole = """\
realm: {seed: 8, max_level: 70}
pools:
  alliance:
    persistent: {target: 10, levels: {1-60: 1}, races: [human]}
    temporary: {target: 5, levels: {70: 1}}
protected: [Bo]
identities: {Brannoc: {race: dwarf, class: warrior, level: 50}, Mira: {race: gnome, class: mage}}
zones: {Elwynn Forest: {min_bots: 5, weight: 2}}
"""
    assert artifact.realm == realm_of(whole)
    assert artifact.locate("realm", "max_level").file.endswith("base.yaml")
    assert artifact.locate("realm", "seed").file.endswith("realm.yaml")


def test_a_base_has_a_base_and_weights_are_not_mixed(read):
    artifact = read({
        "base.yaml": BASE,
        "test/deep/a.yml": "extends: ../../base.yaml\nidentities:\n",
        "live/realm.yaml": "\ufeffextends: ..\\test\\\r\n"
        "pools: {alliance: {persistent: {levels: {70: 1}}}}\r\n",
    })  # fmt: skip
    assert artifact.realm == realm_of(BASE.replace("1-60", "70").removeprefix("version: 1"))


REFUSED = {
    "a cycle": (
        {"live/a.yaml": "extends: ../b.yaml", "b.yaml": "version: 1\nextends: live"},
        "b.yaml:2:10: this is a cycle: 'live' leads to live/a.yaml",
    ),
    "a base in its own folder": (
        {"live/a.yaml": "extends: base", "live/base/b.yaml": BASE},
        "live/a.yaml:1:10: this is a cycle: 'base' leads to live/base/b.yaml",
    ),
    "out of the repository": (
        {"live/a.yaml": "extends: ../../other"},
        "live/a.yaml:1:10: '../../other' leads out of the git repository",
    ),
    "an absolute path": (
        {"live/a.yaml": "extends: /srv/shared"},
        "live/a.yaml:1:10: '/srv/shared' is an absolute path",
    ),
    "nothing there": (
        {"live/a.yaml": "extends: ../shard"},
        "live/a.yaml:1:10: there are no realm files at shard",
    ),
    "an error in the base": (
        {"live/a.yaml": "extends: ../b.yaml", "b.yaml": "version: 1\nrealm: {sed: 1}"},
        "b.yaml:2:9: unknown key 'sed'",
    ),
    "a list": (
        {"live/a.yaml": "version: 1\nextends: [../b.yaml]", "b.yaml": BASE},
        "live/a.yaml:2:10: extends must be text",
    ),
    "a list in the base": (
        {"live/a.yaml": "extends: ../b.yaml", "b.yaml": "version: 1\nextends: [c.yaml]"},
        "b.yaml:2:10: extends must be text",
    ),
}


@pytest.mark.parametrize(("written", "said"), REFUSED.values(), ids=list(REFUSED))
def test_what_is_refused_names_its_file(read, written, said):
    assert refusal(read, written).startswith(said)


def test_the_limits_count_the_bases(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILES", 2)
    written = {"live/a.yaml": "extends: ../shared", "shared/a.yaml": BASE, "shared/b.yaml": ""}
    assert "more than 2 files" in refusal(read, written)


def test_serve_sees_an_edit_to_the_base(tmp_path):
    (tmp_path / "base.yaml").write_text(BASE)
    (tmp_path / "live.yaml").write_text("extends: base.yaml")
    source = FolderSource(tmp_path / "live.yaml", sleep=lambda _: None)
    known = source.read(None).revision.id
    assert source.read(known) is None
    (tmp_path / "base.yaml").write_text(BASE.replace("seed: 7", "seed: 9"))
    assert source.read(known).realm.realm.seed == 9


@pytest.mark.parametrize(("link", "to"), [("more", "other"), ("more.yaml", "other/b.yaml")])
def test_a_link_in_a_repository_is_warned_of_before_git_leaves_it_out(repo, link, to):
    repo.write("other/b.yaml", "protected: [Zaku]")
    repo.write("realm/a.yaml", "version: 1")
    (repo.path / "realm" / link).symlink_to(f"../{to}")
    repo.commit(1)
    (warning,) = load(repo.path / "realm").warnings
    assert "a symbolic link in git is not followed" in warning.message
    try:
        said = load_revision(repo.path / "realm", "HEAD").warnings
    except InvalidRealm as error:
        said = error.problems
    assert said == (warning,)


def test_a_link_outside_git_is_not_remarked_on(tmp_path):
    (tmp_path / "data").write_text("version: 1")
    (tmp_path / "a.yaml").symlink_to("data")
    assert load(tmp_path).warnings == ()


def test_only_the_first_errors_are_shown_with_a_count_of_the_rest():
    problems = problems_of("version: 1\nprotected:\n" + "- 1\n" * 350)
    assert problems[0].startswith("a.yaml:3:3: ")
    assert problems[100:] == ["a.yaml:103:3: and 250 more errors, from here on"]


def test_the_way_to_a_base_starts_where_a_linked_folder_really_is(tmp_path):
    (tmp_path / "realms/live").mkdir(parents=True)
    (tmp_path / "realms/base.yaml").write_text(BASE)
    (tmp_path / "realms/live/a.yaml").write_text("extends: ../base.yaml")
    (tmp_path / "realm").symlink_to("realms/live")
    assert load(tmp_path / "realm").realm.realm.seed == 7
