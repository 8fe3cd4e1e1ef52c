"""The crash in mod-ale's HttpRequest: whether a server may have it, and the sign that it did.

The script writes a file before its first request through mod-ale, and removes it once the server
has survived. While that file is there, it makes no request.
"""

import mmap
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from realmctl.setup.server import Server
from reconciler.model.errors import RealmctlError
from reconciler.model.server_build import HTTP_CRASH, HTTP_CURES, MODULE

WHERE_TO_LOOK = "azerothai_<realm id>_first_request in AzerothAI.StateDir, or else in LogsDir"
#: A program's texts come before its debugging information, which can run to gigabytes.
_SEARCHED_BYTES = 256 * 1024 * 1024


def crash_warning(server: Server | None) -> str | None:
    if server and (has_module(server) or _will_have_module(server)):
        return None
    return f"unless {MODULE} is built in, {HTTP_CRASH}. Before you start it, {HTTP_CURES}"


def state_folder(server: Server) -> Path | None:
    """None if it can't be seen. Where a server starts is a guess, so its files must be there."""
    config = server.config
    folder = server.local_path(config.text("AzerothAI.StateDir") or config.text("LogsDir"))
    seen = folder and any(any(folder.glob(each)) for each in ("azerothai_*", "*.log"))
    return folder if seen else None


def signs(server: Server) -> list[Path]:
    folder = state_folder(server)
    return signs_in(folder, str(server.config.integer("RealmID", 0) or "*")) if folder else []


def signs_in(folder: Path, realm_id: str = "*") -> list[Path]:
    return sorted(folder.glob(f"azerothai_{realm_id}_first_request"))


def remove(paths: Iterable[Path]) -> None:
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise RealmctlError(
                f"the script is installed, but {path} can't be removed: {error.strerror}",
                f"delete it, or without {MODULE} the script makes no request",
            ) from None


def _will_have_module(server: Server) -> bool:
    """A container's program can't be seen, but the sources that it is built from can."""
    if server.compose is None:
        return False
    sources = server.local_path("modules") or server.compose.files[0].with_name("modules")
    return (sources / MODULE).is_dir()


def has_module(server: Server) -> bool:
    # The program holds the names of the modules that are built into it.
    for path in filter(None, map(server.local_path, ("worldserver", "worldserver.exe"))):
        with (
            suppress(OSError, ValueError),
            path.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as program,
        ):
            return program.find(MODULE.encode(), 0, _SEARCHED_BYTES) >= 0
    return False
