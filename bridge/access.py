"""Who may call what: each token is good only for its own routes."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from litestar.connection import ASGIConnection
from litestar.handlers import BaseRouteHandler

from bridge.errors import Refusal

Connection = ASGIConnection[Any, Any, Any, Any]

COOKIE = "realmctl_session"
SESSION_S = 12 * 3600
SESSIONS_PER_ROLE = 100
ACTOR_HEADER = "X-Realmctl-Actor"

_READING = ("GET", "HEAD", "OPTIONS")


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


class Sessions:
    """Browsers that have signed in. They are kept in memory, so a restart signs everyone out."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._open: dict[bytes, tuple[Role, float]] = {}

    def open(self, role: Role) -> str:
        # Counted for each role, so that a viewer can't push the operator out.
        peers = [key for key, (its_role, _) in self._open.items() if its_role is role]
        if len(peers) >= SESSIONS_PER_ROLE:
            del self._open[peers[0]]
        id_ = secrets.token_urlsafe(32)
        self._open[_digest(id_)] = (role, self._now() + SESSION_S)
        return id_

    def role_of(self, id_: str) -> Role | None:
        role, ends = self._open.get(_digest(id_), (None, 0.0))
        return role if self._now() < ends else None

    def close(self, id_: str) -> None:
        self._open.pop(_digest(id_), None)


def caller(connection: Connection) -> Role | None:
    service, role = connection.app.state.service, None
    if (token := bearer(connection)) is not None:
        role = service.tokens.role_of(token)
    elif session := connection.cookies.get(COOKIE):
        role = service.sessions.role_of(session)
    return role


def bearer(connection: Connection) -> str | None:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def actor(connection: Connection) -> str:
    """Who is calling, for the journal. A name that the caller gives stands beside the role."""
    who = f"{'dashboard' if bearer(connection) is None else 'api'}:{caller(connection)}"
    name = re.sub(r"[^\w.:@-]", "", connection.headers.get(ACTOR_HEADER, ""), flags=re.ASCII)
    return f"{name[:64]} via {who}" if name else who


def turn_away(connection: Connection, message: str, hint: str) -> Refusal:
    """The answer to a wrong credential. Only other wrong ones share its rate."""
    connection.app.state.service.rates.spend("unauthenticated")
    return Refusal(401, message, hint, {"WWW-Authenticate": "Bearer"})


@dataclass(frozen=True, slots=True)
class Allow:
    roles: tuple[Role, ...]

    async def __call__(self, connection: Connection, _: BaseRouteHandler) -> None:
        role = caller(connection)
        if role is None:
            hint = "send a valid one as `Authorization: Bearer TOKEN`"
            raise turn_away(connection, "the token is missing or wrong", hint)
        # The script has one request in flight, and holding it back would only lose events.
        if role is not Role.BRIDGE:
            connection.app.state.service.rates.spend(role)
        if role not in self.roles:
            # It doesn't say which would be, since a resident must not learn of the other lane.
            hint = "each token has routes of its own"
            raise Refusal(403, f"the {role} token is not good for this route", hint)


def allow(*roles: Role) -> Allow:
    """A guard that takes a token of one of these roles, or the cookie that it was traded for."""
    return Allow(roles)


async def same_origin(connection: Connection, _: BaseRouteHandler) -> None:
    """Guards every route: a page from elsewhere can't write with the browser's cookie."""
    headers = connection.headers
    origin, site = headers.get("origin"), headers.get("sec-fetch-site")
    # No page can set Sec-Fetch-Site, and it survives a proxy that rewrites Host.
    if connection.scope.get("method") in _READING or site == "same-origin":
        return
    if origin is None and site in (None, "none"):
        return
    forwarded = headers.get("x-forwarded-host", "").partition(",")[0].strip()
    ours = {host.lower() for host in (headers.get("host"), forwarded) if host}
    if site or (origin or "").lower().partition("://")[2] not in ours:
        raise Refusal(
            403,
            "the request comes from a page of another origin",
            "behind a proxy, have it pass on Host or set X-Forwarded-Host",
        )


def _digest(secret: str) -> bytes:
    # Digests are all one length, so comparing them doesn't give away the secret's.
    return hashlib.sha256(secret.encode()).digest()
