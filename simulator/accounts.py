"""Game accounts, and the SRP6 verifier that stands for a password."""

import secrets
from hashlib import sha1
from typing import Any

_MODULUS = 0x894B645E89E1535BBDAD5B8B290650530801B18EBFBF5E8FAB3C82872A3E9BB7


def upper(text: str) -> str:
    """The core raises the case of ASCII letters alone."""
    return text.encode().upper().decode()


def verifier(name: str, password: str, salt: bytes) -> bytes:
    secret = sha1(salt + sha1(upper(f"{name}:{password}").encode()).digest()).digest()
    return pow(7, int.from_bytes(secret, "little"), _MODULUS).to_bytes(32, "little")


def credentials(name: str, password: str) -> dict[str, Any]:
    """The columns of `account` that a name and a password fill."""
    salt = secrets.token_bytes(32)
    return {"username": upper(name), "salt": salt, "verifier": verifier(name, password, salt)}
