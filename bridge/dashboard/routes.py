"""The dashboard's own reads. What walks the realm or asks the store runs off the event loop."""

from dataclasses import asdict
from typing import Annotated

from litestar import Router, get, post
from litestar.datastructures import CacheControlHeader, State
from litestar.params import FromQuery, QueryParameter

from bridge.access import Role, allow
from bridge.dashboard import atlas, character, roster, troubles
from bridge.dashboard.caution import has_soap, question_about
from bridge.dashboard.history import History, Span
from bridge.dashboard.picture import Picture, picture_of
from bridge.dashboard.places import place_name
from bridge.dashboard.shape import shapes
from bridge.dashboard.week import week
from bridge.dashboard.zones import zone_census
from bridge.errors import AnyRequest, Refusal
from bridge.limits import parse
from bridge.read_routes import After, Kinds, Limit, Word
from bridge.service import Served, Service
from bridge.whispers import Discretion
from reconciler.engine.loop.requested import IN_THE_LOG
from reconciler.engine.operator.hazards import console_command
from reconciler.engine.operator.requests import OperatorRequest
from reconciler.engine.report import explain
from reconciler.engine.report.parties import parties_json
from reconciler.model.catalog import CLASSES, RACES
from reconciler.model.journal import Json
from reconciler.render.journal import entry_json
from reconciler.store.outcomes import latest_entries
from reconciler.store.reads import JournalFilter

Text = Annotated[str, QueryParameter(max_length=100)]

_CHOICES = {
    "race": sorted(race.name for race in RACES.values()),
    "class_name": sorted(each.name for each in CLASSES.values()),
}


@get("/realm")
async def get_realm(service: Served) -> Json:
    engine = service.engine
    view, now = engine.view, engine.now()
    desired = view.in_force
    return {
        "name": desired.realm.realm.name if desired else None,
        "now": now,
        "idle_s": now - engine.turned_at,
        "revision": asdict(desired.artifact.revision) if desired else None,
        "tick_limit_ms": desired.realm.loader.max_world_diff_ms if desired else None,
        "soap": has_soap(service.lane),
    }


@get("/history")
async def get_history(state: State, span: FromQuery[Span] = "15m") -> Json:
    history: History = state.history
    return history.over(span)


@get("/troubles", sync_to_thread=True)
def get_troubles(service: Served) -> Json:
    picture = _picture(service)
    return {"pools": troubles.pool_reasons(picture), "retries": troubles.retries(picture)}


@get("/zones", sync_to_thread=True)
def get_zones(service: Served) -> Json:
    return zone_census(_picture(service))


@get("/atlas", sync_to_thread=True)
def get_atlas(service: Served) -> Json:
    return atlas.atlas(_picture(service).desired)


@get("/map", sync_to_thread=True)
def get_map(
    service: Served, hour: Annotated[int | None, QueryParameter(ge=0, le=23)] = None
) -> Json:
    actual, desired, _ = picture = _picture(service)
    local = desired.local(actual.now)
    if hour is None:
        dots, unplanned = atlas.people_now(actual, desired), 0
    else:
        dots, unplanned = atlas.people_planned(picture, local.replace(hour=hour, minute=0))
    return {
        "revision": desired.digest,
        "planned_for": hour,
        "hour": local.hour,
        "timezone": desired.realm.realm.timezone,
        "people": list(map(tuple, dots)),
        "unplanned": unplanned,
        "places": {str(x): place_name(x, desired.catalog) for x in {dot.zone for dot in dots}},
        "zones": zone_census(picture)["zones"],
    }


@get("/groups", sync_to_thread=True)
def get_groups(service: Served) -> Json:
    actual, desired, _ = _picture(service)
    realm = desired.realm
    return {
        "parties": parties_json(actual, desired)["parties"],
        "share": realm.parties.share,
        "fills_queues": realm.queues.dungeon_finder or realm.queues.battlegrounds,
    }


@get("/shape", sync_to_thread=True)
def get_shape(service: Served) -> Json:
    return shapes(_picture(service))


@get("/week", sync_to_thread=True)
def get_week(service: Served) -> Json:
    actual, desired, _ = _picture(service)
    return week(desired, service.engine.now(), actual.observed.live.game_events)


@get("/roster", sync_to_thread=True)
def get_roster(
    service: Served,
    q: Text = "",
    group: Text = "",
    presence: FromQuery[roster.Presence] = "any",
    order: FromQuery[roster.Order] = "name",
    page: Annotated[int, QueryParameter(ge=1)] = 1,
    zone: Annotated[int, QueryParameter(ge=0)] = 0,
    race: Text = "",
    class_name: Text = "",
    role: Text = "",
) -> Json:
    actual, desired, _ = _picture(service)
    fields = {"zone_id": zone, "race": race, "class_name": class_name, "role": role}
    found = roster.search(actual, q, group, presence, order, page, desired, fields)
    return found | {"zone": place_name(zone, desired.catalog), "choices": _CHOICES}


@get("/character", sync_to_thread=True)
def get_character(service: Served, name: Text, request: AnyRequest) -> Json:
    discretion = Discretion.toward(request)
    try:
        return character.describe(service.engine.store, *_picture(service), name, discretion)
    except explain.UnknownCharacter as error:
        raise Refusal(404, error.message, error.hint or "search the roster") from None


@get("/journal", sync_to_thread=True)
def get_journal(
    request: AnyRequest,
    service: Served,
    name: Word = None,
    kind: Kinds = None,
    routine: FromQuery[bool] = True,
    before: After = None,
    limit: Limit = 50,
) -> Json:
    """As `/api/journal`, but with one entry for each operation, and queued told from done."""
    kinds = [each.lower() for each in kind or ()]
    only = JournalFilter(name, kinds, routine=routine, before_id=before)
    with service.engine.store.reading() as db:
        found = latest_entries(db, only, limit + 1)
    entries = [
        entry_json(entry) | ({"state": "queued"} if entry.after == {"result": IN_THE_LOG} else {})
        for entry in map(Discretion.toward(request).entry, found[-limit:])
    ]
    return {"entries": entries, "more": len(found) > limit}


@post("/caution", status_code=200, guards=[allow(Role.OPERATOR)])
async def get_caution(request: AnyRequest) -> Json:
    """What to ask before this is sent to the operator lane. It runs nothing."""
    asked = (await parse(OperatorRequest, request)).root
    only_queued = asked.kind != "soap" and console_command(asked) is not None
    return {"question": question_about(asked), "only_queued": only_queued}


def _picture(service: Service) -> Picture:
    return picture_of(service.engine.view)


router = Router(
    "/api/dashboard",
    route_handlers=[
        *(get_realm, get_history, get_troubles, get_zones, get_atlas, get_map, get_groups),
        *(get_shape, get_week, get_roster, get_character, get_journal, get_caution),
    ],
    guards=[allow(Role.VIEWER, Role.OPERATOR)],
    cache_control=CacheControlHeader(no_store=True),
    include_in_schema=False,
)
