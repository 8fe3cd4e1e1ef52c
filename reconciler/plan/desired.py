"""A desired realm with all that every pass needs of it worked out once."""

import hashlib
from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from typing import Self
from zoneinfo import ZoneInfo

from reconciler.model.artifact import Artifact, Revision
from reconciler.model.inventory import Applied, Bot
from reconciler.model.realm import Identity, Realm, Recipe
from reconciler.plan.generate.destinations import catalog_basis

#: Fixed at creation, or followed at every pass; an edit to anything else is applied once.
_NOT_DECLARED = {"race", "gender", "state", "recipe"}


class DesiredState:
    def __init__(self, artifact: Artifact) -> None:
        self.artifact = artifact
        self.realm = realm = artifact.realm
        self.pools = realm.pools
        self.identities: Mapping[str, Identity] = {n: realm.identity(n) for n in realm.identities}
        self.catalog = realm.catalog()
        self._zone = ZoneInfo(realm.realm.timezone) if realm.realm.timezone else None
        self._declared: dict[str, str] = {}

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

    def written(self, bot: Bot) -> Recipe | None:
        if bot.pool is None:
            return self.identities.get(bot.key)
        return self.realm.recipes.get(bot.blueprint.recipe or "")

    def declared(self, bot: Bot) -> str:
        """What is written of a bot, as the inventory keeps it once it has been applied."""
        written = self.written(bot)
        if written is None:
            return ""
        key = bot.key if bot.pool is None else f"#{bot.blueprint.recipe}"
        if key not in self._declared:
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
        return bot.pool is not None and not bot.adopted

    def supplies(self, bot: Bot) -> bool:
        """Whether it gets what Playerbots gives a random bot: supplies, and a new level's due."""
        written = self.written(bot)
        return self.realm.maintenance.enabled and not (written and written.maintenance is False)

    def knows_spec(self, bot: Bot) -> bool:
        """No table shows a spec, so an adopted bot's profile only has a guess."""
        written = self.written(bot)
        return not bot.adopted or (written is not None and written.spec is not None)

    def holds_level(self, bot: Bot) -> bool:
        if not self.maintains(bot):
            return False
        if bot.pool:
            return self.pools[bot.pool].fixed_level
        # With no level in the file, it would lose all that it has earned since it was made.
        written = self.written(bot)
        return bool(written and written.level)

    def intended_level(self, bot: Bot, current: int) -> int:
        """The level that it has, or is about to be given."""
        return bot.blueprint.level if self.holds_level(bot) or "level" in bot.owed else current

    def places(self) -> dict[str, str]:
        """Where each identity and pool is written, for `why` to tell without the files."""
        locate = self.artifact.locate
        found = {name: locate("identities", name) for name in self.identities}
        found |= {str(pool): locate("pools", *pool.split("/")) for pool in self.pools}
        found["protected:"] = locate("protected")
        return {key: str(place) for key, place in found.items() if place}


def parse_declared(bot: Bot) -> Recipe | None:
    return Recipe.model_validate_json(bot.declared) if bot.declared else None
