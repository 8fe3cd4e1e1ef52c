"""A restore that is under way."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple


class Stage(StrEnum):
    #: The character that has the name now is logged out, backed up and erased.
    CLEAR = "clear"
    RESERVE = "reserve"
    LOAD = "load"
    REJOIN = "rejoin"
    #: The server made it under another name, so it is erased again.
    DISCARD = "discard"


class Restoration(NamedTuple):
    """All that another controller needs in order to go on with a restore."""

    id: str
    actor: str
    key: str
    name: str
    backup: str
    stage: str
    #: The bot's `declared` and its blueprint's level, such that the realm file changes neither.
    declared: str
    level: int
    #: The backup that has its latest guild, friends and memories. None: keep the store's memories.
    latest: str | None
    #: The id, Lua boot and worldserver run of a load that may have been queued.
    load: Sequence[Any] | None = None
    #: Loads that the server took and that made no character.
    lost_loads: int = 0
    problem: str | None = None
