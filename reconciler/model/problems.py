"""What is wrong with a realm's files: where, what, and what to do next."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Location(NamedTuple):
    """Lines and columns count from 1."""

    file: str
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True, slots=True)
class Problem:
    at: Location
    message: str
    hint: str | None = None

    def __str__(self) -> str:
        line = f"{self.at}: {self.message}"
        return f"{line}\n  hint: {self.hint}" if self.hint else line


@dataclass(frozen=True, slots=True)
class Revision:
    """A commit, or a plain folder: that has a hash of its content, and no author or subject."""

    id: str
    author: str | None = None
    subject: str | None = None


class InvalidRealm(Exception):
    """Every problem that one reading found, in the files' order."""

    def __init__(self, problems: Iterable[Problem], revision: Revision | None = None) -> None:
        self.problems = tuple(sorted(dict.fromkeys(problems), key=lambda problem: problem.at))
        self.revision = revision
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))
