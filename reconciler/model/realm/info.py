"""The realm file's `realm`."""

from typing import Annotated

from pydantic import Field

from reconciler.model.catalog import MAX_LEVEL
from reconciler.model.realm.values import Label, Level, Section, TimeZone


class RealmInfo(Section):
    """The realm as a whole. The same files and seed give the same characters."""

    name: Label | None = None
    seed: Annotated[int, Field(ge=0, le=2**63 - 1)] = 0
    #: None: the machine's.
    timezone: TimeZone | None = None
    max_level: Level = MAX_LEVEL
