"""Which pool bots a changed shape leaves no place for.

That is worked out once, when an edit or a phase changes the shape, and then remembered. Going by
the shape alone would also swap out bots that have levelled, were adopted, or are from an older
realmctl, although nobody asked for a change.
"""

import json
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Set
from functools import lru_cache
from itertools import chain
from math import ceil
from typing import Any

from reconciler.model.artifact import Artifact, Revision
from reconciler.model.catalog import CLASSES, RACES, Levels
from reconciler.model.inventory import Applied, Bot, Inventory, ordinal_of
from reconciler.model.realm import PoolId, Realm
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.shapes import LEVELS, Shape, weights_of

_SHAPING_SECTIONS = ("version", "realm", "pools", "loader", "recipes", "maintenance")
_TRAITS = range(5)
#: So that 0.1 of 30 is 3 places and not 4.
_ROUNDING = 1e-9


class Mould:
    """What a pool's shape allows, whatever the era."""

    def __init__(self, desired: DesiredState, pool_id: PoolId) -> None:
        pool, realm = desired.pools[pool_id], desired.realm
        self._recipes = realm.recipes
        self._range = Levels(
            realm.loader.min_level, min(realm.loader.max_level, realm.realm.max_level)
        )
        self._allowed = [
            {value for value, weight in weights.items() if weight} if weights else None
            for weights in weights_of(pool)
        ]
        self.limits = (self._range, self._allowed)

    def allows(self, bot: Bot, trait: int, *, any_band: bool = False) -> bool:
        allowed, level = self._allowed[trait], bot.blueprint.level
        if trait != LEVELS:
            return allowed is None or _value(bot, trait) in allowed
        recipe = self._recipes.get(bot.blueprint.recipe or "")
        in_range = self._range.low <= level <= self._range.high or bool(recipe and recipe.level)
        in_band = allowed is None or any(low <= level <= high for low, high in allowed)
        return in_range and (in_band or any_band)

    def objection(self, bot: Bot) -> str | None:
        """The first thing about it that the shape has no place for."""
        trait = next((trait for trait in _TRAITS if not self.allows(bot, trait)), None)
        if trait is None:
            return None
        made = bot.blueprint
        return (
            f"the recipe {made.recipe!r}" if made.recipe else "a bot without a recipe",
            f"level {made.level}",
            f"the role {_value(bot, 2)}",
            f"the class {CLASSES[made.class_id].name.lower()}",
            f"the race {RACES[made.race].name.lower()}",
        )[trait]


def benched_now(
    desired: DesiredState, census: Census, inventory: Inventory, followed: Collection[int]
) -> frozenset[str]:
    memory, applied = inventory.pool_memory, inventory.applied
    if applied is None:
        return memory.benched
    edited = applied.digest != desired.digest
    if edited and not (census.reserved or any(census.pools[pool] for pool in PoolId)):
        return frozenset()
    before = _shaping_part(applied) if edited else desired
    before = before.in_era(memory.era or before.realm.realm.era)
    if before is desired:
        return memory.benched
    return benched_after(before, desired, census, memory.benched, followed)


def benched_after(
    before: DesiredState,
    after: DesiredState,
    census: Census,
    benched: Set[str],
    followed: Collection[int] = (),
) -> frozenset[str]:
    """`followed` are the levels of the humans that pools follow."""
    return frozenset(
        key
        for pool_id in after.pools
        for key in _Reshaping(before, after, pool_id, followed).bench(census, benched)
    )


def level_now(census: Census, bot: Bot) -> int:
    seen = census.online.get(bot.key) or census.roster.characters.get(bot.guid or 0)
    return (seen or bot.blueprint).level


# The rest can be thousands of identities, which take seconds to check.
@lru_cache(maxsize=1)
def _shaping_part(applied: Applied) -> DesiredState:
    whole = json.loads(applied.realm_json)
    part = Realm.model_validate({key: whole[key] for key in _SHAPING_SECTIONS if key in whole})
    return DesiredState(Artifact(part, Revision(applied.digest)))


class _Reshaping:
    """One pool's places, given first to the bots that are online."""

    def __init__(
        self, before: DesiredState, after: DesiredState, pool_id: PoolId, followed: Collection[int]
    ) -> None:
        self._after, self._pool_id = after, pool_id
        self._old, self._new = Mould(before, pool_id), Mould(after, pool_id)
        old_pool, pool = before.pools[pool_id], after.pools[pool_id]
        old_shares, shares = (Shape(each, pool_id, ()).shares for each in (before, after))
        self._reweighted = {i for i in shares if not _alike(shares[i], old_shares.get(i, {}))}
        self._places = {
            (trait, value): ceil(share * pool.peak - _ROUNDING)
            for trait, each in shares.items()
            for value, share in each.items()
        }
        self._taken: Counter[tuple[int, Hashable]] = Counter()
        self._bands = sorted(shares.get(LEVELS, ()), key=lambda band: band.high - band.low)
        self._weighted = set(shares)
        follow = pool.follow_humans
        self._stopped_following = bool(old_pool.follow_humans and not follow)
        self._near_humans = {
            level + step
            for level in (followed if follow else ())
            for step in (range(-follow.within, follow.within + 1) if follow else ())
        }
        self._was_unused = not old_pool.peak
        self._changed = bool(
            self._reweighted or self._stopped_following or self._old.limits != self._new.limits
        )

    def bench(self, census: Census, benched: Set[str]) -> Iterator[str]:
        reserved = (bot for bot in census.reserved.values() if bot.pool is self._pool_id)
        bots = chain(census.pools[self._pool_id], reserved)
        if not (self._changed or benched):
            return
        in_turn = sorted(
            bots, key=lambda b: (b.key in benched, b.key not in census.online, ordinal_of(b.key))
        )
        for bot in in_turn:
            # It was handed over as it is, to a pool that is only now given its first shape.
            if bot.adopted and self._was_unused and bot.key not in benched:
                continue
            later = self._after.too_early_for(bot, level_now(census, bot))
            if not self._seat(bot, was_benched=bot.key in benched, in_era=not later):
                yield bot.key

    def _seat(self, bot: Bot, *, was_benched: bool, in_era: bool) -> bool:
        seats = []
        for trait in _TRAITS:
            follower = trait == LEVELS and bot.blueprint.level in self._near_humans
            if not self._new.allows(bot, trait, any_band=follower):
                if was_benched or self._old.allows(bot, trait, any_band=self._stopped_following):
                    return False
            elif trait in self._weighted and in_era and not follower:
                if seat := self._free_seat(bot, trait):
                    seats.append(seat)
                elif was_benched or trait in self._reweighted:
                    return False
        self._taken.update(seats)
        return True

    def _free_seat(self, bot: Bot, trait: int) -> tuple[int, Hashable] | None:
        level = bot.blueprint.level
        bands = (band for band in self._bands if band.low <= level <= band.high)
        seats = ((trait, value) for value in (bands if trait == LEVELS else [_value(bot, trait)]))
        return next((seat for seat in seats if self._taken[seat] < self._places.get(seat, 0)), None)


def _value(bot: Bot, trait: int) -> Hashable:
    made = bot.blueprint
    role = CLASSES[made.class_id].specs[made.spec].role
    return (made.recipe, made.level, role, made.class_id, made.race)[trait]


def _alike(one: Mapping[Any, float], other: Mapping[Any, float]) -> bool:
    return one.keys() == other.keys() and all(abs(one[k] - other[k]) < _ROUNDING for k in one)
