"""Steering the service: the operator's four verbs, and the git host's webhook."""

import asyncio
import hmac
from typing import Annotated

from litestar import Router, post
from pydantic import BaseModel, ConfigDict, StringConstraints

from bridge.access import Role, actor, allow, turn_away
from bridge.errors import AnyRequest, Refusal
from bridge.limits import MAX_BATCH_BYTES, parse
from bridge.service import Served
from reconciler.model.journal import Json

_OPERATOR = [allow(Role.OPERATOR)]
_SIGNATURES = {"X-Hub-Signature-256": "sha256=", "X-Gitea-Signature": ""}


class Approval(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: Annotated[str, StringConstraints(pattern="^[0-9a-fA-F]{12}$", to_lower=True)]


@post(
    "/approve",
    status_code=200,
    guards=_OPERATOR,
    summary="Let a held change go ahead",
    opt={"body": Approval},
)
async def approve(request: AnyRequest, service: Served) -> Json:
    change_id, engine = (await parse(Approval, request)).id, service.engine
    status = engine.view.status
    await asyncio.to_thread(engine.store.approve, change_id, actor(request), engine.now())
    return {"approved": change_id, "waiting_for": status["held"] or status["stall"]}


@post("/suspend", status_code=200, guards=_OPERATOR, summary="Stop acting", sync_to_thread=True)
def suspend(request: AnyRequest, service: Served) -> Json:
    service.engine.store.suspend(actor(request), service.engine.now())
    return {"suspended": True}


@post("/resume", status_code=200, guards=_OPERATOR, summary="Act again", sync_to_thread=True)
def resume(request: AnyRequest, service: Served) -> Json:
    service.engine.store.resume(actor(request), service.engine.now())
    return {"suspended": False}


@post("/reload", status_code=200, guards=_OPERATOR, summary="Read the source now")
async def reload(service: Served) -> Json:
    service.engine.reload_asked.set()
    return {"reload": True}


@post(
    "/webhook",
    status_code=200,
    request_max_body_size=MAX_BATCH_BYTES,
    summary="Read the source now, for a git host that signs the body",
)
async def webhook(request: AnyRequest, service: Served) -> Json:
    secret = service.tokens.webhook_secret
    if not secret:
        raise Refusal(404, "the webhook is off", "set REALMCTL_WEBHOOK_SECRET")
    signature = hmac.new(secret.encode(), await request.body(), "sha256").hexdigest()
    if not any(
        hmac.compare_digest(request.headers.get(header, "").encode(), (lead + signature).encode())
        for header, lead in _SIGNATURES.items()
    ):
        hint = "give the git host REALMCTL_WEBHOOK_SECRET as the webhook's secret"
        raise turn_away(request, "the signature is missing or wrong", hint)
    service.rates.spend("webhook")
    service.engine.reload_asked.set()
    return {"reload": True}


router = Router("/api", route_handlers=[approve, suspend, resume, reload, webhook])
