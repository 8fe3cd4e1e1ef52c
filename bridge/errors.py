"""Every failure leaves as the same JSON: a `message` with the cause, and a `hint` with the fix."""

from typing import Any

import structlog
from litestar import Request, Response
from litestar.exceptions import HTTPException
from litestar.types import ExceptionHandlersMap

from reconciler.database import DatabaseError
from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Json

AnyRequest = Request[Any, Any, Any]

SEE_REFERENCE = "/api/openapi.json lists the routes and their fields"

log = structlog.get_logger()


class Refusal(RealmctlError):
    """A failure with a status of its own. Any other RealmctlError is 400, or 503 for a database."""

    def __init__(
        self, status: int, message: str, hint: str | None, headers: dict[str, str] | None = None
    ) -> None:
        super().__init__(message, hint)
        self.status = status
        self.headers = headers


def _expected(_: AnyRequest, error: RealmctlError) -> Response[Json]:
    if isinstance(error, Refusal):
        return _reply(error.status, error.message, error.hint, error.headers)
    return _reply(503 if isinstance(error, DatabaseError) else 400, error.message, error.hint)


def _from_litestar(_: AnyRequest, error: HTTPException) -> Response[Json]:
    message = error.detail
    if isinstance(error.extra, list) and error.extra:
        message = "; ".join(f"{each.get('key')}: {each.get('message')}" for each in error.extra)
    return _reply(error.status_code, message, SEE_REFERENCE, error.headers)


def _unexpected(request: AnyRequest, error: Exception) -> Response[Json]:
    log.error("a request failed", path=request.scope["path"], exc_info=error)
    return _reply(500, "that is a fault in realmctl", "please report it, with the service's log")


def _reply(
    status: int, message: str, hint: str | None, headers: dict[str, str] | None = None
) -> Response[Json]:
    return Response({"message": message, "hint": hint}, status_code=status, headers=headers)


HANDLERS: ExceptionHandlersMap = {
    RealmctlError: _expected,
    HTTPException: _from_litestar,
    Exception: _unexpected,
}
