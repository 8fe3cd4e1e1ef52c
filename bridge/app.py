"""The Litestar application."""

from litestar import Litestar, Router
from litestar.datastructures import State
from litestar.di import Provide

from bridge import (
    ale_routes,
    dashboard,
    errors,
    probe_routes,
    read_routes,
    resident_routes,
    session_routes,
    steer_routes,
)
from bridge.access import same_origin
from bridge.limits import MAX_BODY_BYTES, BoundedRequest
from bridge.service import Service

_API = (ale_routes, probe_routes, read_routes, resident_routes, session_routes, steer_routes)
_API_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def create_app(service: Service) -> Litestar:
    async def provide() -> Service:
        return service

    api = Router("/", route_handlers=[each.router for each in _API], response_headers=_API_HEADERS)
    return Litestar(
        route_handlers=[api, dashboard.router],
        dependencies={"service": Provide(provide)},
        state=State({"service": service}),
        guards=[same_origin],
        on_startup=[dashboard.keep_history],
        exception_handlers=errors.HANDLERS,
        request_class=BoundedRequest,
        request_max_body_size=MAX_BODY_BYTES,
        openapi_config=None,
        logging_config=None,
    )
