"""Reads the small text files that configure a server: .conf, compose and env files."""

import io
import re
from pathlib import Path
from typing import NamedTuple

from dotenv.parser import parse_stream

from reconciler.model.errors import RealmctlError

MAX_BYTES = 2 * 1024 * 1024


class Assignment(NamedTuple):
    line: int
    name: str
    value: str
    single_quoted: bool


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RealmctlError(
            f"cannot read {path}: {error.strerror}",
            "check the path, and that this user may read the file",
        ) from None
    if len(data) > MAX_BYTES:
        raise RealmctlError(f"{path} is larger than 2 MiB", "check that it is the right file")
    if b"\0" in data:
        raise RealmctlError(f"{path} is UTF-16, or not text", "save it as UTF-8")
    # A comment in an old code page must not stop us; the server never decodes these files.
    return data.decode("utf-8-sig", errors="replace")


def read_assignments(path: Path) -> list[Assignment]:
    """Each `NAME=value` in an env file, without interpolation."""
    assignments = []
    for binding in parse_stream(io.StringIO(read_text(path), newline=None)):
        source = binding.original.string
        line = binding.original.line + source[: -len(source.lstrip()) or None].count("\n")
        if binding.error or (binding.key and not re.fullmatch(r"[\w.-]+", binding.key)):
            raise RealmctlError(
                f"{path}:{line}: this line is not NAME=value",
                "close every quote, and start a comment with #",
            )
        if binding.key and binding.value is not None:
            quoted = source.partition("=")[2].lstrip().startswith("'")
            assignments.append(Assignment(line, binding.key, binding.value, quoted))
    return assignments
