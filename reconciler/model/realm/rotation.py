"""The realm file's `rotation`."""

from typing import Annotated

from pydantic import Field

from reconciler.model.realm.values import (
    Percent,
    Section,
)


class Rotation(Section):
    """How many offline temporary bots are replaced in each run of the worldserver."""

    percent: Percent = 15.0
    min_age_hours: Annotated[float, Field(ge=0, le=1_000_000)] = 24.0
