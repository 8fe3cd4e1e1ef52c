"""Loading scripts, raising hooks, timers, HTTP callbacks and reloads."""

import codecs
import heapq
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from simulator.errors import LuaError
from simulator.run import Run
from simulator.scripting.state import State
from simulator.transport import HttpRequest

_KEPT_ERRORS = 1000


@dataclass(eq=False, slots=True)
class Handler:
    function: Any
    shots: int


@dataclass(eq=False, slots=True)
class Timer:
    function: Any
    delays: tuple[int, int]
    repeats: int


class Engine:
    state: State

    def __init__(self, world: Run) -> None:
        self._world = world
        self.reload_wanted = False
        self.handlers: dict[tuple[str, int], list[Handler]] = {}
        self.timers: dict[int, Timer] = {}
        self._timer_queue: list[tuple[int, int, int]] = []
        self._timer_ids = itertools.count(1)
        # mod-realmctl's latest request, and what came of it.
        self._awaited: HttpRequest | None = None
        self.outcome: tuple[object, ...] = ()

    def load(self) -> None:
        """Open a new state, and run the scripts."""
        self.handlers, self.timers, self._timer_queue = {}, {}, []
        self.state = State(self._world)
        if not self.reload_wanted:
            self.state.add_module()
        # As if they were in one folder: where a checkout lies must not decide the order.
        for script in sorted(self._world.setup.scripts, key=lambda path: path.name):
            try:
                self.state.run(script.read_bytes().removeprefix(codecs.BOM_UTF8), script.name)
            except LuaError as error:
                self._report(error)

    def call(self, function: Any, *arguments: object) -> Any:
        """The function's first result. An error is logged, and counts as no result."""
        try:
            return self.state.call(function, *arguments)
        except LuaError as error:
            self._report(error)
            return None

    def _report(self, error: LuaError) -> None:
        errors = self._world.setup.lua_errors
        if len(errors) < _KEPT_ERRORS:
            errors.append(str(error))

    def register(self, family: str, event: int, function: Any, shots: int) -> Callable[[], None]:
        handlers, handler = self.handlers.setdefault((family, event), []), Handler(function, shots)
        handlers.append(handler)
        return lambda: handlers.remove(handler) if handler in handlers else None

    def _functions(self, handlers: list[Handler]) -> list[Any]:
        """The functions to call, the last registered first."""
        functions = [handler.function for handler in reversed(handlers)]
        for handler in [handler for handler in handlers if handler.shots]:
            handler.shots -= 1
            if not handler.shots:
                if handler is not handlers[0]:
                    self._world.abort("a handler ran out of shots after another of its event")
                handlers.remove(handler)
        return functions

    def fire(self, family: str, event: int, *arguments: object) -> list[Any]:
        """Raise a hook, and give the true and false values that its handlers return."""
        if not (handlers := self.handlers.get((family, event))):
            return []
        results = [self.call(function, event, *arguments) for function in self._functions(handlers)]
        return [result for result in results if isinstance(result, bool)]

    def player_event(self, event: int, *arguments: object) -> None:
        self.fire("player", event, *arguments)

    def allows(self, event: int, *arguments: object) -> bool:
        """A hook that, once it has a handler, forbids unless some handler returns true."""
        handled = self.handlers.get(("player", event))
        return not handled or True in self.fire("player", event, *arguments)

    def amount(
        self, family: str, event: int, before: tuple[object, ...], amount: int, *after: object
    ) -> int:
        """Raise a hook whose handlers may each replace the amount."""
        for function in self._functions(self.handlers.get((family, event), [])):
            result = self.call(function, event, *before, amount, *after)
            if type(result) in (int, float):
                if not 0 <= result < 2**32:
                    # ALE checks the range outside any protected call, so Lua panics.
                    self._world.abort(f"a handler of {family} event {event} returned {result}")
                amount = int(result)
        return amount

    def add_timer(self, timer: Timer) -> int:
        number = next(self._timer_ids)
        self.timers[number] = timer
        self._schedule(number, timer)
        return number

    def _schedule(self, number: int, timer: Timer) -> None:
        world, (shortest, longest) = self._world, timer.delays
        delay = shortest if shortest == longest else world.random.randint(shortest, longest)
        heapq.heappush(self._timer_queue, (world.updated_ms + delay, number, delay))

    def send(self, request: HttpRequest, callback: Any) -> None:
        if self._world.faults.http_crashes:
            self._world.after(0, self._world.abort, "the destructor of ALE's HTTP client faulted")
        else:
            self._world.setup.transport.send(request, (self.state, callback))

    def start_request(self, request: HttpRequest) -> None:
        self._awaited, self.outcome = request, ()
        self._world.setup.transport.send(request, (None, request))

    def update(self, ms: int) -> None:
        if self.reload_wanted:
            self.fire("server", 16)
            self.load()
            self.reload_wanted = False
            self.fire("server", 33)
        self._run_timers(ms)
        for reply, (state, callback) in self._world.setup.transport.finished(ms):
            if state is None:
                if callback is self._awaited:
                    self.outcome = (reply.status, reply.body) if reply else (0, "no connection")
            elif reply is None:
                self._world.note("[ALE]: HTTP request error")
            elif state is not self.state:
                self._world.abort("an HTTP reply arrived for a Lua state that was reloaded")
            else:
                body = reply.body.encode() if isinstance(reply.body, str) else reply.body
                self.call(callback, reply.status, body.partition(b"\0")[0], dict(reply.headers))
        self.fire("server", 13, self._world.diff_ms)
        # The module's own update comes after ALE's, and is its first chance after a reload.
        self.state.add_module()

    def _run_timers(self, ms: int) -> None:
        queue, undelayed = self._timer_queue, 0
        while queue and queue[0][0] <= ms:
            _, number, delay = heapq.heappop(queue)
            if timer := self.timers.get(number):
                undelayed += delay == 0
                if undelayed > 100_000:
                    self._world.abort("the world thread hangs: a timer with no delay never ends")
                repeats = timer.repeats
                timer.repeats = max(0, repeats - 1)
                if repeats == 1:
                    del self.timers[number]
                else:
                    self._schedule(number, timer)
                self.call(timer.function, number, delay, repeats)
