"""The realm file's `queues`."""

from typing import Annotated

from pydantic import Field

from reconciler.model.realm.values import Section


class Queues(Section):
    """Which of the game's queues are filled with bots when a human waits in them."""

    dungeon_finder: bool = False
    battlegrounds: bool = False
    #: How many characters may be made for queues, beyond the pools' own.
    max_bots: Annotated[int, Field(ge=0, le=5000)] = 200
