"""The realm file's `loader`."""

from enum import StrEnum
from functools import cache
from typing import Annotated, Any, Final, Literal

from pydantic import Field, TypeAdapter

from reconciler.model.catalog import MAX_LEVEL
from reconciler.model.realm.values import (
    DAY_S,
    Level,
    Parsed,
    Section,
    one_of,
)
from reconciler.model.realm.words import Refusal, enum_words, quoted

AUTO: Final = "auto"
_AUTO_STEP_MS = 20
_AUTO_PENDING = 120


class Surplus(StrEnum):
    KEEP = "keep"
    DRAIN = "drain"


@cache
def _milliseconds() -> TypeAdapter[int]:
    return TypeAdapter(Annotated[int, Field(ge=10, le=3_600_000)])


def _interval(value: object) -> int | str:
    if not (isinstance(value, str) and value.strip().isalpha()):
        return _milliseconds().validate_python(value)
    if value.strip().lower() != AUTO:
        raise Refusal(f"expected milliseconds or {AUTO}, found {quoted(value)}")
    return AUTO


def _interval_schema() -> dict[str, Any]:
    return {"anyOf": [_milliseconds().json_schema(), {"enum": [AUTO, AUTO.title(), AUTO.upper()]}]}


class Loader(Section):
    """The pace of creations, logins and logouts, and the levels of pool bots."""

    enabled: bool = True
    interval_ms: Annotated[int | Literal["auto"], Parsed(_interval, _interval_schema)] = 2000
    initial_delay_s: Annotated[float, Field(ge=0, le=DAY_S)] = 10.0
    min_level: Level = 1
    max_level: Level = MAX_LEVEL
    surplus: Annotated[Surplus, one_of(enum_words("surplus", Surplus))] = Surplus.KEEP
    max_pending: Annotated[int, Field(ge=1, le=5000)] = 50
    max_world_diff_ms: Annotated[int, Field(ge=1, le=60_000)] = 150
    idle_alone: bool = False

    @property
    def step_ms(self) -> int:
        """What a plan reckons that a paced step takes."""
        return _AUTO_STEP_MS if self.interval_ms == AUTO else self.interval_ms

    @property
    def most_pending(self) -> int:
        """A step's round trip takes some eight ticks, so 50 would hold `auto` back."""
        by_itself = self.interval_ms == AUTO and "max_pending" not in self.model_fields_set
        return _AUTO_PENDING if by_itself else self.max_pending
