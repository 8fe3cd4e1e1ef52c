"""The realm file's `pools`: how many generated bots are online, of what kind, and when."""

from enum import StrEnum
from typing import Annotated, Any

from pydantic import Field, model_validator

from reconciler.model.catalog import MAX_LEVEL, Faction, Role
from reconciler.model.realm.values import (
    Band,
    ClassId,
    RaceId,
    RecipeName,
    Section,
    Target,
    Weights,
    one_of,
)
from reconciler.model.realm.windows import WEEK, When
from reconciler.model.realm.words import enum_words, same_keys

__all__ = ["WEEK", "FactionPools", "FollowHumans", "Pool", "PoolId", "Pools", "WhenEmpty", "Window"]


class PoolId(StrEnum):
    ALLIANCE_PERSISTENT = "alliance/persistent"
    ALLIANCE_TEMPORARY = "alliance/temporary"
    HORDE_PERSISTENT = "horde/persistent"
    HORDE_TEMPORARY = "horde/temporary"

    @property
    def faction(self) -> Faction:
        return Faction.HORDE if self.startswith("horde") else Faction.ALLIANCE

    @property
    def temporary(self) -> bool:
        return self.endswith("temporary")


class Window(When):
    """Another target for a while. Hours that end before they start pass midnight."""

    target: Target


class WhenEmpty(Section):
    """The target once no human has been online for a while."""

    target: Target
    after_minutes: Annotated[float, Field(ge=0, le=10_080)] = 15.0


class FollowHumans(Section):
    """Keeps a share of the pool near the levels of the realm's players."""

    share: Annotated[float, Field(ge=0, le=1)] = 0.5
    within: Annotated[int, Field(ge=0, le=MAX_LEVEL)] = 3
    #: It makes no bot for a pool that has so many. None: what the way to the top level takes.
    max_saved: Target | None = None


class Pool(Section):
    """Generated bots. Weights that are left out leave the choice to the seed."""

    target: Target = 0
    levels: Weights[Band] = Field(default_factory=dict)
    roles: Weights[Annotated[Role, one_of(enum_words("role", Role, dps=Role.DAMAGE))]] = Field(
        default_factory=dict
    )
    classes: Weights[ClassId] = Field(default_factory=dict)
    races: Weights[RaceId] = Field(default_factory=dict)
    recipes: Weights[RecipeName] = Field(default_factory=dict)
    #: Where windows overlap, the first wins.
    schedule: tuple[Window, ...] = ()
    when_empty: WhenEmpty | None = None
    fixed_level: bool = True
    follow_humans: FollowHumans | None = None
    #: None: the bots that realmctl made, and not those that it adopted.
    maintenance: bool | None = None

    @property
    def peak(self) -> int:
        """Its highest target at any time."""
        return max([self.target, *(window.target for window in self.schedule)])

    @model_validator(mode="before")
    @classmethod
    def _long_form(cls, data: Any) -> Any:
        return {"target": data} if isinstance(data, str | int) else data


class _Named(Section):
    """Its keys are names, so their letter case doesn't matter."""

    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        lowered = {key.lower(): value for key, value in data.items()}
        if len(lowered) < len(data):
            raise same_keys((key.lower(), key) for key in data)
        return lowered


class FactionPools(_Named):
    """Persistent bots are kept for good; rotation may erase and replace temporary ones."""

    persistent: Pool = Pool()
    temporary: Pool = Pool()


class Pools(_Named):
    """Four pools, which never stand in for one another."""

    alliance: FactionPools = FactionPools()
    horde: FactionPools = FactionPools()
