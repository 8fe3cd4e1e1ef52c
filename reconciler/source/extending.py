"""`extends`: finds the bases of a realm, whether its files come from a folder or from git."""

import os
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from reconciler.model.problems import InvalidRealm, Location, Problem, Revision
from reconciler.model.realm.words import Refusal, quoted
from reconciler.source.files import RealmFile, check_limits
from reconciler.source.reader import Reader, Unreadable
from reconciler.source.tree import value_at

MAX_BASES = 8

#: The files at a path that a file names, or none. It raises Refusal for a path that it won't read.
Follow = Callable[[RealmFile, str], Sequence[RealmFile]]

_MAY_EXTEND = re.compile(rb"extends[\"']? *:")


def outside_repository(path: str) -> Refusal:
    return Refusal(
        f"{quoted(path)} leads out of the git repository",
        "keep the base in the same repository, so that one commit says what the realm is",
    )


def beside(file: str, path: str) -> str:
    return os.path.normpath(Path(file).parent / path)


def find_bases(
    files: Sequence[RealmFile], follow: Follow, revision: Revision | None = None
) -> list[Sequence[RealmFile]]:
    """The files of each base, the nearest first."""
    bases: list[Sequence[RealmFile]] = []
    read = {file.place for file in files}
    size = sum(len(file.content) for file in files)
    while found := _extension(bases[-1] if bases else files):
        file, path, at = found
        try:
            base = _base(file, path, follow, read)
            if len(bases) == MAX_BASES:
                raise Refusal(f"a realm can have at most {MAX_BASES} bases", "join some of them")
        except Refusal as refusal:
            raise InvalidRealm([Problem(at, str(refusal), refusal.hint)], revision) from None
        bases.append(base)
        read.update(each.place for each in base)
        size += sum(len(each.content) for each in base)
        check_limits(base[-1].name, len(read), size, revision)
    return bases


def _base(file: RealmFile, path: str, follow: Follow, read: set[str]) -> Sequence[RealmFile]:
    if PureWindowsPath(path).anchor:
        hint = "give the way from this file's folder, such as ../shared"
        raise Refusal(f"{quoted(path)} is an absolute path", hint)
    base = follow(file, path)
    if not base:
        hint = "name a realm's file or folder, by the way from this file's folder"
        raise Refusal(f"there are no realm files at {beside(file.name, path)}", hint)
    if again := next((each for each in base if each.place in read), None):
        raise Refusal(
            f"this is a cycle: {quoted(path)} leads to {again.name}, which is in the realm already",
            "a base can't extend what extends it, and neither folder can be inside the other",
        )
    return base


def _extension(files: Sequence[RealmFile]) -> tuple[RealmFile, str, Location] | None:
    for file in files:
        if _MAY_EXTEND.search(file.content) and (found := _written_in(file)):
            return file, *found
    return None


# `serve` looks for a change every few seconds, and mustn't parse a large file each time.
@lru_cache(maxsize=MAX_BASES)
def _written_in(file: RealmFile) -> tuple[str, Location] | None:
    """Whatever is wrong with the file, or with this value, is reported when the realm is read."""
    try:
        documents = Reader([]).documents(file)
    except Unreadable:
        return None
    for document in documents:
        path = document.get("extends")
        if isinstance(path, str) and path.strip() and path.isprintable():
            return path.strip().replace("\\", "/"), value_at(document.marks["extends"])
    return None
