"""Summoning a team, and dismissing it. `teams` in the status says how far either has come."""

import asyncio
from collections.abc import Callable
from typing import Annotated

from litestar import Router, post
from pydantic import BaseModel, ConfigDict, StringConstraints

from bridge.access import Role, actor, allow
from bridge.errors import AnyRequest, Refusal
from bridge.limits import parse
from bridge.service import Served
from reconciler.engine.operator import teams
from reconciler.engine.state.observe import ActualState, look
from reconciler.model.journal import Json

_OPERATOR = [allow(Role.OPERATOR)]


class TeamDismissal(BaseModel):
    model_config = ConfigDict(extra="forbid")

    team: Annotated[str, StringConstraints(min_length=1, max_length=32)]


class TeamSummons(TeamDismissal):
    to: Annotated[str, StringConstraints(min_length=1, max_length=24)]


@post(
    "/summon",
    status_code=200,
    guards=_OPERATOR,
    summary="Have a team brought to a human's group",
    opt={"body": TeamSummons},
)
async def summon_team(request: AnyRequest, service: Served) -> Json:
    body, engine, who = await parse(TeamSummons, request), service.engine, actor(request)
    return await _asked(
        service, lambda seen: teams.summon(engine.store, seen, body.team, body.to, who, seen.now)
    )


@post(
    "/dismiss",
    status_code=200,
    guards=_OPERATOR,
    summary="Have a summoned team sent home",
    opt={"body": TeamDismissal},
)
async def dismiss_team(request: AnyRequest, service: Served) -> Json:
    body, engine, who = await parse(TeamDismissal, request), service.engine, actor(request)
    return await _asked(
        service, lambda seen: teams.dismiss(engine.store, seen, body.team, who, seen.now)
    )


async def _asked(service: Served, ask: Callable[[ActualState], Json]) -> Json:
    engine = service.engine
    try:
        return await asyncio.to_thread(lambda: ask(look(engine.game, engine.store, engine.now())))
    except teams.UnknownTeam as error:
        raise Refusal(404, error.message, error.hint) from None


router = Router("/api/teams", route_handlers=[summon_team, dismiss_team])
