"""What a viewer may read. Whatever waits on the store or grows with the realm runs on a thread."""

from datetime import UTC, datetime
from typing import Annotated

from litestar import Router, get
from litestar.params import FromQuery, PathParameter, QueryParameter

from bridge.access import Role, allow
from bridge.errors import AnyRequest, Refusal
from bridge.service import Served
from bridge.whispers import Discretion
from reconciler.engine.operator.record import event_json, operation_json
from reconciler.engine.report.parties import parties_json
from reconciler.model.journal import Json
from reconciler.render.journal import entry_json
from reconciler.render.plan import plan_json
from reconciler.store import reads

_LAST_ID = 2**63 - 1

Limit = Annotated[int, QueryParameter(ge=1, le=1000)]
Word = Annotated[str | None, QueryParameter(max_length=64)]
Kinds = Annotated[list[str] | None, QueryParameter(max_items=32)]
After = Annotated[int | None, QueryParameter(ge=0, le=_LAST_ID, description="Only later ids")]


@get("/status", summary="Pools, revision and conditions")
async def status(service: Served) -> Json:
    return service.engine.view.status


@get("/plan", summary="What is left to do", sync_to_thread=True)
def plan(
    service: Served,
    limit: Annotated[
        int | None, QueryParameter(ge=0, le=_LAST_ID, description="Default: all")
    ] = None,
    offset: Annotated[int, QueryParameter(ge=0, le=_LAST_ID)] = 0,
) -> Json:
    view = service.engine.view
    if view.plan is None:
        raise Refusal(404, "no realm has been read yet", "see SourceValid in /api/status")
    page = slice(offset, None if limit is None else offset + limit)
    return {"mode": view.status["mode"], **plan_json(view.plan, page)}


@get("/parties", summary="The parties of bots, and the humans in queues", sync_to_thread=True)
def parties(service: Served) -> Json:
    view = service.engine.view
    if not (view.actual and view.desired):
        raise Refusal(404, "no realm has been read yet", "see SourceValid in /api/status")
    return parties_json(view.actual._replace(status=view.status), view.in_force or view.desired)


@get("/journal", summary="What was done, oldest first", sync_to_thread=True)
def journal(
    request: AnyRequest,
    service: Served,
    name: Word = None,
    kind: Kinds = None,
    revision: Word = None,
    since: FromQuery[datetime | None] = None,
    until: FromQuery[datetime | None] = None,
    routine: FromQuery[bool] = True,
    after: After = None,
    before: Annotated[
        int | None, QueryParameter(ge=0, le=_LAST_ID, description="Only earlier")
    ] = None,
    limit: Limit = 100,
) -> Json:
    kinds = [each.lower() for each in kind or ()]
    only = reads.JournalFilter(
        name,
        kinds,
        revision and revision.lower(),
        _unix(since),
        _unix(until),
        routine,
        after,
        before,
    )
    with service.engine.store.reading() as db:
        entries = reads.journal(db, only, limit + 1)
    page = entries[-limit:] if after is None else entries[:limit]
    shown = map(Discretion.toward(request).entry, page)
    return {"entries": list(map(entry_json, shown)), "more": len(entries) > limit}


@get("/events", summary="What happened in the world, oldest first", sync_to_thread=True)
def events(
    request: AnyRequest,
    service: Served,
    kind: Kinds = None,
    after: After = None,
    limit: Limit = 100,
) -> Json:
    with service.engine.store.reading() as db:
        found = reads.events(db, after, limit, kind or ())
    return {"events": list(map(event_json, map(Discretion.toward(request).event, found)))}


@get("/operations/{id:str}", summary="An operation and its result", sync_to_thread=True)
def operation(
    request: AnyRequest, service: Served, id: Annotated[str, PathParameter(max_length=64)]
) -> Json:
    with service.engine.store.reading() as db:
        found = reads.operation(db, id)
    if found is None:
        raise Refusal(404, "there is no such operation", "planned ones end up in /api/journal")
    return Discretion.toward(request).outcome(found, operation_json(found))


def _unix(moment: datetime | None) -> float | None:
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment else None


router = Router(
    "/api",
    route_handlers=[status, plan, parties, journal, events, operation],
    guards=[allow(Role.VIEWER, Role.OPERATOR)],
)
