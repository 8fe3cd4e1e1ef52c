"""The dashboard's own reads. What walks the realm or asks the store runs off the event loop."""

from collections import Counter
from dataclasses import asdict
from typing import Annotated

from litestar import Router, get
from litestar.datastructures import CacheControlHeader, State
from litestar.params import FromQuery, QueryParameter

from bridge.access import Role, allow
from bridge.dashboard import character, roster
from bridge.dashboard.history import History, Span
from bridge.errors import Refusal
from bridge.service import Served, Service
from reconciler.engine.report import explain
from reconciler.engine.state.observe import ActualState
from reconciler.model.journal import Json
from reconciler.model.plan import Plan
from reconciler.model.world import BOT
from reconciler.plan.desired import DesiredState

Text = Annotated[str, QueryParameter(max_length=100)]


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
    }


@get("/history")
async def get_history(state: State, span: FromQuery[Span] = "15m") -> Json:
    history: History = state.history
    return history.over(span)


@get("/zones", sync_to_thread=True)
def get_zones(service: Served) -> Json:
    actual, desired, plan = _picture(service)
    zones = explain.zones(actual, desired, plan)
    listed = {zone["id"] for zone in zones}
    players = actual.observed.live.players.values()
    elsewhere = Counter(bool(each.flags & BOT) for each in players if each.zone not in listed)
    return {"zones": zones, "elsewhere": {"bots": elsewhere[True], "humans": elsewhere[False]}}


@get("/roster", sync_to_thread=True)
def get_roster(
    service: Served,
    q: Text = "",
    group: Text = "",
    presence: FromQuery[roster.Presence] = "any",
    order: FromQuery[roster.Order] = "name",
    page: Annotated[int, QueryParameter(ge=1)] = 1,
) -> Json:
    actual, _, _ = _picture(service)
    return roster.search(actual, q, group, presence, order, page)


@get("/character", sync_to_thread=True)
def get_character(service: Served, name: Text) -> Json:
    try:
        return character.describe(service.engine.store, *_picture(service), name)
    except explain.UnknownCharacter as error:
        raise Refusal(404, error.message, error.hint or "search the roster") from None


def _picture(service: Service) -> tuple[ActualState, DesiredState, Plan]:
    view = service.engine.view
    if not (view.actual and view.in_force and view.plan):
        raise Refusal(404, "no realm has been read yet", "see the conditions on the overview")
    return view.actual, view.in_force, view.plan


router = Router(
    "/api/dashboard",
    route_handlers=[get_realm, get_history, get_zones, get_roster, get_character],
    guards=[allow(Role.VIEWER, Role.OPERATOR)],
    cache_control=CacheControlHeader(no_store=True),
    include_in_schema=False,
)
