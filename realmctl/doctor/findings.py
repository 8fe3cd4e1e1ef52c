"""What a check reports, and how that is printed."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from textwrap import indent
from typing import NamedTuple

from reconciler.model.errors import RealmctlError
from reconciler.render.table import printable


class Level(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"
    WARNING = "warning"
    FAILURE = "failure"


class Finding(NamedTuple):
    level: Level
    #: `area.what`, which stays the same from one release to the next.
    code: str
    message: str
    fix: str | None = None


def ok(code: str, message: str) -> Finding:
    return Finding(Level.OK, code, message)


def skipped(code: str, message: str) -> Finding:
    return Finding(Level.SKIPPED, code, message)


def warning(code: str, message: str, fix: str | None) -> Finding:
    return Finding(Level.WARNING, code, message, fix)


def failure(code: str, message: str, fix: str | None) -> Finding:
    return Finding(Level.FAILURE, code, message, fix)


def failed(code: str, error: RealmctlError) -> Finding:
    return failure(code, error.message, error.hint)


_MARKS = {Level.OK: "ok", Level.SKIPPED: "--", Level.WARNING: "warn", Level.FAILURE: "FAIL"}
_MARGIN = " " * 18


def finding_text(finding: Finding) -> str:
    text = finding.message + (f"\nfix: {finding.fix}" if finding.fix else "")
    # A port that isn't what we think it is can answer with anything.
    body = indent("\n".join(map(printable, text.splitlines())), _MARGIN)
    return f"{_MARKS[finding.level]:<6}{finding.code.partition('.')[0]:<12}{body.lstrip()}"


def summary(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.level for finding in findings)
    failures, warnings = (
        f"{counts[level]} {level}{'s' * (counts[level] != 1)}"
        for level in (Level.FAILURE, Level.WARNING)
    )
    then = "Fix what failed, and run it again." if counts[Level.FAILURE] else "Next: realmctl diff"
    return f"{failures}, {warnings}. {then}"
