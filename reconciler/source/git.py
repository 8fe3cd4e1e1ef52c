"""A realm in git: one commit of a local repository, or a branch or tag that `serve` follows."""

import hashlib
import io
import os
import posixpath
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath
from threading import Event

from reconciler.model.artifact import Artifact
from reconciler.model.errors import RealmctlError
from reconciler.model.problems import InvalidRealm, Problem, Revision
from reconciler.source.assemble import assemble
from reconciler.source.base import SourceUnreachable, pause
from reconciler.source.extending import beside, find_bases, outside_repository
from reconciler.source.files import (
    LINK,
    RealmFile,
    check_limits,
    is_hidden,
    is_realm_file,
    not_in_git,
)
from reconciler.source.git_program import TIMEOUT_S, Git, without_credentials

_NOT_A_REF = re.compile(r"^-|[\x00-\x20\x7f~^:?*\[\\]|\.\.|^$")
#: Author and subject go into every journal entry, and git sets them no limit.
_SHOWN = 200
_FOLLOWED = "refs/realmctl/followed"
_LINK = "120000"


def load_revision(path: Path | str, rev: str) -> Artifact:
    """The realm at `path` as the commit `rev` has it. The work tree is not read or touched."""
    if rev.startswith("-") or not rev.isprintable():
        raise RealmctlError(f"{rev!r} is not a git revision", "name a commit, a branch or a tag")
    target = Path(path).resolve()
    # The work tree may no longer have what the commit has.
    folder = next(each for each in (target, *target.parents) if each.is_dir())
    git = Git(
        ["-C", str(folder)],
        f"can't read {path} at {rev}",
        "the path must be in a git repository, and the revision a commit that it has",
    )
    inside = PurePosixPath(
        git.text("rev-parse", "--show-prefix"), *target.relative_to(folder).parts
    )
    # In two steps, since the suffix would become part of a search such as ":/fix".
    found = git.text("rev-parse", "--verify", rev)
    commit = git.text("rev-parse", "--verify", f"{found}^{{commit}}")
    return _read_commit(git, commit, inside, Path(path))


class GitSource:
    """Follows `ref`, or the remote's default branch. Only the newest commit is fetched."""

    def __init__(
        self,
        url: str,
        ref: str | None,
        path: Path | str,
        cache_dir: Path,
        interval_s: float = 60.0,
        timeout_s: float = TIMEOUT_S,
    ) -> None:
        shown = without_credentials(url, url)
        if not url or url.startswith("-") or not url.isprintable():
            raise RealmctlError(f"{shown!r} is not a git URL", "use what `git clone` would take")
        if ref is not None and _NOT_A_REF.search(ref):
            raise RealmctlError(f"{ref!r} is not a branch or tag", "use a name such as main")
        self._path = PurePosixPath(str(path).replace("\\", "/").strip("/"))
        if ".." in self._path.parts:
            raise RealmctlError(f"{path} leaves the repository", "give a path from its top folder")
        self._url, self._shown, self._ref = url, shown, ref or "HEAD"
        self._interval_s = interval_s
        self._cache = cache_dir / f"{hashlib.sha256(os.fsencode(shown)).hexdigest()[:16]}.git"
        self._git = Git(
            # Housekeeping that git leaves running would hold our pipes open.
            [f"--git-dir={self._cache}", "-c", "gc.autoDetach=false"],
            f"can't read {shown}",
            "check the URL and the network, and that `git ls-remote URL` works for this user"
            " without asking anything",
            url,
            timeout_s,
        )

    def describe(self) -> str:
        return f"{self._shown} ({self._ref}, {self._path})"

    def read(self, known: str | None) -> Artifact | None:
        ref, commit = self._tip()
        if commit == known:
            return None
        self._prepare_cache()
        self._git("fetch", "-q", "--depth=1", "--no-tags", "--", self._url, f"+{ref}:{_FOLLOWED}")
        commit = self._git.text("rev-parse", "--verify", f"{_FOLLOWED}^{{commit}}")
        return _read_commit(self._git, commit, self._path, Path(self._path))

    def wait(self, stop: Event, wake: Event) -> None:
        pause(self._interval_s, stop, wake)
        wake.clear()

    def _tip(self) -> tuple[str, str]:
        """The ref's full name and its commit. A branch wins over a tag of the same name."""
        names = [f"refs/heads/{self._ref}", f"refs/tags/{self._ref}"]
        if self._ref == "HEAD" or self._ref.startswith("refs/"):
            names = [self._ref]
        listing = self._git.text("ls-remote", "--", self._url, *names, f"{names[-1]}^{{}}")
        tips = {name: id_ for id_, _, name in (row.partition("\t") for row in listing.split("\n"))}
        for name in names:
            if name in tips:
                return name, tips.get(f"{name}^{{}}", tips[name])
        raise SourceUnreachable(
            f"{self._shown} has no branch or tag {self._ref!r}",
            "push it, or name another with --ref",
        )

    def _prepare_cache(self) -> None:
        try:
            self._cache.mkdir(parents=True, exist_ok=True)
            # A fetch that was killed leaves these, and they would fail every later one.
            for lock in self._cache.rglob("*.lock"):
                lock.unlink()
        except OSError as error:
            raise SourceUnreachable(
                f"can't write the git cache {self._cache}: {error.strerror}",
                "let this user write there",
            ) from None
        replace(self._git, hint=f"delete the cache {self._cache}")("init", "-q", "--bare")


def _read_commit(git: Git, commit: str, inside: PurePosixPath, shown: Path) -> Artifact:
    """`inside` is the realm's path in the repository, and `shown` what messages call it."""
    about = ("log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%an%x00%s")
    author, _, subject = git.text(*about, commit, "--").partition("\0")
    revision = Revision(commit, author[:_SHOWN], subject[:_SHOWN])
    remarks: list[Problem] = []

    def follow(file: RealmFile, path: str) -> list[RealmFile]:
        base = PurePosixPath(posixpath.normpath(PurePosixPath(file.place).parent / path))
        if ".." in base.parts:
            raise outside_repository(path)
        return _read_files(git, revision, base, Path(beside(file.name, path)), remarks)

    files = _read_files(git, revision, inside, shown, remarks)
    return assemble(str(shown), files, revision, find_bases(files, follow, revision), remarks)


def _read_files(
    git: Git, revision: Revision, inside: PurePosixPath, shown: Path, remarks: list[Problem]
) -> list[RealmFile]:
    """Adds to `remarks` what a work tree would have files in, and a commit has not."""
    blobs: dict[tuple[str, ...], str] = {}
    total = 0
    listing = git.text("ls-tree", "-r", "-z", "-l", "--full-tree", revision.id, "--", str(inside))
    for row in filter(None, listing.split("\0")):
        details, _, name = row.partition("\t")
        mode, kind, blob, size = details.split()
        parts = PurePosixPath(name).relative_to(inside).parts
        place = str(shown.joinpath(*parts))
        if kind != "blob" or (parts and not is_realm_file(parts)):
            may_be_folder = mode == _LINK and not PurePosixPath(name).suffix
            if (may_be_folder or kind == "commit") and not any(map(is_hidden, parts)):
                remarks.append(not_in_git(place, LINK if may_be_folder else "a submodule"))
            continue
        if mode == _LINK:
            raise InvalidRealm([not_in_git(place, LINK)], revision)
        blobs[parts] = blob
        total += int(size)
        check_limits(place, len(blobs), total, revision)

    order = sorted(blobs)
    wanted = "".join(f"{blobs[parts]}\n" for parts in order)
    stream = io.BytesIO(git("cat-file", "--batch=%(objectsize)", stdin=wanted.encode()))
    files = []
    for parts in order:
        content = stream.read(int(stream.readline()) + 1)[:-1]
        files.append(RealmFile(str(shown.joinpath(*parts)), content, str(inside.joinpath(*parts))))
    return files
