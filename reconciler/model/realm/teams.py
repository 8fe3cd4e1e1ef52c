"""The realm file's `teams`, and what an identity takes from its teams and from its guild."""

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, Field, field_validator

from reconciler.model.catalog import Faction
from reconciler.model.realm.guilds import Guild
from reconciler.model.realm.identities import Gear, GuildName, Identity, Recipe, RoleName, Schedule
from reconciler.model.realm.values import Keyed, Level, Line, Name, Section, SetOf, one_of
from reconciler.model.realm.words import Refusal, enum_words, quoted

RAID_SIZE = 40
#: What a team says of each of its members.
SHARED_FIELDS = ("level", "guild", "gear")


def _team_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w '-]*", name):
        hint = "use letters, digits, spaces and hyphens"
        raise Refusal(f"{quoted(name)} can't be a team's name", hint)
    return name.lower()


TeamName = Annotated[Line, Field(max_length=32), AfterValidator(_team_name)]


class Team(Section):
    """A roster that stays the same from week to week."""

    #: Identities.
    members: Annotated[SetOf[Name], Field(max_length=RAID_SIZE)] = ()
    #: How many more are generated for each role, and kept for good.
    fill: Keyed[RoleName, Annotated[int, Field(ge=0, le=RAID_SIZE)]] = Field(default_factory=dict)
    #: None: that of its identities.
    faction: Annotated[Faction, one_of(enum_words("faction", Faction))] | None = None
    #: None: generated members start at the realm's highest level, and are held at none.
    level: Level | None = None
    guild: GuildName | None = None
    gear: Gear | None = None
    #: When it is online. None: always. Empty: only when it is summoned.
    schedule: Schedule | None = None

    @property
    def generated(self) -> int:
        return sum(self.fill.values())

    @property
    def size(self) -> int:
        return len(self.members) + self.generated

    @property
    def recipe(self) -> Recipe:
        shared = {name: value for name in SHARED_FIELDS if (value := getattr(self, name))}
        return Recipe.model_construct(**shared)

    def side(self, identities: Mapping[str, Identity]) -> Faction | None:
        named = (identities[name].faction for name in self.members if name in identities)
        return self.faction or next(named, None)

    @field_validator("gear")
    @classmethod
    def _empty_section(cls, gear: Gear) -> Gear | None:
        return gear if gear.model_fields_set else None


Teams = Annotated[Keyed[TeamName, Team], Field(max_length=100)]


def with_ties(
    name: str, identity: Identity, teams: Mapping[str, Team], guilds: Mapping[str, Guild]
) -> Identity:
    """With what it doesn't write taken from the guild that it leads, and then from its teams."""
    for title, guild in guilds.items():
        if guild.leader == name:
            identity = identity.over(Recipe.model_construct(guild=title))
    for team in teams.values():
        if name in team.members:
            identity = identity.over(team.recipe)
    return identity
