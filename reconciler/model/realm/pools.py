"""The realm file's `pools`: how many generated bots are online, of what kind, and when."""

from enum import StrEnum
from typing import Annotated, Any

from pydantic import Field, model_validator

from reconciler.model.catalog import Faction, Role
from reconciler.model.realm.values import (
    Band,
    ClassId,
    MinuteOfDay,
    RaceId,
    RecipeName,
    Section,
    SetOf,
    Target,
    Weights,
    one_of,
)
from reconciler.model.realm.words import Words, enum_words, same_keys

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY = Words(
    "day",
    {day[:3]: day[:3] for day in _DAYS},
    {day: day[:3] for day in _DAYS},
)
#: In the order of `datetime.weekday()`.
WEEK = _DAY.names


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


class Window(Section):
    """Another target for some hours each week. One that ends before it starts passes midnight."""

    #: The days that it starts on, as in `WEEK`.
    days: Annotated[SetOf[Annotated[str, one_of(_DAY)]], Field(min_length=1)] = tuple(sorted(WEEK))
    #: Minutes after midnight.
    from_: MinuteOfDay = Field(alias="from")
    to: MinuteOfDay
    target: Target

    def covers(self, weekday: int, minute: int) -> bool:
        """Whether it is open on that day (Monday is 0), that many minutes after midnight."""
        if self.from_ < self.to:
            return WEEK[weekday] in self.days and self.from_ <= minute < self.to
        if minute >= self.from_:
            return WEEK[weekday] in self.days
        return minute < self.to and WEEK[weekday - 1] in self.days


class WhenEmpty(Section):
    """The target once no human has been online for a while."""

    target: Target
    after_minutes: Annotated[float, Field(ge=0, le=10_080)] = 15.0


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
