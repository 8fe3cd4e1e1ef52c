"""The realm file's `loader`."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from reconciler.model.catalog import MAX_LEVEL
from reconciler.model.realm.values import (
    DAY_S,
    Level,
    Section,
    one_of,
)
from reconciler.model.realm.words import enum_words


class Surplus(StrEnum):
    KEEP = "keep"
    DRAIN = "drain"


class Loader(Section):
    """The pace of creations, logins and logouts, and the levels of pool bots."""

    enabled: bool = True
    interval_ms: Annotated[int, Field(ge=10, le=3_600_000)] = 2000
    initial_delay_s: Annotated[float, Field(ge=0, le=DAY_S)] = 10.0
    min_level: Level = 1
    max_level: Level = MAX_LEVEL
    surplus: Annotated[Surplus, one_of(enum_words("surplus", Surplus))] = Surplus.KEEP
    max_pending: Annotated[int, Field(ge=1, le=5000)] = 50
    max_world_diff_ms: Annotated[int, Field(ge=1, le=60_000)] = 150

    @property
    def step_ms(self) -> int:
        """What a plan reckons that a paced step takes."""
        return self.interval_ms
