"""The dashboard's sign-in: a token is traded for a cookie that no script can read."""

import asyncio

from litestar import Response, Router, delete, get, post
from litestar.datastructures import Cookie
from pydantic import BaseModel

from bridge.access import COOKIE, SESSION_S, Role, allow, caller, turn_away
from bridge.errors import AnyRequest, Refusal
from bridge.limits import parse
from bridge.service import Served, Service
from bridge.sessions import ids_in
from reconciler.model.journal import Json

_PEOPLE = (Role.VIEWER, Role.OPERATOR)
_WHICH = "use ALE_OPERATOR_TOKEN or REALMCTL_VIEWER_TOKEN"


class SignIn(BaseModel):
    token: str


@post(status_code=200, summary="Sign a browser in", opt={"body": SignIn})
async def sign_in(request: AnyRequest, service: Served) -> Response[Json]:
    role = service.tokens.role_of((await parse(SignIn, request)).token.strip())
    if role is None:
        raise turn_away(request, "the token is wrong", _WHICH)
    if role not in _PEOPLE:
        raise Refusal(403, f"the {role} token can't sign in", _WHICH)
    service.rates.spend(role)
    return await _become(role, request, service)


@get(guards=[allow(*_PEOPLE)], summary="The caller's role")
async def signed_in(request: AnyRequest) -> Json:
    return {"role": caller(request)}


@delete(status_code=200, summary="Sign a browser out")
async def sign_out(request: AnyRequest, service: Served) -> Response[Json]:
    return await _become(None, request, service)


async def _become(role: Role | None, request: AnyRequest, service: Service) -> Response[Json]:
    """Other realms' sessions stay in the cookie."""
    sessions, held = service.sessions, ids_in(request.cookies.get(COOKIE, ""))
    ours = list(filter(sessions.role_of, held))
    for id_ in ours:
        sessions.close(id_)
    kept = [id_ for id_ in held if id_ not in ours] + ([sessions.open(role)] if role else [])
    if role or ours:
        await asyncio.to_thread(sessions.save, service.engine.store)
    cookie = _cookie(request, ".".join(kept), SESSION_S if kept else 0)
    return Response({"role": role}, cookies=[cookie])


def _cookie(request: AnyRequest, value: str, max_age: int) -> Cookie:
    # realmctl itself speaks plain HTTP, so only the browser or the proxy knows of TLS.
    said = (request.headers.get(name, "") for name in ("origin", "x-forwarded-proto"))
    secure = any(each.startswith("https") for each in said)
    return Cookie(
        COOKIE, value=value, max_age=max_age, httponly=True, samesite="strict", secure=secure
    )


router = Router("/api/session", route_handlers=[sign_in, signed_in, sign_out])
