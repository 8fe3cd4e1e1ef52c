"""A desired realm with all that every pass needs of it worked out once."""

import hashlib
from collections.abc import Mapping, Set
from copy import copy
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any, Self
from zoneinfo import ZoneInfo

from reconciler.model.artifact import Artifact, Revision
from reconciler.model.catalog import Zone
from reconciler.model.eras import ERAS, LATEST, Era, EraRules
from reconciler.model.inventory import Applied, Bot
from reconciler.model.realm import Identity, PoolId, Realm, Recipe
from reconciler.model.realm.windows import Moment
from reconciler.model.teams import TeamId
from reconciler.plan.generate.destinations import catalog_basis
from reconciler.plan.generate.rosters import cast

#: Fixed at creation, or followed at every pass; an edit to anything else is applied once.
_NOT_DECLARED = {"race", "gender", "state", "recipe", "role", "guild_rank", "schedule"}


class DesiredState:
    def __init__(self, artifact: Artifact) -> None:
        self.artifact = artifact
        self.realm = realm = artifact.realm
        self.pools = realm.pools
        self.identities: Mapping[str, Identity] = {
            name: cast(name, realm.identity(name), realm.realm.seed) for name in realm.identities
        }
        self._teams = {TeamId.of(name): team.recipe for name, team in realm.teams.items()}
        #: The era and the catalog are those before any phase; `at` gives the ones in force.
        self.era = ERAS[realm.realm.era]
        self.catalog = _open_in(self.era, realm.catalog())
        self._in_era: dict[Era, Any] = {self.era.era: self}
        self._zone = ZoneInfo(realm.realm.timezone) if realm.realm.timezone else None
        #: By the `id` of a recipe or identity, which many bots share and this object keeps alive.
        self._declared: dict[int, str] = {}

    @classmethod
    def of_applied(cls, applied: Applied, revision: Revision) -> Self:
        return cls(Artifact(Realm.from_json(applied.realm_json), revision))

    @cached_property
    def realm_json(self) -> str:
        return self.realm.to_json()

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.realm_json.encode()).hexdigest()

    @cached_property
    def day_basis(self) -> str:
        return catalog_basis(self.catalog)

    def local(self, now: float) -> datetime:
        return datetime.fromtimestamp(now, self._zone)

    def moment(self, now: float, events: Set[int] | None = None) -> Moment:
        return Moment.of(self.local(now), events)

    def at(self, now: float) -> Self:
        """As its phases have it at that time."""
        info = self.realm.realm
        return self.in_era(info.era_on(self.local(now).date())) if info.phases else self

    def in_era(self, era: Era) -> Self:
        """The same object each time, so that it can be told by identity."""
        if era not in self._in_era:
            other = copy(self)
            other.era = ERAS[era]
            other.catalog = _open_in(other.era, self.realm.catalog())
            vars(other).pop("day_basis", None)
            self._in_era.setdefault(era, other)
        found: Self = self._in_era[era]
        return found

    @property
    def level_cap(self) -> int:
        return min(self.era.level_cap, self.realm.realm.max_level)

    def written(self, bot: Bot) -> Recipe | None:
        if bot.pool is None:
            return self.identities.get(bot.key)
        if isinstance(bot.pool, TeamId):
            return self._teams.get(bot.pool)
        return self.realm.recipes.get(bot.blueprint.recipe or "")

    def declared(self, bot: Bot) -> str:
        """What is written of a bot, as the inventory keeps it once it has been applied."""
        written = self.written(bot)
        if written is None:
            return ""
        if (key := id(written)) not in self._declared:
            # Not `model_dump_json`, whose own overhead is a third of the cost.
            dump = written.__pydantic_serializer__.to_json
            self._declared[key] = dump(written, exclude=_NOT_DECLARED, exclude_none=True).decode()
        return self._declared[key]

    def maintains(self, bot: Bot) -> bool:
        if not self.realm.maintenance.enabled:
            return False
        written = self.written(bot)
        if written is not None and written.maintenance is not None:
            return written.maintenance
        if not isinstance(bot.pool, PoolId):
            return bot.pool is not None and not bot.adopted
        wanted = self.pools[bot.pool].maintenance
        return not bot.adopted if wanted is None else wanted

    def supplies(self, bot: Bot) -> bool:
        """Whether it gets what Playerbots gives a random bot: supplies, and a new level's due."""
        written = self.written(bot)
        wanted = written.maintenance if written else None
        if wanted is None and isinstance(bot.pool, PoolId):
            wanted = self.pools[bot.pool].maintenance
        return self.realm.maintenance.enabled and wanted is not False

    def knows_spec(self, bot: Bot) -> bool:
        """No table shows a spec, so an adopted bot's profile only has a guess."""
        written = self.written(bot)
        return not bot.adopted or (written is not None and written.spec is not None)

    def holds_level(self, bot: Bot) -> bool:
        if not self.maintains(bot):
            return False
        if isinstance(bot.pool, PoolId):
            return self.pools[bot.pool].fixed_level
        # With no level in the file, it would lose all that it has earned since it was made.
        written = self.written(bot)
        return bool(written and written.level)

    def intended_level(self, bot: Bot, current: int) -> int:
        """The level that it has, or is about to be given."""
        if "level" in bot.owed:
            return bot.blueprint.level
        if not self.holds_level(bot):
            return current
        # An adopted pool bot has earned its levels, and keeps those from before it was maintained.
        earned = current if bot.adopted and bot.pool else 0
        return max(bot.blueprint.level, earned)

    def too_early_for(self, bot: Bot, current_level: int) -> str | None:
        """Why it is of a later era, if it is."""
        made, era = bot.blueprint, self.era
        if era is LATEST or era.admits(made.race, made.class_id, max(made.level, current_level)):
            return None
        return era.lacks(made.race, made.class_id, self.intended_level(bot, current_level))

    def places(self) -> dict[str, str]:
        """Where each identity and pool is written, for `why` to tell without the files."""
        locate = self.artifact.locate
        found = {name: locate("identities", name) for name in self.identities}
        found |= {str(pool): locate("pools", *pool.split("/")) for pool in self.pools}
        found |= {str(pool): locate("teams", pool.team) for pool in self._teams}
        found["protected:"] = locate("protected")
        return {key: str(place) for key, place in found.items() if place}


def _open_in(era: EraRules, catalog: Mapping[int, Zone]) -> Mapping[int, Zone]:
    if era is LATEST:
        return catalog
    return {
        id_: zone if era.has_zone(zone) else replace(zone, enabled=False, min_bots=0)
        for id_, zone in catalog.items()
    }


def parse_declared(bot: Bot) -> Recipe | None:
    return Recipe.model_validate_json(bot.declared) if bot.declared else None
