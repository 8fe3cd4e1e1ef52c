"""The realm file: what the operator wants, with every name turned into its id.

This checks each value alone; `check` adds the rules that span several.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from reconciler.model.catalog import Zone
from reconciler.model.realm.backups import Backups
from reconciler.model.realm.director import Director
from reconciler.model.realm.guards import Guards
from reconciler.model.realm.guilds import Guilds
from reconciler.model.realm.identities import (
    Identity,
    Recipe,
    share_alike,
)
from reconciler.model.realm.info import RealmInfo
from reconciler.model.realm.loader import Loader
from reconciler.model.realm.maintenance import Maintenance
from reconciler.model.realm.parties import Parties, Travel
from reconciler.model.realm.pools import Pool, PoolId, Pools
from reconciler.model.realm.queues import Queues
from reconciler.model.realm.residents import Residents
from reconciler.model.realm.rotation import Rotation
from reconciler.model.realm.teams import Teams, with_ties
from reconciler.model.realm.values import (
    AleHook,
    Keyed,
    Line,
    Name,
    Parsed,
    RecipeName,
    Section,
    SetOf,
    ZoneId,
)
from reconciler.model.realm.words import Refusal, quoted
from reconciler.model.realm.zones import ZoneEdit, edited_catalog

VERSION = 1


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
    #: The loader follows it and takes it out. It is here for the schema, and for a wrong value.
    extends: Line | None = Field(None, exclude=True)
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
    backups: Backups = Backups()
    parties: Parties = Parties()
    travel: Travel = Travel()
    queues: Queues = Queues()
    guilds: Guilds = Field(default_factory=dict)
    teams: Teams = Field(default_factory=dict)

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
        """The identity with its recipe merged in, and then its guild and teams."""
        written = self.identities[name]
        own = written.over(self.recipes[written.recipe]) if written.recipe else written
        return with_ties(name, own, self.teams, self.guilds) if self.teams or self.guilds else own

    def catalog(self) -> Mapping[int, Zone]:
        return edited_catalog(self.zones)

    def to_json(self) -> str:
        """A realm file itself, and the same text for the same realm however it was typed."""
        return self.model_dump_json(exclude_defaults=True)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        return cls.model_validate_json(text)

    @field_validator("identities", mode="before")
    @classmethod
    def _alike_are_one(cls, entries: Any) -> Any:
        return share_alike(entries) if isinstance(entries, dict) else entries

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
