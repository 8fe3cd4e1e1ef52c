"""Who may call what: each token is good only for its own routes."""

import re
from dataclasses import dataclass
from typing import Any

from litestar.connection import ASGIConnection
from litestar.handlers import BaseRouteHandler

from bridge.errors import Refusal
from bridge.sessions import COOKIE, SESSION_S, SESSIONS_PER_ROLE, Sessions, ids_in
from bridge.tokens import Role, Tokens

__all__ = [
    "ACTOR_HEADER",
    "COOKIE",
    "SESSIONS_PER_ROLE",
    "SESSION_S",
    "Allow",
    "Connection",
    "Role",
    "Sessions",
    "Tokens",
    "actor",
    "allow",
    "bearer",
    "caller",
    "same_origin",
    "turn_away",
]

Connection = ASGIConnection[Any, Any, Any, Any]

ACTOR_HEADER = "X-Realmctl-Actor"

_READING = ("GET", "HEAD", "OPTIONS")


def caller(connection: Connection) -> Role | None:
    service, role = connection.app.state.service, None
    if (token := bearer(connection)) is not None:
        role = service.tokens.role_of(token)
    else:
        roles = map(service.sessions.role_of, ids_in(connection.cookies.get(COOKIE, "")))
        role = next(filter(None, roles), None)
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
