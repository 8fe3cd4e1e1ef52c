"""One Lua state, and how values cross between it and Python.

Game objects cross as indexes into `_objects`, never as themselves: when lupa is given a Python
object whose earlier wrapper awaits collection, it can hand Lua the wrapper of another object.
"""

import codecs
import importlib
import operator
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from simulator.errors import LuaError, ServerDown
from simulator.run import Run
from simulator.scripting.binding import (
    API,
    BadArgument,
    Bound,
    Int64,
    Uint64,
    class_name,
    methods_of,
    module_methods_of,
)

# A Lua string is bytes, and need not be UTF-8. lupa takes a codec's name but no error handler.
_CODEC = codecs.CodecInfo(
    lambda text, errors="": codecs.utf_8_encode(text, "surrogateescape"),
    lambda data, errors="": codecs.utf_8_decode(data, "surrogateescape", True),
    name="lua_bytes",
)
codecs.register(lambda name: _CODEC if name == _CODEC.name else None)
_RUNTIME = files("simulator.scripting").joinpath("runtime.lua").read_text(encoding="utf-8")
_PLAIN = frozenset({type(None), bool, int, float, bytes})


@cache
def _lua_name(kind: type) -> bytes:
    return class_name(kind).encode()


class State:
    def __init__(self, world: Run) -> None:
        self._world = world
        lupa = importlib.import_module(f"lupa.{world.setup.lua}")
        self.lua_type: Callable[[object], str | None] = lupa.lua_type
        # All that Lua has been given since the outermost call began.
        self._objects: list[Any] = [world]
        self._depth = 0
        self._methods: dict[str, dict[str, Bound | None]] = {}
        # A fault in the simulator itself, which a script's pcall must not hide.
        self._bug: BaseException | None = None
        lua = lupa.LuaRuntime(
            encoding=_CODEC.name, source_encoding="utf-8", unpack_returned_tuples=True
        )
        self._table = lua.table_from
        runtime = self._runtime = lua.compile(_RUNTIME, name="=[C]")(self._table(self._host()))
        self._call, self._handle, self._wide = runtime.call, runtime.handle, runtime.wide
        self._invalidate_all = runtime.invalidate_all
        for name, entry in API.items():
            if world.setup.playerbots_bindings or entry["methods"] or not entry["since_2026_08"]:
                self._define(name, methods_of(name, playerbots=world.setup.playerbots_bindings))
        runtime.finish()
        self._lacks_module = world.setup.module

    def add_module(self) -> None:
        if self._lacks_module:
            self._lacks_module = False
            bot_calls = not self._world.setup.playerbots_bindings
            for name in API:
                if methods := module_methods_of(name, bot_calls=bot_calls):
                    self._define(name, methods)

    def _host(self) -> dict[str, object]:
        """What `runtime.lua` needs of Python."""
        world, objects = self._world, self._objects
        return {
            "abort": world.abort,
            "note": world.note,
            "seconds": world.seconds,
            "uptime": lambda: (world.ms() - world.started_ms) / 1000,
            "resolve": lambda path: str(world.setup.workdir / path),
            "path": ";".join(str(script.parent / "?.lua") for script in world.setup.scripts),
            "new_object": object,
            "same": lambda left, right: objects[left] == objects[right],
            "address": lambda index: hex(id(objects[index or 0])),
            "arithmetic": self._arithmetic,
            "implement": self._implement,
        }

    def _define(self, name: str, methods: Mapping[str, Bound | None]) -> None:
        self._methods.setdefault(name, {}).update(methods)
        # As one string each, since a thousand crossings into Lua would be most of a state's cost.
        simulated = " ".join(key for key, bound in methods.items() if bound)
        others = " ".join(key for key, bound in methods.items() if not bound)
        self._runtime.define(name, simulated, others, name.endswith("long long"))

    def _implement(self, owner: str, name: str) -> tuple[object, object]:
        """A method's entry and its argument checks. Lua asks at the method's first call."""
        bound = self._methods[owner][name]
        assert bound
        return self._entry(name, bound), self._table([*map(self._table, bound.parameters)])

    def _entry(self, name: str, bound: Bound) -> Callable[..., tuple[object, ...]]:
        """What Lua calls with checked arguments. It gives an error or None, then the results."""
        objects, to_lua = self._objects, self._to_lua
        function, returns = bound.function, bound.returns
        readers: dict[str, Callable[[Any], object]] = {
            "object": objects.__getitem__,
            "Uint64": lambda digits: Uint64(int(digits)),
            "any": self._resolve,
        }
        special = [
            (place, readers[check["kind"]])
            for place, check in enumerate(bound.parameters)
            if check["kind"] in readers
        ]

        def entry(index: int, *given: Any) -> tuple[object, ...]:
            try:
                if special:
                    arguments = list(given)
                    for place, read in special:
                        arguments[place] = read(arguments[place])
                    given = tuple(arguments)
                result = function(objects[index], *given)
                if returns and type(result) in _PLAIN:
                    return None, result
                if type(result) is tuple:
                    return None, *map(to_lua, result)
                return (None, to_lua(result)) if returns else (None,)
            except BaseException as error:
                return self._explain(name, error), self._world.fatal

        return entry

    def _explain(self, name: str, error: BaseException) -> str:
        if isinstance(error, BadArgument):
            return f"bad argument #{error.args[0]} to '{name}' ({error.args[1]})"
        if isinstance(error, ServerDown):
            self._world.fatal = self._world.fatal or str(error)
        elif not isinstance(error, LuaError):
            self._bug = error
        return str(error)

    def _to_lua(self, value: Any) -> Any:
        kind: type = type(value)
        if kind in _PLAIN:
            return value
        if kind is str:
            # Several times faster than lupa's way through the codec.
            return value.encode("utf-8", "surrogateescape")
        if kind is list:
            return self._table([self._to_lua(item) for item in value])
        if kind is dict:
            return self._table({key: self._to_lua(item) for key, item in value.items()})
        if isinstance(value, Uint64):
            return self._wide(_lua_name(kind), b"%d" % value.value)
        if callable(value):
            return self._runtime.closure(value)
        self._objects.append(value)
        return self._handle(_lua_name(kind), len(self._objects) - 1)

    def _resolve(self, value: Any) -> Any:
        """The object behind userdata. Any other value is itself."""
        if self.lua_type(value) != "userdata":
            return value
        name, index, digits = self._runtime.identify(value)
        if digits:
            return (Int64 if name == "long long" else Uint64)(int(digits))
        return self._objects[index] if index else None

    def _arithmetic(self, name: str, *operands: Any) -> Any:
        sides = [self._resolve(operand) for operand in operands]
        a, b = (side.value if isinstance(side, Uint64) else int(side) for side in sides)
        result = getattr(operator, "floordiv" if name == "div" else name)(a, b)
        if isinstance(result, bool):
            return result
        kind = next(type(side) for side in sides if isinstance(side, Uint64))
        return self._to_lua(kind(result % 2**64 if kind is Uint64 else result))

    def _to_python(self, value: Any, levels: int = 20) -> Any:
        if self.lua_type(value) != "table" or not levels:
            return self._resolve(value)
        items = {key: self._to_python(item, levels - 1) for key, item in value.items()}
        indexes = range(1, len(items) + 1)
        return [items[index] for index in indexes] if items.keys() == set(indexes) else items

    def call(self, function: Any, *arguments: object, convert: bool = False) -> Any:
        """The function's first result, as a Python value with `convert`. Raises `LuaError`."""
        self._depth += 1
        try:
            ok, result = self._call(function, *map(self._to_lua, arguments))
            if convert:
                result = self._to_python(result)
        finally:
            self._depth -= 1
            if not self._depth and len(self._objects) > 1:
                del self._objects[1:]
                self._invalidate_all()
        if self._world.fatal:
            raise ServerDown(self._world.fatal)
        if bug := self._bug:
            self._bug = None
            raise bug
        if not ok:
            raise LuaError(result)
        return result

    def run(self, source: str | bytes, name: str) -> Any:
        """Run a chunk, and give what it returns: None, a value or a tuple."""
        results = self.call(self._runtime.chunk(source, f"@{name}"), convert=True)
        values = tuple(results.get(index + 1) for index in range(results["n"]))
        return values if len(values) > 1 else values[0] if values else None

    def invalidate(self, gone: object, *, freed: bool) -> None:
        """Using it is an error from now on or, if it was freed, takes the server down."""
        for index, held in enumerate(self._objects):
            if held is gone:
                self._runtime.invalidate(index, freed)
