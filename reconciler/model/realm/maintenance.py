"""The realm file's `maintenance`."""

from typing import Annotated

from pydantic import Field

from reconciler.model.realm.values import (
    DAY_S,
    Section,
)


class Maintenance(Section):
    """Checks that keep bots at their level, trained and dressed."""

    enabled: bool = True
    interval_s: Annotated[int, Field(ge=1, le=7 * DAY_S)] = 300
