"""The realm file's `parties` and `travel`."""

from typing import Annotated

from pydantic import Field

from reconciler.model.realm.values import Section


class Parties(Section):
    """Bots that play together."""

    #: Of the online pool bots.
    share: Annotated[float, Field(ge=0, le=1)] = 0.0
    instances: bool = False
    max_instances: Annotated[int, Field(ge=1, le=500)] = 5


class Travel(Section):
    """How bots come and go where a human could see them."""

    walk: bool = False
