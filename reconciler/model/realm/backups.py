"""The realm file's `backups`."""

from typing import Annotated

from pydantic import Field

from reconciler.model.realm.values import Section


class Backups(Section):
    """Made before a character that is kept for good is erased, retired or loses levels."""

    keep_days: Annotated[float, Field(ge=1, le=36_500)] = 30.0
