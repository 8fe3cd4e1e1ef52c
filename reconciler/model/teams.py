"""Teams as the plan and the store know them: their pools, and the summonses that they answer."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple, Self

from reconciler.model.realm import PoolId

_PREFIX = "team/"
#: A request that is not carried out in this time lapses, so that no raid turns up a day late.
SUMMONS_S = 900


class TeamId(str):
    """The `pool` of a team's generated members, such as `team/raiders`."""

    __slots__ = ()
    temporary = False

    @classmethod
    def of(cls, team: str) -> Self:
        return cls(_PREFIX + team)

    @property
    def team(self) -> str:
        return self.removeprefix(_PREFIX)


AnyPool = PoolId | TeamId
_POOLS: dict[str | None, AnyPool | None] = {None: None, **{pool: pool for pool in PoolId}}


@cache
def pool_named(name: str | None) -> AnyPool | None:
    return TeamId(name) if name and name.startswith(_PREFIX) else _POOLS.get(name)


class Summons(NamedTuple):
    """The last `team summon` or `team dismiss` of a team."""

    at: float
    #: The human.
    to: str
    guid: int
    dismissed: bool = False

    def stands(self, now: float) -> bool:
        # Either way, since the clock can be set back.
        return abs(now - self.at) < SUMMONS_S


class Answers(NamedTuple):
    """Who has had its turn at the summons of that time. One that is sent away is not fetched."""

    at: float = 0.0
    #: By key: why it could not be done, or nothing if it was.
    by_key: Mapping[str, str] = {}

    def to(self, summons: Summons) -> Mapping[str, str]:
        return self.by_key if self.at == summons.at else {}


class TeamCount(NamedTuple):
    """Of its identities and generated members together."""

    name: str
    members: int
    online: int
    #: Those in a group that a summons put them in.
    summoned: int
    #: Why it is online now, or when it is.
    because: str
    #: The time of the request that stands, and those that it has yet to reach or has failed for.
    asked_at: float | None = None
    #: Why, by name.
    awaited: Mapping[str, str] = {}
    left_out: Mapping[str, str] = {}


class GuildCount(NamedTuple):
    name: str
    members: int
    #: None until it is founded.
    leader: str | None
    #: One of our characters leads it, so its ranks are kept as declared.
    ours: bool
