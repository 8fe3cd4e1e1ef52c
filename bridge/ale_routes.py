"""The Lua bridge's three routes. They answer from memory: see docs/protocol.md."""

from typing import Annotated, Any, TypeVar, cast

from litestar import Request, Router, get, post
from litestar.exceptions import HTTPException, ValidationException
from litestar.handlers import BaseRouteHandler
from litestar.params import Parameter
from pydantic import BaseModel, ValidationError

from bridge.access import Connection, Role, allow
from bridge.service import Service
from bridge.wire import EventBatch, ResultBatch
from reconciler.model.journal import Json

Batch = TypeVar("Batch", bound=BaseModel)

_WRONG_TOKEN = (
    "the worldserver's Lua bridge calls with a wrong token: set AzerothAI.Token in "
    "worldserver.conf to the value of ALE_BRIDGE_TOKEN, then run `reload config`"
)
_only_bridge = allow(Role.BRIDGE)


async def _bridge_or_tell(connection: Connection, handler: BaseRouteHandler) -> None:
    try:
        await _only_bridge(connection, handler)
    except HTTPException:
        # The script's own complaint is in a log that the operator may not be watching.
        connection.app.state.service.engine.link.refuse(_WRONG_TOKEN)
        raise


@post("/event", status_code=200)
async def take_events(request: Request[Any, Any, Any], service: Service) -> Json:
    batch = await _parse(EventBatch, request)
    events = cast(list[Json], batch.events)
    return service.engine.link.exchange(batch.boot, batch.tick_ms, seq=batch.seq, events=events)


@post("/result", status_code=200)
async def take_results(request: Request[Any, Any, Any], service: Service) -> Json:
    batch = await _parse(ResultBatch, request)
    results = cast(list[Json], batch.results)
    return service.engine.link.exchange(batch.boot, batch.tick_ms, results=results)


@get("/poll")
async def poll(
    service: Service,
    protocol: Annotated[int, Parameter(ge=1, le=1)],
    boot: Annotated[str, Parameter(min_length=1, max_length=64)],
    tick_ms: Annotated[float, Parameter(ge=0, le=1e9)] = 0,
) -> Json:
    return service.engine.link.exchange(boot, tick_ms)


async def _parse(model: type[Batch], request: Request[Any, Any, Any]) -> Batch:
    # Straight from the bytes, which is several times faster than by way of Python objects.
    try:
        return model.model_validate_json(await request.body())
    except ValidationError as error:
        first = error.errors()[0]
        raise ValidationException(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None


router = Router(
    "/api/bridge/ale", route_handlers=[take_events, take_results, poll], guards=[_bridge_or_tell]
)
