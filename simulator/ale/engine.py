"""The Lua state: loading scripts, raising hooks, timers, HTTP callbacks and reloads."""

import codecs
import heapq
import importlib
import itertools
import operator
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from simulator.ale.binding import API, BadArgument, Uint64, class_name, methods_of
from simulator.errors import LuaError, ServerDown
from simulator.transport import HttpRequest

if TYPE_CHECKING:
    from simulator.world import World

# A Lua string is bytes, and need not be UTF-8. lupa takes a codec's name but no error handler.
_CODEC = codecs.CodecInfo(
    lambda text, errors="": codecs.utf_8_encode(text, "surrogateescape"),
    lambda data, errors="": codecs.utf_8_decode(data, "surrogateescape", True),
    name="lua_bytes",
)
codecs.register(lambda name: _CODEC if name == _CODEC.name else None)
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


def _arithmetic(name: str, left: Uint64 | float, right: Uint64 | float) -> object:
    a, b = (side.value if isinstance(side, Uint64) else int(side) for side in (left, right))
    result = getattr(operator, "floordiv" if name == "div" else name)(a, b)
    kind = next(type(side) for side in (left, right) if isinstance(side, Uint64))
    return (
        result if isinstance(result, bool) else kind(result % 2**64 if kind is Uint64 else result)
    )


class Engine:
    def __init__(self, world: "World") -> None:
        self._world = world
        self._lupa = importlib.import_module(f"lupa.{world.setup.lua}")
        self._lua: Any = None
        self._runtime: Any = None
        self._call: Any = None
        self.reload_wanted = False
        self.handlers: dict[tuple[str, int], list[Handler]] = {}
        self.timers: dict[int, Timer] = {}
        self._timer_queue: list[tuple[int, int, int]] = []
        self._timer_ids = itertools.count(1)
        # A fault in the simulator itself, which a script's pcall must not hide.
        self._bug: BaseException | None = None

    def load(self) -> None:
        """Open a new state, and run the scripts."""
        setup = self._world.setup
        self.handlers, self.timers, self._timer_queue = {}, {}, []
        self._lua = lua = self._lupa.LuaRuntime(
            encoding=_CODEC.name, source_encoding="utf-8", unpack_returned_tuples=True
        )
        source = files("simulator.ale").joinpath("runtime.lua").read_text(encoding="utf-8")
        self._runtime = lua.compile(source, name="=[C]")(lua.table_from(self._host()))
        self._call = self._runtime.call
        for name, entry in API.items():
            if setup.playerbots_bindings or entry["methods"] or not entry["since_2026_08"]:
                self._define(name)
        self._runtime.finish()
        for script in sorted(setup.scripts):
            text = script.read_bytes().removeprefix(codecs.BOM_UTF8)
            self.call(self._runtime.chunk(text, f"@{script.name}"))

    def _define(self, name: str) -> None:
        table = self._lua.table_from
        methods = methods_of(name, playerbots=self._world.setup.playerbots_bindings)
        described = {
            key: table([bound.function, table([*map(table, bound.parameters)]), bound.returns])
            if bound
            else False
            for key, bound in methods.items()
        }
        self._runtime.define(name, table(described), name.endswith("long long"))

    def _host(self) -> dict[str, object]:
        """What `runtime.lua` needs of Python."""
        world = self._world
        return {
            "world": world,
            "abort": world.abort,
            "note": world.note,
            "seconds": world.seconds,
            "uptime": lambda: (world.ms() - world.started_ms) / 1000,
            "resolve": lambda path: str(world.setup.workdir / path),
            "path": ";".join(str(script.parent / "?.lua") for script in world.setup.scripts),
            "classify": self._classify,
            "explain": self._explain,
            "new_object": object,
            "is_python": lambda value: isinstance(value, BaseException),
            "address": lambda value: hex(id(value)),
            "uint64": Uint64,
            "digits": lambda number: str(number.value),
            "arithmetic": _arithmetic,
        }

    def _classify(self, value: Any) -> object:
        """The class of a value on its way to Lua. A table comes with its items' one class."""
        if isinstance(value, list | dict):
            first = class_name(type(value[0])) if isinstance(value, list) and value else None
            return "table", self._lua.table_from(value), first if first == "Player" else None
        if isinstance(value, Uint64):
            return class_name(type(value)), True
        return "function" if callable(value) else class_name(type(value))

    def _explain(self, name: str, error: BaseException) -> tuple[str, bool]:
        """The Lua error for a method's exception, and whether the server is down."""
        if isinstance(error, BadArgument):
            return f"bad argument #{error.args[0]} to '{name}' ({error.args[1]})", False
        if isinstance(error, ServerDown):
            self._world.fatal = self._world.fatal or str(error)
        elif not isinstance(error, LuaError):
            self._bug = error
        return str(error), isinstance(error, ServerDown)

    def _try(self, function: Any, *arguments: object) -> tuple[bool, Any]:
        ok, result = self._call(function, *arguments)
        if self._world.fatal:
            raise ServerDown(self._world.fatal)
        if bug := self._bug:
            self._bug = None
            raise bug
        if isinstance(result, BaseException):
            raise result
        return ok, result

    def call(self, function: Any, *arguments: object) -> Any:
        """The function's first result. An error is logged, and counts as no result."""
        ok, result = self._try(function, *arguments)
        if ok:
            return result
        errors = self._world.setup.lua_errors
        if len(errors) < _KEPT_ERRORS:
            errors.append(result)
        return None

    def evaluate(self, source: str) -> Any:
        ok, result = self._try(self._runtime.chunk(source, "@x.lua"))
        if not ok:
            raise LuaError(result)
        values = tuple(self._to_python(result[index + 1]) for index in range(result["n"]))
        return values if len(values) > 1 else values[0] if values else None

    def _to_python(self, value: Any) -> Any:
        if self.lua_type(value) != "table":
            return value
        items = {key: self._to_python(item) for key, item in value.items()}
        indexes = range(1, len(items) + 1)
        return [items[index] for index in indexes] if items.keys() == set(indexes) else items

    def lua_type(self, value: object) -> str | None:
        return self._lupa.lua_type(value)  # type: ignore[no-any-return]

    def free(self, *objects: object) -> None:
        """These no longer exist. A script that still uses one takes the server down."""
        for gone in filter(None, objects):
            self._runtime.forget(gone, True)

    def invalidate(self, gone: object) -> None:
        """A script that still uses it gets an error."""
        self._runtime.forget(gone)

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
        self._world.setup.transport.send(request, (self._lua, callback))

    def update(self, ms: int) -> None:
        if self.reload_wanted:
            self.fire("server", 16)
            self.load()
            self.reload_wanted = False
            self.fire("server", 33)
        self._run_timers(ms)
        for reply, (state, callback) in self._world.setup.transport.finished(ms):
            if reply is None:
                self._world.note("[ALE]: HTTP request error")
            elif state is not self._lua:
                self._world.abort("an HTTP reply arrived for a Lua state that was reloaded")
            else:
                body = reply.body.encode() if isinstance(reply.body, str) else reply.body
                self.call(callback, reply.status, body.partition(b"\0")[0], dict(reply.headers))
        self.fire("server", 13, self._world.diff_ms)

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
