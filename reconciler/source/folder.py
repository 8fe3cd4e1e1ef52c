"""A realm in a plain folder or a single file. Its revision is a hash of the content."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from threading import Event
from typing import NamedTuple

from reconciler.model.artifact import Artifact
from reconciler.model.problems import Problem, Revision
from reconciler.source.assemble import assemble
from reconciler.source.base import SourceUnreachable, pause
from reconciler.source.extending import beside, find_bases, outside_repository
from reconciler.source.files import (
    MAX_BYTES,
    RealmFile,
    check_limits,
    invalid,
    is_hidden,
    is_realm_file,
    not_in_git,
)

_SETTLE_S = 0.15
_SETTLE_TRIES = 20


def load(path: Path | str) -> Artifact:
    """Raises InvalidRealm."""
    return assemble(str(path), *_snapshot(Path(path)))


class FolderSource:
    def __init__(
        self, path: Path | str, interval_s: float = 2.0, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._path = Path(path)
        self._interval_s = interval_s
        self._sleep = sleep

    def describe(self) -> str:
        return str(self._path)

    def read(self, known: str | None) -> Artifact | None:
        seen = _snapshot(self._path)
        # An editor empties a file before it writes it, and half a realm can be valid.
        for _ in range(_SETTLE_TRIES):
            if seen.revision.id == known:
                return None
            self._sleep(_SETTLE_S)
            before, seen = seen.revision, _snapshot(self._path)
            if seen.revision == before:
                return assemble(self.describe(), *seen)
        raise SourceUnreachable(
            f"the files in {self._path} keep changing", "they are read once they hold still"
        )

    def wait(self, stop: Event, wake: Event) -> None:
        """File events are only hints: network shares and some container mounts send none."""
        import watchfiles

        single = self._path.is_file()
        changes = watchfiles.watch(
            # Saving by rename would end a watch on the file itself.
            self._path.parent if single else self._path,
            watch_filter=lambda _, name: is_realm_file([Path(name).name]),
            recursive=not single,
            stop_event=_Either(stop, wake, time.monotonic() + self._interval_s),
            ignore_permission_denied=True,
        )
        try:
            next(changes, None)
        except (OSError, RuntimeError):
            # The folder is missing, or the system has no watches left.
            pause(self._interval_s, stop, wake)
        finally:
            changes.close()
        wake.clear()


class _Either(NamedTuple):
    stop: Event
    wake: Event
    deadline: float

    def is_set(self) -> bool:
        return self.stop.is_set() or self.wake.is_set() or time.monotonic() >= self.deadline


class _Snapshot(NamedTuple):
    files: Sequence[RealmFile]
    revision: Revision
    bases: Sequence[Sequence[RealmFile]]
    remarks: Sequence[Problem]


def _snapshot(root: Path) -> _Snapshot:
    digest, links = hashlib.sha256(), list[Path]()

    def read(path: Path) -> list[RealmFile]:
        files = _read(path, links)
        for file in files:
            digest.update(
                ascii((Path(file.name).relative_to(path).parts, len(file.content))).encode()
            )
            digest.update(file.content)
        return files

    def follow(file: RealmFile, path: str) -> list[RealmFile]:
        real, repository = (Path(file.name).parent / path).resolve(), _repository(Path(file.name))
        if repository and not real.is_relative_to(repository):
            raise outside_repository(path)
        # From a linked folder, `..` leads elsewhere than its name says.
        base = short if (short := Path(beside(file.name, path))).resolve() == real else real
        digest.update(b"extends")
        return read(base) if base.exists() else []

    try:
        files = read(root)
        bases = find_bases(files, follow)
    except FileNotFoundError as error:
        hint = "check the path, or make a realm with `realmctl init`"
        raise invalid(str(error.filename), "no such file or folder", hint) from None
    except OSError as error:
        hint = "check the path, and that this user may read it"
        name = str(error.filename or root)
        raise invalid(name, f"can't be read: {error.strerror}", hint) from None
    remarks = [not_in_git(str(link)) for link in links if _repository(link)]
    return _Snapshot(files, Revision(digest.hexdigest()[:12]), bases, remarks)


def _read(root: Path, links: list[Path]) -> list[RealmFile]:
    """Adds to `links` each symbolic link that it follows."""
    files, size = [], 0
    if root.is_symlink():
        links.append(root)
    for path in _walk(root, set(), links) if root.is_dir() else [root]:
        if path.exists() and not path.is_file():
            raise invalid(str(path), "not a regular file", "remove or rename it")
        with path.open("rb") as stream:
            content = stream.read(min(path.stat().st_size, MAX_BYTES) + 1)
        files.append(RealmFile(str(path), content, os.path.realpath(path)))
        size += len(content)
        check_limits(str(path), len(files), size)
    return files


def _repository(path: Path) -> Path | None:
    folder = path.parent.resolve()
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def _walk(folder: Path, seen: set[Path], links: list[Path]) -> Iterator[Path]:
    """Unlike `rglob`, this follows links and fails on a folder that it may not read."""
    if (real := folder.resolve()) in seen:
        return
    seen.add(real)
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if is_hidden(path.name):
            continue
        if not ((is_folder := path.is_dir()) or is_realm_file([path.name])):
            continue
        if path.is_symlink():
            links.append(path)
        yield from _walk(path, seen, links) if is_folder else [path]
