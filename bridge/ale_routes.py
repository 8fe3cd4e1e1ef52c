"""The Lua bridge's three routes. They answer from memory: see docs/protocol.md."""

import asyncio
from typing import Annotated, cast

from litestar import Router, get, post
from litestar.handlers import BaseRouteHandler
from litestar.params import QueryParameter
from pydantic import ValidationError

from bridge.access import Allow, Connection, Role, bearer
from bridge.errors import AnyRequest, Refusal
from bridge.limits import MAX_BATCH_BYTES, Model, invalid
from bridge.service import Served, Service
from bridge.wire import EventBatch, ResultBatch
from reconciler.engine.transport.link import JOURNALLED, Link
from reconciler.model.journal import Json

_LOOKS, _LOOK_EVERY_S = 50, 0.02
_WRONG_TOKEN = (
    "the worldserver's Lua bridge calls with a wrong token: set AzerothAI.Token in "
    "worldserver.conf to the value of ALE_BRIDGE_TOKEN, then run `reload config`"
)


class _AllowOrTell(Allow):
    """The script's own complaint is in a log that the operator may not be watching."""

    async def __call__(self, connection: Connection, handler: BaseRouteHandler) -> None:
        try:
            await super().__call__(connection, handler)
        except Refusal:
            service: Service = connection.app.state.service
            if bearer(connection) is not None and not service.engine.link.connected:
                # The script tries again and again. One such request alone is someone else's.
                service.wrong_bridge_tokens += 1
                if service.wrong_bridge_tokens > 1:
                    service.engine.link.refuse(_WRONG_TOKEN)
            raise
        connection.app.state.service.wrong_bridge_tokens = 0


@post("/event", status_code=200, summary="Events from the world", opt={"body": EventBatch})
async def take_events(request: AnyRequest, service: Served) -> Json:
    batch = await _parse(EventBatch, request)
    events = cast(list[Json], batch.events)
    link = service.engine.link
    if any(event["kind"] in JOURNALLED for event in events):
        link.deposit(batch.boot, batch.tick_ms, batch.seq, events)
        await _until_stored(link)
    return link.exchange(batch.boot, batch.tick_ms, seq=batch.seq, events=events)


@post("/result", status_code=200, summary="Results of operations", opt={"body": ResultBatch})
async def take_results(request: AnyRequest, service: Served) -> Json:
    batch = await _parse(ResultBatch, request)
    results = cast(list[Json], batch.results)
    return service.engine.link.exchange(batch.boot, batch.tick_ms, results=results)


@get("/poll", summary="Operations for the script")
async def poll(
    service: Served,
    protocol: Annotated[int, QueryParameter(ge=1, le=1)],
    boot: Annotated[str, QueryParameter(min_length=1, max_length=64)],
    tick_ms: Annotated[float, QueryParameter(ge=0, le=1e9)] = 0,
) -> Json:
    return service.engine.link.exchange(boot, tick_ms)


async def _until_stored(link: Link) -> None:
    """After a 503 the script keeps its batch and sends it again, to the next controller too."""
    for _ in range(_LOOKS):
        if link.all_is_stored:
            return
        await asyncio.sleep(_LOOK_EVERY_S)
    raise Refusal(503, "these events are not stored yet", "send them again")


async def _parse(model: type[Model], request: AnyRequest) -> Model:
    # Straight from the bytes, which is several times faster than by way of Python objects.
    try:
        return model.model_validate_json(await request.body())
    except ValidationError as error:
        raise invalid(error) from None


router = Router(
    "/api/bridge/ale",
    route_handlers=[take_events, take_results, poll],
    guards=[_AllowOrTell((Role.BRIDGE,))],
    request_max_body_size=MAX_BATCH_BYTES,
)
