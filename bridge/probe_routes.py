"""What a supervisor and Prometheus ask. These need no token, so they name no character or host."""

from litestar import Response, Router, get
from prometheus_client import CONTENT_TYPE_LATEST

from bridge.errors import Refusal
from bridge.service import Served, Service
from reconciler.engine.report.status import in_control
from reconciler.model.journal import Json

#: Longer than a turn in which a query times out.
STUCK_AFTER_S = 90


@get("/healthz", summary="Whether the loop turns")
async def healthz(service: Served) -> Json:
    _require_alive(service)
    return {"status": "ok"}


@get("/readyz", summary="Whether this controller can act")
async def readyz(service: Served) -> Json:
    # Not whether the Lua bridge is connected: a load balancer would then never let it connect.
    _require_alive(service)
    if not in_control(service.engine.view.status):
        raise Refusal(503, "the controller lacks its database or its lock", "see the log")
    return {"status": "ok"}


@get("/metrics", summary="Prometheus metrics", media_type="text/plain")
async def metrics(service: Served) -> Response[bytes]:
    return Response(service.metrics.text(), headers={"Content-Type": CONTENT_TYPE_LATEST})


def _require_alive(service: Service) -> None:
    hint = "see the log, and restart the service"
    if service.dead_task:
        raise Refusal(503, f"the {service.dead_task} task has died", hint)
    if service.engine.now() - service.engine.turned_at > STUCK_AFTER_S:
        raise Refusal(503, f"the loop has not turned for {STUCK_AFTER_S} s", hint)


router = Router("/", route_handlers=[healthz, readyz, metrics])
