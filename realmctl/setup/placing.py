"""Puts shipped files in a server's folders, so that none is seen half written and none is lost."""

import hashlib
import os
from itertools import count
from pathlib import Path


def write(path: Path, content: bytes) -> Path:
    # The draft has an extension that neither ALE nor cmake looks for.
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        # The worldserver often runs as another user, and these files hold no secret.
        draft.chmod(0o644)
        return draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def backup_name(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    return next(name for name in names if not name.exists())


def normalised(content: bytes) -> bytes:
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")


def digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
