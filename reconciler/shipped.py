"""Finds the folders that sit beside the code in a checkout and inside it in a wheel."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent
_IN_WHEEL = _PACKAGE / "_shipped"


def shipped(folder: Literal["ale", "module", "realm", "schemas", "sql"]) -> Path:
    return (_IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent) / folder
