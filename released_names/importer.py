"""Applies the table as modules are imported, so that none is loaded for the table's sake.

Each package imports this first.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from types import CodeType, FunctionType, ModuleType
from typing import Any

from released_names.table import CHANGED, CLASSES, MOVED, WORDS


class Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in MOVED:
            return ModuleSpec(name, _MovedLoader(name, __file__))
        spec = PathFinder.find_spec(name, path) if name in CHANGED or name in CLASSES else None
        if spec and spec.origin:
            spec.loader = _ChangedLoader(name, spec.origin)
        return spec


class _MovedLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        homes = [import_module(home) for home in MOVED[self.name]]
        current = {name: home for home in reversed(homes) for name in vars(home)}
        names = {name: name for name in current if not name.startswith("_")}
        names |= {old: new for old, new in WORDS.items() if new in current and old not in current}
        for old, new in names.items():
            setattr(module, old, _taking_old_keywords(getattr(current[new], new)))

    def get_code(self, fullname: str) -> CodeType:
        """For `python -m`."""
        run = f"import runpy; runpy.run_module({MOVED[fullname][0]!r}, run_name='__main__')"
        return compile(run, fullname, "exec")


class _ChangedLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        for name, attributes in CLASSES.get(self.name, {}).items():
            _adapt_class(getattr(module, name), attributes)
        if self.name in CHANGED:
            own = vars(module)
            own |= {name: _taking_old_keywords(member) for name, member in _public(own).items()}
            own["__getattr__"] = partial(_find_elsewhere, module)


def _public(members: Mapping[str, Any]) -> dict[str, Any]:
    return {name: member for name, member in members.items() if not name.startswith("_")}


def _find_elsewhere(module: ModuleType, name: str) -> object:
    # The import system asks a package for each of its submodules, while those are half made.
    is_submodule = any(PathFinder.find_spec(name, [at]) for at in vars(module).get("__path__", ()))
    if not (name.startswith("_") or is_submodule):
        for home in (module, *map(import_module, CHANGED[module.__name__])):
            for known in (name, WORDS.get(name, name)):
                if known in vars(home):
                    return _taking_old_keywords(vars(home)[known])
    raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")


def _adapt_class(kind: type, attributes: Sequence[str]) -> None:
    own = vars(kind)
    made_by = {name: getattr(kind, name) for name in ("__init__", "__new__") if name in own}
    for name, member in (_public(own) | made_by).items():
        if (adapted := _taking_old_keywords(member)) is not member:
            setattr(kind, name, adapted)
    if "_replace" in own:
        fields = {old: WORDS[old] for old in attributes}
        setattr(kind, "_replace", _translating(own["_replace"], fields))  # noqa: B010
    for old in attributes:
        setattr(kind, old, property(attrgetter(WORDS[old]), partial(_set, WORDS[old])))


def _set(path: str, instance: object, value: object) -> None:
    *owners, name = path.split(".")
    setattr(reduce(getattr, owners, instance), name, value)


def _taking_old_keywords(member: Any) -> Any:
    if not isinstance(member, FunctionType):
        return member
    code = member.__code__
    taken = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    renamed = {old: new for old, new in WORDS.items() if new in taken and old not in taken}
    return _translating(member, renamed) if renamed else member


def _translating(function: Callable[..., Any], renamed: Mapping[str, str]) -> Callable[..., Any]:
    @wraps(function)
    def translating(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **{renamed.get(name, name): each for name, each in kwargs.items()})

    vars(translating)["old_keywords"] = renamed
    return translating


sys.meta_path.insert(0, Finder)
