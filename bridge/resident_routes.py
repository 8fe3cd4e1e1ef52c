"""The safe lane's routes. Nothing that `/api/actions` answers tells of any other route."""

import asyncio
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from litestar import Router, post
from litestar.params import FromPath, HeaderParameter
from pydantic import BaseModel, ConfigDict, Field

from bridge import limits
from bridge.access import Role, allow, caller
from bridge.errors import AnyRequest, Refusal
from bridge.service import Served
from reconciler.database import DatabaseError
from reconciler.engine.residents.lane import KeyReused, NotNow, TooSoon
from reconciler.engine.residents.scheduler import LONGEST_DECISION_S
from reconciler.engine.residents.situation import NotAResident
from reconciler.model.journal import Json
from reconciler.residents.choices import Choice, parse


class Action(Choice):
    resident: Annotated[str, Field(max_length=100)]


class Decision(BaseModel):
    model_config = ConfigDict(extra="forbid")

    dry_run: bool = False


@post(
    "/actions",
    status_code=202,
    guards=[allow(Role.RESIDENT, Role.OPERATOR)],
    summary="Have a resident speak, go somewhere or change activity",
    opt={"body": Action},
)
async def act(
    request: AnyRequest,
    service: Served,
    key: Annotated[str | None, HeaderParameter(name="Idempotency-Key")] = None,
) -> Json:
    action, role = parse(await request.body(), Action), str(caller(request))
    with _with_statuses():
        return await service.call(
            lambda session: service.residents.lane.request(
                session, action.resident, action, role, key
            )
        )


@post(
    "/residents/{name:str}/decide",
    status_code=200,
    guards=[allow(Role.OPERATOR)],
    summary="Have a resident make one decision",
    opt={"body": Decision},
)
async def decide(request: AnyRequest, service: Served, name: FromPath[str]) -> Json:
    asked = await limits.parse(Decision, request) if await request.body() else Decision()
    with _with_statuses():
        report = await service.call(
            lambda session: service.residents.decide(session, name, dry_run=asked.dry_run)
        )
        return await asyncio.wait_for(asyncio.wrap_future(report), LONGEST_DECISION_S)


@contextmanager
def _with_statuses() -> Iterator[None]:
    try:
        yield
    except NotAResident as error:
        raise Refusal(404, error.message, error.hint or "") from None
    except (NotNow, KeyReused) as error:
        raise Refusal(409, error.message, error.hint or "try again later") from None
    except TooSoon as error:
        headers = {"Retry-After": str(math.ceil(error.wait_s))}
        raise Refusal(429, error.message, error.hint or "", headers) from None
    except (DatabaseError, TimeoutError):
        # The cause names the database and its user.
        raise Refusal(503, "the realm takes no actions now", "try again later") from None


router = Router("/api", route_handlers=[act, decide])
