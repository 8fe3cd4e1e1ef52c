"""Which handler takes which action. A module in this folder is in the table by being here."""

from collections.abc import Iterator
from dataclasses import fields
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from reconciler.engine.operations.base import Handler, RoutineHandler
from reconciler.model.actions import Action
from reconciler.model.journal import Operation


@cache
def handler_types() -> dict[type[Action], type[Handler[Any]]]:
    return {kind.handles: kind for kind in _declared()}


def _declared() -> Iterator[type[Handler[Any]]]:
    for found in iter_modules([str(Path(__file__).parent)]):
        for member in vars(import_module(f"{__package__}.{found.name}")).values():
            if isinstance(member, type) and "handles" in vars(member):
                yield member


def handler_type(action: type[Action]) -> type[Handler[Any]]:
    """A subclass, such as a rotation's create, is handled as its parent is."""
    types = handler_types()
    if parent := next((each for each in action.__mro__ if each in types), None):
        return types[parent]
    raise LookupError(f"no module in {__package__} handles {action.__name__}")


class Handlers:
    def __init__(self, parts: object) -> None:
        """Each handler gets those attributes of `parts` that its fields name."""
        self._by_type = {
            kind: kind(*(getattr(parts, field.name) for field in fields(kind)))
            for kind in handler_types().values()
        }
        self._by_message = {
            (handler.handles.needs, isinstance(handler, RoutineHandler)): handler
            for handler in self._by_type.values()
        }

    def of_action(self, action: Action) -> Handler[Any]:
        return self._by_type[handler_type(type(action))]

    def of_operation(self, op: Operation) -> Handler[Any]:
        """By what the store keeps of it, since another process may have started it."""
        return self._by_message[op.message["kind"], op.entry.routine]
