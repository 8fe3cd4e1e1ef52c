"""The realm file's `identities` and `recipes`. A field that is not written is None."""

from enum import StrEnum
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import Field, ValidationError, ValidationInfo, field_validator

from reconciler.model.catalog import (
    CLASSES,
    PROFESSIONS,
    RACES,
    Faction,
    Gender,
    Quality,
    Region,
    Role,
)
from reconciler.model.day import Intent
from reconciler.model.realm.values import (
    ClassId,
    GameId,
    Keyed,
    Label,
    Level,
    Line,
    Name,
    Parsed,
    Prose,
    RaceId,
    RecipeName,
    Section,
    SetOf,
    Weights,
    ZoneId,
    one_of,
    words_schema,
)
from reconciler.model.realm.windows import When
from reconciler.model.realm.words import COMPANION, PROFESSION, SPECS, Refusal, enum_words

S = TypeVar("S", bound=Section)

PRIMARY_PROFESSIONS = 2
#: A new guild has five ranks, and the first is its leader's.
GUILD_MASTER, LOWEST_RANK = 0, 4


class Lifecycle(StrEnum):
    ONLINE = "online"
    OFFLINE = "offline"
    PAUSED = "paused"
    RETIRED = "retired"
    DELETED = "deleted"


class Recruiter(StrEnum):
    ANYONE = "anyone"
    GUILD = "guild"
    NOBODY = "nobody"


Trait = Annotated[float, Field(ge=0, le=1)]
RoleName = Annotated[Role, one_of(enum_words("role", Role, dps=Role.DAMAGE))]
GuildName = Annotated[Line, Field(max_length=24)]
Schedule = Annotated[tuple[When, ...], Field(max_length=100)]
# Its meaning depends on the class, so `Recipe` reads it.
SpecIndex = Annotated[int, Parsed(lambda spec: spec, lambda: words_schema(*SPECS.values()))]


class Personality(Section):
    """Traits from 0 to 1. Those left out come from the recipe, or from the seed."""

    aggression: Trait | None = None
    adventurousness: Trait | None = None
    wanderlust: Trait | None = None
    home_attachment: Trait | None = None
    sociability: Trait | None = None
    group_loyalty: Trait | None = None
    tavern_affinity: Trait | None = None
    wilderness_affinity: Trait | None = None
    city_affinity: Trait | None = None
    danger_tolerance: Trait | None = None


class Gear(Section):
    """What a character is dressed in."""

    quality: Annotated[Quality, one_of(enum_words("quality", Quality))] | None = None
    #: The highest that it is given. What it wins in play may be higher.
    item_level: Annotated[int, Field(ge=1, le=1000)] | None = None
    #: With gems. The two below follow it unless they are written.
    enchants: bool | None = None
    glyphs: bool | None = None
    attunements: bool | None = None

    @property
    def extras(self) -> list[str]:
        wanted = {"enchants": None, "glyphs": self.glyphs, "attunements": self.attunements}
        return [name for name, own in wanted.items() if (self.enchants if own is None else own)]


class Mounts(Section):
    """Weights by spell id."""

    ground: Weights[GameId] | None = None
    flying: Weights[GameId] | None = None


class Relationship(Section):
    """How this character sees another; the other may see it differently."""

    affinity: Annotated[float, Field(ge=-1, le=1)] = 0.0
    note: Prose = ""


class Recipe(Section):
    """A reusable part of an identity."""

    race: RaceId | None = None
    class_: ClassId | None = Field(None, alias="class")
    spec: SpecIndex | None = None
    gender: Annotated[Gender, one_of(enum_words("gender", Gender))] | None = None
    level: Level | None = None
    maintenance: bool | None = None
    guild: GuildName | None = None
    recruitable_by: Annotated[Recruiter, one_of(enum_words("recruiter", Recruiter))] | None = None
    zone: ZoneId | None = None
    relationships: Keyed[Name, Relationship] | None = None

    personality: Personality | None = None
    origin: Label | None = None
    vocation: Label | None = None
    background: Prose | None = None
    home_zone: ZoneId | None = None
    favourite_zone: ZoneId | None = None
    activities: Weights[Annotated[Intent, one_of(enum_words("activity", Intent))]] | None = None
    regions: Weights[Annotated[Region, one_of(enum_words("region", Region))]] | None = None
    professions: SetOf[Annotated[int, one_of(PROFESSION)]] | None = None
    mounts: Mounts | None = None
    companions: Weights[Annotated[int, one_of(COMPANION, any_id=True)]] | None = None
    keep_items: SetOf[GameId] | None = None
    gear: Gear | None = None

    @field_validator("spec")
    @classmethod
    def _spec_of_its_class(cls, spec: Any, info: ValidationInfo) -> int | None:
        if "class_" not in info.data:
            return None  # The class has its own error.
        if info.data["class_"] is None:
            raise Refusal("a spec needs a class", "write `class` beside it")
        return SPECS[info.data["class_"]](spec)

    @field_validator("professions")
    @classmethod
    def _two_primaries(cls, skills: tuple[int, ...]) -> tuple[int, ...]:
        primary = sum(PROFESSIONS[skill].primary for skill in skills)
        if primary > PRIMARY_PROFESSIONS:
            raise Refusal(
                f"{primary} primary professions, and the game allows {PRIMARY_PROFESSIONS}",
                "keep two; cooking, first aid and fishing don't count",
            )
        return skills

    @field_validator("personality", "mounts", "gear")
    @classmethod
    def _empty_section(cls, section: Section) -> Section | None:
        return section if section.model_fields_set else None

    @field_validator("relationships", "activities", "regions")
    @classmethod
    def _empty_mapping(cls, entries: dict[Any, Any]) -> dict[Any, Any] | None:
        return entries or None


class Identity(Recipe):
    """A named character. It doesn't count toward any pool's target."""

    race: RaceId
    class_: ClassId = Field(alias="class")
    state: Annotated[Lifecycle, one_of(enum_words("state", Lifecycle))] = Lifecycle.ONLINE
    recipe: RecipeName | None = None
    #: Picks a spec, where none is written.
    role: RoleName | None = None
    guild_rank: Annotated[int, Field(ge=GUILD_MASTER, le=LOWEST_RANK)] | None = None
    #: When it is online, besides its teams' windows. With none anywhere, it always is.
    schedule: Schedule | None = None

    @property
    def faction(self) -> Faction:
        return RACES[self.race].faction

    @property
    def start_level(self) -> int:
        """The level that it is created at."""
        return self.level or CLASSES[self.class_].min_level

    def over(self, recipe: Recipe) -> Self:
        """With what it doesn't write taken from the recipe."""
        if recipe.spec is not None and (
            recipe.class_ != self.class_
            or self.role not in (None, CLASSES[self.class_].specs[recipe.spec].role)
        ):
            recipe = recipe.model_copy(update={"spec": None})
        return _overlay(self, recipe)


def share_alike(entries: dict[Any, Any]) -> dict[Any, Any]:
    """Those that are written the same are checked once, and are then one object.

    A long list has few different entries, and each object is over a kilobyte. One that is wrong
    is left as it is, so that each error has its own place.
    """
    known: dict[tuple[Any, ...], Any] = {}

    def shared(entry: Any) -> Any:
        try:
            fields = tuple(entry.items())
            found = known.get(fields)
        except (AttributeError, TypeError):
            return entry
        if found is None:
            known[fields] = found = _checked(entry)
        return found or entry

    return {name: shared(entry) for name, entry in entries.items()}


def _checked(entry: dict[str, Any]) -> Identity | Literal[False]:
    try:
        return Identity.model_validate(entry)
    except ValidationError:
        return False


def _overlay(written: S, under: Section) -> S:
    filled = {}
    for name in under.model_fields_set:
        ours, theirs = getattr(written, name), getattr(under, name)
        if theirs is None:
            continue
        if ours is None:
            filled[name] = theirs
        elif isinstance(ours, Section):
            filled[name] = _overlay(ours, theirs)
        elif name == "relationships":
            filled[name] = dict(sorted((theirs | ours).items()))
    return written.model_copy(update=filled)
