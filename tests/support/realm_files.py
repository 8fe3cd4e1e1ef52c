"""Realms made from text, through the real loader."""

import pytest

from reconciler.model.problems import InvalidRealm, Revision
from reconciler.source.assemble import assemble
from reconciler.source.files import RealmFile


def from_files(*contents):
    """The files are called a.yaml, b.yaml and so on."""
    files = [
        RealmFile(f"{letter}.yaml", each if isinstance(each, bytes) else each.encode())
        for letter, each in zip("abcdef", contents, strict=False)
    ]
    return assemble("realm", files, Revision("test"))


def realm_of(text):
    """`version: 1` goes last, so that line numbers are those of `text`."""
    return from_files(f"{text}\nversion: 1\n").realm


def problems_of(*contents):
    with pytest.raises(InvalidRealm) as failure:
        from_files(*contents)
    return [str(problem) for problem in failure.value.problems]
