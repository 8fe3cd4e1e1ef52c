"""How a Python function becomes an ALE method.

    @method
    def SetLevel(player: Player, level: U8) -> None: ...

The name is ALE's. The first parameter's type says whose method it is; `World` makes it a global
function. The other annotations are ALE's argument checks, and `-> None` returns no value at all.
`getters` is the short form for methods without arguments. A name that ALE lacks is never bound.
"""

import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin

from simulator.gamedata import data_file

U8 = Annotated[int, 0, 2**8 - 1]
U16 = Annotated[int, 0, 2**16 - 1]
U32 = Annotated[int, 0, 2**32 - 1]
I32 = Annotated[int, -(2**31), 2**31 - 1]


class Function:
    """Marks a parameter that must be a Lua function."""


@dataclass(frozen=True, slots=True)
class Uint64:
    """A GUID, or another unsigned 64-bit value. In Lua it is userdata."""

    value: int


class Int64(Uint64):
    pass


@dataclass(frozen=True, slots=True)
class Achievement:
    id: int


@dataclass(frozen=True, slots=True)
class Quest:
    id: int


@dataclass(eq=False, slots=True)
class ChatHandler:
    lines: list[str] = field(default_factory=list)


class BadArgument(Exception):
    """Raised with an argument's number and what is wrong with it."""


class Bound(NamedTuple):
    function: Callable[..., object]
    parameters: tuple[dict[str, Any], ...] = ()
    returns: bool = True


T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])

# Our types that are not called what ALE calls them.
_RENAMED = {
    "World": "Global",
    "Uint64": "unsigned long long",
    "Int64": "long long",
    "Achievement": "AchievementEntry",
    "BotAI": "PlayerbotAI",
    "Factory": "PlayerbotFactory",
    "Query": "ALEQuery",
}
API = {entry["name"]: entry for entry in json.loads(data_file("ale_api.json"))["classes"]}
_MODULE = json.loads(data_file("module_api.json"))
BOUND: dict[str, dict[str, Bound]] = {}


def class_name(kind: type) -> str:
    return _RENAMED.get(kind.__name__, kind.__name__)


def _parameter(parameter: inspect.Parameter) -> dict[str, Any]:
    """The check that `runtime.lua` makes of this argument."""
    kind, check = parameter.annotation, dict[str, Any]()
    if parameter.default is not parameter.empty:
        check = {"optional": True, "default": parameter.default}
    if get_origin(kind) is Annotated:
        _, lowest, highest = get_args(kind)
        return check | {"kind": "integer", "lowest": lowest, "highest": highest}
    if kind is Any or get_args(kind):
        return check | {"kind": "any"}
    if kind in (str, float, bool, Function, Uint64):
        return check | {"kind": kind.__name__}
    return check | {"kind": "object", "class": class_name(kind)}


def bind(name: str, function: Callable[..., object]) -> None:
    signature = inspect.signature(function)
    owner, *parameters = signature.parameters.values()
    checks = tuple(map(_parameter, parameters))
    bound = Bound(function, checks, signature.return_annotation is not None)
    BOUND.setdefault(class_name(owner.annotation), {})[name] = bound


def method(function: F) -> F:
    bind(function.__name__, function)
    return function


def named(*names: str) -> Callable[[F], F]:
    """Like `method`, under other names than the function's own."""

    def register(function: F) -> F:
        for name in names:
            bind(name, function)
        return function

    return register


def getters(owner: type[T], **functions: Callable[[T], object]) -> None:
    methods = BOUND.setdefault(class_name(owner), {})
    methods.update({name: Bound(function) for name, function in functions.items()})


def methods_of(name: str, *, playerbots: bool) -> dict[str, Bound | None]:
    """Every method that ALE gives the class, inherited ones too; None where it isn't simulated."""
    names: list[str] = []
    bound: dict[str, Bound] = {}
    while name:
        entry = API[name]
        names += entry["methods"] + (entry["since_2026_08"] if playerbots else [])
        bound = BOUND.get(name, {}) | bound
        name = entry["parent"]
    return {name: bound.get(name) for name in names}


def module_methods_of(name: str, *, bot_calls: bool) -> dict[str, Bound]:
    """What mod-realmctl adds to the class. It has the bot calls only for a mod-ale without them."""
    names = _MODULE["own"].get(name, []) + (_MODULE["bot_calls"].get(name, []) if bot_calls else [])
    return {method: BOUND[name][method] for method in names}
