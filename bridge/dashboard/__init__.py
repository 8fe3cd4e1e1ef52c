"""The dashboard: its pages, and the routes that only it uses."""

from litestar import Router

from bridge.dashboard import files, routes
from bridge.dashboard.history import keep_history

__all__ = ["keep_history", "router"]

router = Router("/", route_handlers=[files.router, routes.router])
