"""The dashboard: its pages, and the routes that only it uses."""

from litestar import Router

router = Router("/", route_handlers=[])
