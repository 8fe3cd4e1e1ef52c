"""The realm file: what the operator wants, with every name turned into its id.

This checks each value alone; `realm_check` adds the rules that span several.
"""

from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from reconciler.model.catalog import MAX_LEVEL, Zone
from reconciler.model.realm_identity import (
    Gear,
    Identity,
    Mounts,
    Personality,
    Recipe,
    Recruiter,
    Relationship,
    State,
)
from reconciler.model.realm_pools import WEEK, Pool, PoolId, Pools, WhenEmpty, Window
from reconciler.model.realm_values import (
    AleHook,
    Keyed,
    Label,
    Level,
    Name,
    Parsed,
    Percent,
    RecipeName,
    Section,
    SetOf,
    TimeZone,
    ZoneId,
    one_of,
)
from reconciler.model.realm_words import Refusal, enum_words, quoted
from reconciler.model.realm_zones import ZoneEdit, edited_catalog

__all__ = [
    "WEEK",
    "Budgets",
    "Director",
    "Gear",
    "Guards",
    "Identity",
    "Loader",
    "Maintenance",
    "Mounts",
    "Personality",
    "Pool",
    "PoolId",
    "Provider",
    "Realm",
    "RealmInfo",
    "Recipe",
    "Recruiter",
    "Relationship",
    "Residents",
    "Rotation",
    "State",
    "Surplus",
    "WhenEmpty",
    "Window",
    "ZoneEdit",
]

VERSION = 1
_DAY_S = 86_400
Count = Annotated[int, Field(ge=0, le=1_000_000_000)]


class Surplus(StrEnum):
    KEEP = "keep"
    DRAIN = "drain"


class Provider(StrEnum):
    DETERMINISTIC = "deterministic"
    OLLAMA = "ollama"


class RealmInfo(Section):
    """The realm as a whole. The same files and seed give the same characters."""

    name: Label | None = None
    seed: Annotated[int, Field(ge=0, le=2**63 - 1)] = 0
    #: None: the machine's.
    timezone: TimeZone | None = None
    max_level: Level = MAX_LEVEL


class Loader(Section):
    """The pace of creations, logins and logouts, and the levels of pool bots."""

    enabled: bool = True
    interval_ms: Annotated[int, Field(ge=10, le=3_600_000)] = 2000
    initial_delay_s: Annotated[float, Field(ge=0, le=_DAY_S)] = 10.0
    min_level: Level = 1
    max_level: Level = MAX_LEVEL
    surplus: Annotated[Surplus, one_of(enum_words("surplus", Surplus))] = Surplus.KEEP
    max_pending: Annotated[int, Field(ge=1, le=5000)] = 50
    max_world_diff_ms: Annotated[int, Field(ge=1, le=60_000)] = 150


class Rotation(Section):
    """How many offline temporary bots are replaced in each run of the worldserver."""

    percent: Percent = 15.0
    min_age_hours: Annotated[float, Field(ge=0, le=1_000_000)] = 24.0


class Maintenance(Section):
    """Checks that keep bots at their level, trained and dressed."""

    enabled: bool = True
    interval_s: Annotated[int, Field(ge=1, le=7 * _DAY_S)] = 300


class Guards(Section):
    """A file change beyond these waits for approval."""

    max_logout_percent: Percent = 30.0
    max_deletes: Count = 0


class Director(Section):
    """Draws bots toward the zones where humans are."""

    enabled: bool = False
    bots_near_player: Annotated[int, Field(ge=0, le=200)] = 8


class Budgets(Section):
    """What the model may be asked in an hour, by all residents and by each."""

    calls_per_hour: Count = 600
    tokens_per_hour: Count = 600_000
    resident_calls_per_hour: Count = 60
    resident_tokens_per_hour: Count = 60_000
    concurrency: Annotated[int, Field(ge=1, le=64)] = 1


class Residents(Section):
    """How identities think and talk."""

    provider: Annotated[Provider, one_of(enum_words("provider", Provider))] = Provider.DETERMINISTIC
    #: None: the provider's default.
    model: Label | None = None
    cadence_s: Annotated[float, Field(ge=1, le=_DAY_S)] = 300.0
    timeout_s: Annotated[float, Field(gt=0, le=600)] = 30.0
    budgets: Budgets = Budgets()


def _version(value: object) -> int:
    if str(value) != str(VERSION):
        raise Refusal(
            f"unknown version {quoted(value)}",
            f"this realmctl reads `version: {VERSION}`; a later one needs an upgrade",
        )
    return VERSION


class Realm(Section):
    """The bots of one AzerothCore realm, as realmctl keeps them."""

    version: Annotated[int, Parsed(_version, lambda: {"enum": [VERSION, str(VERSION)]})]
    realm: RealmInfo = RealmInfo()
    pools_by_faction: Pools = Field(Pools(), alias="pools")
    loader: Loader = Loader()
    rotation: Rotation = Rotation()
    maintenance: Maintenance = Maintenance()
    guards: Guards = Guards()
    protected: SetOf[Name] = ()
    recipes: Keyed[RecipeName, Recipe] = Field(default_factory=dict)
    #: As written; `identity` adds the recipe.
    identities: Keyed[Name, Identity] = Field(default_factory=dict)
    zones: Keyed[ZoneId, ZoneEdit] = Field(default_factory=dict)
    director: Director = Director()
    residents: Residents = Residents()
    hooks: SetOf[AleHook] = ()

    @property
    def pools(self) -> Mapping[PoolId, Pool]:
        alliance, horde = self.pools_by_faction.alliance, self.pools_by_faction.horde
        return {
            PoolId.ALLIANCE_PERSISTENT: alliance.persistent,
            PoolId.ALLIANCE_TEMPORARY: alliance.temporary,
            PoolId.HORDE_PERSISTENT: horde.persistent,
            PoolId.HORDE_TEMPORARY: horde.temporary,
        }

    def identity(self, name: str) -> Identity:
        """The identity with its recipe merged in."""
        written = self.identities[name]
        return written.over(self.recipes[written.recipe]) if written.recipe else written

    def catalog(self) -> Mapping[int, Zone]:
        return edited_catalog(self.zones)

    def to_json(self) -> str:
        """A realm file itself, and the same text for the same realm however it was typed."""
        return self.model_dump_json(exclude_defaults=True)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        return cls.model_validate_json(text)

    @field_validator("zones")
    @classmethod
    def _without_empty_edits(cls, edits: dict[int, ZoneEdit]) -> dict[int, ZoneEdit]:
        return {zone: edit for zone, edit in edits.items() if edit.model_fields_set}

    @model_validator(mode="before")
    @classmethod
    def _race_and_class_from_recipes(cls, data: Any) -> Any:
        """An identity must have these two, so they can't wait for `identity`."""
        if not isinstance(data, dict):
            return data
        recipes, identities = data.get("recipes"), data.get("identities")
        if not (isinstance(recipes, dict) and isinstance(identities, dict)):
            return data
        given = {
            name.strip().lower(): {key: recipe[key] for key in ("race", "class") if key in recipe}
            for name, recipe in recipes.items()
            if isinstance(recipe, dict)
        }

        def filled(identity: Any) -> Any:
            if not isinstance(identity, dict):
                return identity
            parts = given.get(str(identity.get("recipe")).strip().lower(), {})
            missing = {key: value for key, value in parts.items() if identity.get(key) is None}
            return identity | missing if missing else identity

        return data | {"identities": {name: filled(each) for name, each in identities.items()}}
