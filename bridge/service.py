"""What the routes work with. They get it as the `service` dependency."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from litestar.di import NamedDependency

from bridge.access import Sessions, Tokens
from bridge.errors import Refusal
from bridge.limits import Rates
from bridge.metrics import Metrics
from reconciler.engine.engine import Engine
from reconciler.engine.loop.session import Session
from reconciler.engine.operator.lane import OperatorLane
from reconciler.engine.residents.scheduler import Residents

T = TypeVar("T")

_ENGINE_WAIT_S = 15


class Service:
    def __init__(
        self,
        engine: Engine,
        tokens: Tokens,
        residents: Residents,
        lane: OperatorLane,
        viewer_whispers: bool = True,
    ) -> None:
        self.engine = engine
        self.tokens = tokens
        self.residents = residents
        self.lane = lane
        self.viewer_whispers = viewer_whispers
        self.sessions = Sessions(engine.now, tokens)
        self.rates = Rates(engine.now)
        self.metrics = Metrics(engine)
        #: The background task that has died, if one has.
        self.dead_task: str | None = None
        #: Since the Lua bridge was last let in.
        self.wrong_bridge_tokens = 0

    async def call(self, work: Callable[[Session], T]) -> T:
        """`engine.call` for a route: the event loop goes on serving while it waits."""
        return await answer_of(self.engine.call(work))


async def answer_of(call: Future[T]) -> T:
    try:
        async with asyncio.timeout(_ENGINE_WAIT_S):
            return await asyncio.wrap_future(call)
    except TimeoutError:
        message = f"the controller gave no answer in {_ENGINE_WAIT_S} s"
        raise Refusal(503, message, "check the journal before you send it again") from None


#: The annotation of a route's `service` parameter.
Served = NamedDependency[Service]
