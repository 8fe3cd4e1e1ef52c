"""The realm file's `guilds`."""

from typing import Annotated

from pydantic import Field

from reconciler.model.realm.identities import GuildName
from reconciler.model.realm.values import Keyed, Name, Section, Target


class Guild(Section):
    """Founded by its leader. One without a leader, or that a player leads, is only joined."""

    #: An identity.
    leader: Name | None = None
    #: None: pool bots are neither brought in nor taken out.
    pool_members: Target | None = None


Guilds = Annotated[Keyed[GuildName, Guild], Field(max_length=200)]
