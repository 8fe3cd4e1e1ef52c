"""Which files make up a realm, and how much they may hold."""

from collections.abc import Sequence
from typing import NamedTuple

from reconciler.model.problems import InvalidRealm, Location, Problem, Revision

MAX_BYTES = 16 * 2**20
MAX_FILES = 25_000
LINK = "a symbolic link"


class RealmFile(NamedTuple):
    #: As messages show it.
    name: str
    content: bytes
    #: Its real path, or its path in the repository: the same by whatever way it was reached.
    place: str = ""


def is_hidden(name: str) -> bool:
    """Hidden files go too: editors' locks and macOS's `._` twins keep the ending."""
    return name.startswith(".")


def is_realm_file(parts: Sequence[str]) -> bool:
    """`parts` is its path inside the realm's folder."""
    return parts[-1].lower().endswith((".yaml", ".yml")) and not any(map(is_hidden, parts))


def invalid(name: str, message: str, hint: str, revision: Revision | None = None) -> InvalidRealm:
    return InvalidRealm([Problem(Location(name), message, hint)], revision)


def check_limits(name: str, files: int, size: int, revision: Revision | None = None) -> None:
    """`files` and `size` are the totals up to and including the file `name`."""
    hint = "keep only the realm's files in its folder; pools need no entry for each bot"
    if files > MAX_FILES:
        raise invalid(name, f"the realm has more than {MAX_FILES:,} files", hint, revision)
    if size > MAX_BYTES:
        raise invalid(name, f"the realm is larger than {MAX_BYTES >> 20} MiB", hint, revision)


def not_in_git(name: str, what: str = LINK) -> Problem:
    hint = "commit the files themselves, or name them with `extends`"
    return Problem(Location(name), f"{what} in git is not followed by `--git` or `--rev`", hint)
