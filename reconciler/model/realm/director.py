"""The realm file's `director`."""

from typing import Annotated

from pydantic import Field

from reconciler.model.realm.values import Section


class Director(Section):
    """Draws bots toward the zones where humans are."""

    enabled: bool = False
    bots_near_player: Annotated[int, Field(ge=0, le=200)] = 8
    #: What is going on in the realm. Residents know it, whether or not the director is enabled.
    context: Annotated[str, Field(max_length=500)] | None = None
