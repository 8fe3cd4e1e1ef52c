"""Who may call what: each token is good only for its own routes."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from litestar.connection import ASGIConnection
from litestar.exceptions import NotAuthorizedException, PermissionDeniedException
from litestar.handlers import BaseRouteHandler

Connection = ASGIConnection[Any, Any, Any, Any]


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

    def role_of(self, offered: str) -> Role | None:
        found = None
        # No early exit, so that the time taken doesn't say which token came close.
        for role in Role:
            token = getattr(self, role)
            if token and hmac.compare_digest(token.encode(), offered.encode()):
                found = role
        return found


def caller(connection: Connection) -> Role | None:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    tokens: Tokens = connection.app.state.service.tokens
    return tokens.role_of(token.strip()) if scheme.lower() == "bearer" else None


def allow(*roles: Role) -> Callable[[Connection, BaseRouteHandler], Any]:
    async def guard(connection: Connection, _: BaseRouteHandler) -> None:
        role = caller(connection)
        if role is None:
            raise NotAuthorizedException(
                "send a valid token as `Authorization: Bearer TOKEN`",
                headers={"WWW-Authenticate": "Bearer"},
            )
        if role not in roles:
            raise PermissionDeniedException(f"the {role} token is not good for this route")

    return guard
