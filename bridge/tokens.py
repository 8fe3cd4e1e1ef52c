"""The roles, and the token of each."""

import hashlib
import hmac
from dataclasses import dataclass, field
from enum import StrEnum


class Role(StrEnum):
    BRIDGE = "bridge"
    OPERATOR = "operator"
    VIEWER = "viewer"
    RESIDENT = "resident"


@dataclass(frozen=True, slots=True)
class Tokens:
    bridge: str = field(repr=False)
    operator: str = field(repr=False)
    viewer: str | None = field(default=None, repr=False)
    resident: str | None = field(default=None, repr=False)
    webhook_secret: str | None = field(default=None, repr=False)

    def role_of(self, offered: str) -> Role | None:
        found = None
        # No early exit, so that the time taken doesn't say which token came close.
        for role in Role:
            token = getattr(self, role)
            if token and hmac.compare_digest(_digest(token), _digest(offered)):
                found = role
        return found


def _digest(secret: str) -> bytes:
    # Digests are all one length, so comparing them doesn't give away the secret's.
    return hashlib.sha256(secret.encode()).digest()
