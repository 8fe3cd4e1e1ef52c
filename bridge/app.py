"""The Litestar application."""

from litestar import Litestar
from litestar.datastructures import State
from litestar.di import Provide

from bridge import ale_routes, dashboard, resident_routes
from bridge.service import Service

MAX_BODY_BYTES = 1 << 20


def create_app(service: Service) -> Litestar:
    async def provide() -> Service:
        return service

    return Litestar(
        route_handlers=[ale_routes.router, resident_routes.router, dashboard.router],
        dependencies={"service": Provide(provide)},
        state=State({"service": service}),
        request_max_body_size=MAX_BODY_BYTES,
        openapi_config=None,
        logging_config=None,
    )
