"""The Litestar application."""

from litestar import Litestar, Router, get
from litestar.datastructures import State
from litestar.di import Provide

from bridge import (
    ale_routes,
    backup_routes,
    dashboard,
    errors,
    operator_routes,
    probe_routes,
    read_routes,
    resident_routes,
    session_routes,
    steer_routes,
    team_routes,
)
from bridge.access import same_origin
from bridge.limits import MAX_BODY_BYTES, BoundedRequest
from bridge.service import Service
from reconciler.shipped import shipped


@get(
    "/api/openapi.json", media_type="application/json", include_in_schema=False, sync_to_thread=True
)
def openapi() -> bytes:
    return (shipped("schemas") / "openapi.json").read_bytes()


def api_router() -> Router:
    modules = (
        ale_routes,
        backup_routes,
        operator_routes,
        probe_routes,
        read_routes,
        resident_routes,
        session_routes,
        steer_routes,
        team_routes,
    )
    return Router(
        "/",
        route_handlers=[openapi, *(module.router for module in modules)],
        response_headers={"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"},
    )


def create_app(service: Service) -> Litestar:
    async def provide() -> Service:
        return service

    return Litestar(
        route_handlers=[api_router(), dashboard.router],
        dependencies={"service": Provide(provide)},
        state=State({"service": service}),
        guards=[same_origin],
        on_startup=[dashboard.keep_history, lambda: service.sessions.load(service.engine.store)],
        exception_handlers=errors.HANDLERS,
        request_class=BoundedRequest,
        request_max_body_size=MAX_BODY_BYTES,
        openapi_config=None,
        logging_config=None,
    )
