"""Commits are read without the work tree, and a remote is followed safely."""

import shutil
import socket
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from reconciler.model.errors import RealmctlError
from reconciler.model.problems import InvalidRealm
from reconciler.source import GitSource, SourceUnreachable, files, load, load_revision
from reconciler.source.git_program import without_credentials


def follow(repo, ref="main", path="realm"):
    return GitSource(str(repo.path), ref, path, repo.path.parent / "cache")


def test_a_commit_gives_what_its_folder_gave(repo):
    repo.write("realm/zwölf [x]/b.yml", "protected: [Zaku]")
    repo.write("realm/.hidden/c.yaml", "[")
    repo.write("realm-old/d.yaml", "[")
    commit = repo.commit(1)
    folder = load(repo.path / "realm")
    for artifact in (load_revision(repo.path / "realm", "main"), follow(repo).read(None)):
        assert artifact.realm == folder.realm
        revision = artifact.revision
        assert (revision.id, revision.author, revision.subject) == (commit, "Zaku", "Seed 1")
        assert artifact.locate("protected").file.endswith("b.yml")


def test_an_old_commit_is_read_with_the_work_tree_gone(repo):
    repo.commit(1)
    repo.commit(2)
    shutil.rmtree(repo.path / "realm")
    for path in ("realm", "realm/a.yaml", "."):
        assert load_revision(repo.path / path, "HEAD~1").realm.realm.seed == 1
    assert not (repo.path / "realm").exists()


def test_an_unknown_revision_is_named(repo):
    repo.commit(1)
    with pytest.raises(RealmctlError, match="at nope"):
        load_revision(repo.path / "realm", "nope")


def test_commits_reverts_and_force_pushes_are_followed(repo):
    source, first = follow(repo), repo.commit(1)
    assert source.read(None).revision.id == first
    second = repo.commit(2)
    assert source.read(first).realm.realm.seed == 2
    repo.git("revert", "--no-edit", "HEAD")
    reverted = source.read(second)
    assert reverted.realm.realm.seed == 1
    repo.commit(3, "--amend")
    assert source.read(reverted.revision.id).realm.realm.seed == 3


@pytest.mark.parametrize("ref,seed", [("v1", 1), ("refs/tags/main", 1), ("main", 2), (None, 2)])
def test_a_known_tip_is_not_fetched(repo, ref, seed):
    repo.commit(1)
    repo.git("tag", "-a", "v1", "-m", "One")
    repo.git("tag", "main")
    repo.commit(2)
    artifact = follow(repo, ref).read(None)
    assert artifact.realm.realm.seed == seed
    cache = repo.path.parent / "unused"
    assert GitSource(str(repo.path), ref, "realm", cache).read(artifact.revision.id) is None
    assert not cache.exists()


def test_a_broken_or_missing_realm_carries_its_revision(repo):
    commit = repo.commit("x")
    for path, says in (("realm", r"a\.yaml:2:15: seed"), ("gone", "no realm files")):
        with pytest.raises(InvalidRealm, match=says) as failure:
            follow(repo, path=path).read(None)
        assert failure.value.revision.id == commit


def test_a_commit_past_the_size_limit_is_refused(repo):
    repo.write("realm/big.yaml", "#" * files.MAX_BYTES)
    repo.commit(1)
    with pytest.raises(InvalidRealm, match="larger than"):
        follow(repo).read(None)


def test_a_link_is_not_taken_for_a_file(repo):
    repo.commit(1)
    blob = repo.git("rev-parse", "HEAD:realm/a.yaml")
    repo.git("update-index", "--add", "--cacheinfo", f"120000,{blob},realm/link.yaml")
    repo.git("commit", "-m", "Link")
    with pytest.raises(InvalidRealm, match="symbolic link"):
        follow(repo).read(None)


def test_a_lock_left_by_a_killed_fetch_stops_nothing(repo):
    source, first = follow(repo), repo.commit(1)
    source.read(None)
    (cache,) = (repo.path.parent / "cache").iterdir()
    (cache / "shallow.lock").touch()
    repo.commit(2)
    assert source.read(first).realm.realm.seed == 2


def test_a_missing_branch_remote_or_program_is_unreachable(repo, tmp_path, monkeypatch):
    repo.commit(1)
    with pytest.raises(SourceUnreachable, match="no branch or tag 'mian'"):
        follow(repo, "mian").read(None)
    with pytest.raises(SourceUnreachable, match="ls-remote"):
        GitSource(str(tmp_path / "gone"), "main", ".", tmp_path).read(None)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SourceUnreachable, match="install git"):
        follow(repo).read(None)


def test_options_and_refspecs_are_refused(repo, tmp_path):
    for attempt in (
        lambda: GitSource("--version", "main", ".", tmp_path),
        lambda: follow(repo, "--all"),
        lambda: follow(repo, "main:other"),
        lambda: follow(repo, "ma*"),
        lambda: load_revision(repo.path, "--all"),
    ):
        with pytest.raises(RealmctlError, match="is not a"):
            attempt()
    with pytest.raises(RealmctlError, match="leaves the repository"):
        follow(repo, path="../x")


class AsksForPassword(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(401)
        self.send_header("WWW-Authenticate", "Basic")
        self.end_headers()


@pytest.mark.parametrize("credentials", ["", "s3cret@", "zaku:s3cret@"])
def test_a_refused_login_neither_prompts_nor_shows_the_secret(tmp_path, credentials):
    with HTTPServer(("127.0.0.1", 0), AsksForPassword) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://{credentials}127.0.0.1:{server.server_port}/realm.git"
        source = GitSource(url, "main", ".", tmp_path)
        try:
            with pytest.raises(SourceUnreachable, match=r"prompts disabled|Authentication") as seen:
                source.read(None)
        finally:
            server.shutdown()
    assert "s3cret" not in f"{seen.value} {source.describe()}"


@pytest.mark.parametrize(
    "url,shown",
    [
        ("https://zaku:p@ss/word@host/a.git", "https://***@host/a.git"),
        ("https://host/a.git?token=s3cret", "https://host/a.git?***"),
        ("ssh://zaku:s3cret@host/a.git", "ssh://***@host/a.git"),
        ("ssh://git@host/a.git", "ssh://git@host/a.git"),
        ("git@host:a.git", "git@host:a.git"),
        ("https://git@github.example/a.git", "https://***@github.example/a.git"),
        ("https://zaku:s3cret@host/zaku/a.git", "https://***@host/zaku/a.git"),
    ],
)
def test_only_credentials_are_blanked(url, shown):
    assert without_credentials(url, url) == shown


def test_a_silent_remote_times_out(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/realm.git"
        with pytest.raises(SourceUnreachable, match="no answer"):
            GitSource(url, "main", ".", tmp_path, timeout_s=0.3).read(None)


def test_a_subject_of_any_length_fits_the_journal(repo):
    repo.commit(1)
    repo.git("commit", "--amend", "-m", "long " * 20_000)
    assert len(follow(repo).read(None).revision.subject) == 200
