"""Finds copies of the Lua bridge in ALE's script folder, and installs the shipped one."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from realmctl.setup.placing import backup_name, digest, normalised, write
from reconciler.model.errors import RealmctlError
from reconciler.shipped import shipped

SCRIPT_NAME = "azerothai_bridge.lua"
# The digest of what was installed, which tells an earlier release from an edited file.
_RECEIPT_NAME = ".azerothai_bridge.sha256"
_LOADABLE = (".lua", ".ext", ".moon", ".out", ".dll", ".so")
_VERSION = re.compile(rb"^local SCRIPT_VERSION = ([0-9]{1,9})\b", re.MULTILINE)


class State(StrEnum):
    MISSING = "missing"
    CURRENT = "current"
    OLD = "old"
    NEWER = "newer"
    EDITED = "edited"


@dataclass(frozen=True, slots=True)
class Copy:
    path: Path
    state: State
    version: int | None = None


@dataclass(frozen=True, slots=True)
class Installed:
    before: Copy
    #: Replaced and surplus copies, under names that ALE doesn't load.
    set_aside: tuple[Path, ...]

    @property
    def changed(self) -> bool:
        return self.before.state is not State.CURRENT or bool(self.set_aside)


def shipped_version() -> int:
    version = _version(_shipped_script())
    assert version is not None
    return version


def find_copies(folder: Path) -> list[Copy]:
    """Every copy that ALE would load, nearest to the top first, under any name."""
    copies = []
    for path in sorted(_loadable_files(folder), key=lambda path: (len(path.parts), path)):
        # ALE loads one file of each base name. A renamed copy would run as a second bridge.
        has_our_name = path.stem.lower() == Path(SCRIPT_NAME).stem
        if has_our_name or path.suffix == ".lua":
            content = normalised(path.read_bytes())
            if has_our_name or (_version(content) and b"/api/bridge/ale/" in content):
                copies.append(Copy(path, _state(path, content), _version(content)))
    return copies


def install(folder: Path, force: bool = False) -> Installed:
    try:
        return _install(folder, force)
    except OSError as error:
        raise RealmctlError(
            f"cannot install the bridge: {error.filename or folder}: {error.strerror}",
            "run this as a user who may read and write ALE's script folder",
        ) from None


def _install(folder: Path, force: bool) -> Installed:
    copies = find_copies(folder)
    if not force:
        for copy in copies:
            _refuse_loss(copy)
    main = next(
        (copy for copy in copies if copy.path.name == SCRIPT_NAME),
        Copy(folder / SCRIPT_NAME, State.MISSING),
    )
    set_aside = [copy.path.rename(backup_name(copy.path)) for copy in copies if copy is not main]
    if main.state is not State.CURRENT:
        if main.state is not State.MISSING:
            set_aside.append(write(backup_name(main.path), main.path.read_bytes()))
        write(main.path, _shipped_script())
        write(main.path.with_name(_RECEIPT_NAME), digest(_shipped_script()))
    return Installed(main, tuple(set_aside))


def _refuse_loss(copy: Copy) -> None:
    if copy.state is State.NEWER:
        raise RealmctlError(
            f"{copy.path} is version {copy.version}, newer than the {shipped_version()} that "
            "this realmctl ships",
            "upgrade realmctl, or pass --force to go back",
        )
    if copy.state is State.EDITED:
        raise RealmctlError(
            f"{copy.path} was edited locally",
            "pass --force to replace it; your copy is kept as a .bak file",
        )


def _state(path: Path, content: bytes) -> State:
    if content == _shipped_script():
        return State.CURRENT
    version, latest = _version(content), shipped_version()
    if version is None:
        return State.EDITED
    if version > latest:
        return State.NEWER
    receipt = path.with_name(_RECEIPT_NAME)
    if path.name == SCRIPT_NAME and receipt.exists():
        return State.OLD if receipt.read_bytes().strip() == digest(content) else State.EDITED
    return State.OLD if version < latest else State.EDITED


def _loadable_files(folder: Path) -> Iterator[Path]:
    """As ALE walks: through links, and past hidden names, which on Windows a dot doesn't make."""
    seen = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        real = Path(parent).resolve()
        folders[:] = [] if real in seen else sorted(filter(_is_visible, folders))
        if real not in seen:
            paths = (Path(parent, name) for name in filter(_is_visible, files))
            yield from (path for path in paths if path.suffix in _LOADABLE and path.is_file())
        seen.add(real)


def _is_visible(name: str) -> bool:
    return os.name == "nt" or not name.startswith(".")


def _shipped_script() -> bytes:
    return normalised((shipped("ale") / SCRIPT_NAME).read_bytes())


def _version(content: bytes) -> int | None:
    match = _VERSION.search(content)
    return int(match[1]) if match else None
