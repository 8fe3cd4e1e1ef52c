"""How large, how deep and how frequent a request may be."""

from collections.abc import Callable
from typing import Any, TypeVar

from litestar import Request
from litestar.exceptions.http_exceptions import RequestEntityTooLarge
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from bridge.errors import SEE_REFERENCE, AnyRequest, Refusal

Model = TypeVar("Model", bound=BaseModel)

MAX_BODY_BYTES = 64 << 10
#: For the Lua bridge's batches, and for what a git host says of a push.
MAX_BATCH_BYTES = 1 << 20
MAX_NESTING = 16
REQUESTS_PER_S = 50
BURST = 500


class Rates:
    """A bucket for each kind of caller, so that none can use up another's."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._buckets: dict[str, tuple[float, float]] = {}

    def spend(self, caller: str) -> None:
        now = self._now()
        left, at = self._buckets.get(caller, (BURST, now))
        left = min(BURST, left + abs(now - at) * REQUESTS_PER_S)
        if left < 1:
            hint = f"send at most {REQUESTS_PER_S} a second"
            raise Refusal(429, f"too many {caller} requests", hint, {"Retry-After": "1"})
        self._buckets[caller] = (left - 1, now)


class BoundedRequest(Request[Any, Any, Any]):
    """Holds the limits for every route, those that take Litestar's `data` included."""

    async def body(self) -> bytes:
        try:
            return await super().body()
        except RequestEntityTooLarge:
            most = self.route_handler.resolve_request_max_body_size()
            raise Refusal(413, f"the body is over {most} bytes", "send less") from None

    async def json(self) -> Any:
        try:
            value = from_json(await self.body(), allow_inf_nan=False)
        except ValueError as error:
            hint = f"send UTF-8 JSON, nested at most {MAX_NESTING} deep"
            raise Refusal(400, f"the body is not usable JSON: {error}", hint) from None
        if _nests_deeper(value, MAX_NESTING):
            raise Refusal(400, f"the body is nested more than {MAX_NESTING} deep", "flatten it")
        return value


async def parse(model: type[Model], request: AnyRequest) -> Model:
    """The body as `model`. Name it in the route's `opt={"body": model}` too, for OpenAPI."""
    try:
        return model.model_validate(await request.json())
    except ValidationError as error:
        raise invalid(error) from None


def invalid(error: ValidationError) -> Refusal:
    first = error.errors()[0]
    where = ".".join(map(str, first["loc"])) or "the body"
    return Refusal(400, f"{where}: {first['msg']}", SEE_REFERENCE)


def _nests_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    members = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_nests_deeper(each, levels - 1) for each in members)
