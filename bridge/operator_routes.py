"""The operator lane's route."""

import hmac
import json
from typing import Annotated

from litestar import Router, post
from litestar.params import HeaderParameter

from bridge.access import Role, actor, allow
from bridge.errors import AnyRequest, Refusal
from bridge.limits import parse
from bridge.service import Served, answer_of
from reconciler.engine.operator import lane
from reconciler.engine.operator.requests import OperatorRequest
from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Json

_STATUS = {lane.SwitchedOff: 403, lane.Conflict: 409, lane.Unconfirmed: 428, lane.Crowded: 429}

Key = Annotated[str | None, HeaderParameter(name="Idempotency-Key", min_length=1, max_length=255)]


@post(status_code=202, summary="Run a command or an ALE call", opt={"body": OperatorRequest})
async def operate(request: AnyRequest, service: Served, key: Key = None) -> Json:
    asked, once = (await parse(OperatorRequest, request)).root, None
    if key:
        # Keyed, because a plain hash in the store would let a password in the body be guessed.
        text = json.dumps(asked.model_dump(exclude={"confirm"}), sort_keys=True)
        digest = hmac.new(service.tokens.operator.encode(), text.encode(), "sha256")
        once = lane.Idempotency(key, digest.hexdigest())
    try:
        return await answer_of(service.lane.submit(asked, actor(request), once))
    except RealmctlError as error:
        if status := _STATUS.get(type(error)):
            raise Refusal(status, error.message, error.hint) from None
        raise


router = Router("/api/ale/operator", route_handlers=[operate], guards=[allow(Role.OPERATOR)])
