"""A pool's weights, met by choosing whom to create, who logs in and who leaves.

Each choice goes to whatever is furthest below its share, not to chance, so even a small pool is as
near to its weights as whole bots allow.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from operator import itemgetter
from typing import Any, NamedTuple

from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import CLASSES, RACES, Levels, Role
from reconciler.model.eras import LATEST
from reconciler.model.inventory import Bot
from reconciler.model.realm import Pool, PoolId, Recipe
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.dice import Dice


class _Option(NamedTuple):
    """One kind of bot that the pool could make."""

    recipe: str | None
    band: Levels | None
    role: Role
    class_id: int
    race: int
    spec: int
    levels: Levels


#: The first five fields of an option, in the order in which they are chosen.
_Traits = tuple[Hashable, ...]
#: The place of the band among them.
LEVELS = 1


class Shape:
    def __init__(
        self, desired: DesiredState, pool_id: PoolId, members: Iterable[Blueprint]
    ) -> None:
        self._desired = desired
        self._faction = pool_id.faction
        pool = desired.pools[pool_id]
        self._written = {i: _shares(each) for i, each in enumerate(weights_of(pool)) if each}
        self._bands = {n: b for b in reversed(list(pool.levels)) for n in range(b.low, b.high + 1)}
        self._options: dict[int | None, list[_Option]] = {}
        self._shares = {i: self._of_this_era(i, each) for i, each in self._written.items()}
        self._counts: Counter[tuple[int, Hashable]] = Counter()
        self._total = 0
        self._narrowed: dict[_Traits, dict[Hashable, list[_Option]]] = {}
        for traits, number in Counter(map(self._traits, members if self._shares else ())).items():
            self._count(traits, number)

    @property
    def shares(self) -> Mapping[int, Mapping[Any, float]]:
        """Of each trait that has weights, by its place in `weights_of`."""
        return self._shares

    def can_draw(self, level: int | None = None) -> bool:
        return bool(self._options_at(level))

    def draw(
        self, seed: int, claim_name: Callable[[int, int, int], str], level: int | None = None
    ) -> Blueprint:
        """The next bot to make. A level that is asked for goes before the pool's `levels`."""
        options = self._options_at(level)
        chosen: _Traits = (level,)
        for trait in self._shares:
            by_value = self._narrow(options, chosen, trait)
            value = max(by_value, key=lambda value: self._shortfall(trait, value))
            options, chosen = by_value[value], (*chosen, value)
        dice = Dice(seed)
        option = dice.choice(options)
        level = option.levels.low + dice.below(option.levels.high - option.levels.low + 1)
        written = self._desired.realm.recipes[option.recipe].gender if option.recipe else None
        gender = dice.below(2) if written is None else int(written)
        name = claim_name(option.race, gender, seed)
        if self._shares:
            self._count(option, 1)
        race, class_id = option.race, option.class_id
        return Blueprint(name, race, class_id, gender, level, option.spec, seed, option.recipe)

    def admit(self, candidates: list[Bot], count: int) -> list[Bot]:
        """Those that the pool is most short of; among equals, the first."""
        return self._pick(candidates, count, 1)

    def dismiss(self, candidates: list[Bot], count: int) -> list[Bot]:
        return self._pick(candidates, count, -1)

    def _pick(self, candidates: list[Bot], count: int, sign: int) -> list[Bot]:
        if not self._shares or count <= 0:
            return candidates[: max(count, 0)]
        kinds: defaultdict[_Traits, deque[Bot]] = defaultdict(deque)
        weighted = itemgetter(*self._shares)
        first_alike: dict[object, _Traits] = {}
        for bot in candidates:
            traits = self._traits(bot.blueprint)
            kinds[first_alike.setdefault(weighted(traits), traits)].append(bot)
        picked: list[Bot] = []
        while kinds and len(picked) < count:
            # A column for each trait, with a row for each kind, until one kind runs out.
            rows = list(kinds)
            columns = {i: [traits[i] for traits in rows] for i in self._shares}
            values = {i: set(column) for i, column in columns.items()}
            while len(picked) < count and len(kinds) == len(rows):
                needs = [
                    map({v: sign * self._shortfall(i, v) for v in values[i]}.__getitem__, column)
                    for i, column in columns.items()
                ]
                totals = list(map(sum, zip(*needs, strict=True)))
                traits = rows[totals.index(max(totals))]
                picked.append(kinds[traits].popleft())
                self._count(traits, sign)
                if not kinds[traits]:
                    del kinds[traits]
        return picked

    def _traits(self, bot: Blueprint) -> _Traits:
        role = CLASSES[bot.class_id].specs[bot.spec].role
        return bot.recipe, self._bands.get(bot.level), role, bot.class_id, bot.race

    def _count(self, traits: _Traits, by: int) -> None:
        self._total += by
        for i in self._shares:
            self._counts[i, traits[i]] += by

    def _shortfall(self, trait: int, value: Hashable) -> float:
        share = self._shares[trait].get(value)
        if share is None:
            return -self._total - 1.0
        return share * (self._total + 1) - self._counts[trait, value]

    def _narrow(
        self, options: list[_Option], chosen: _Traits, trait: int
    ) -> dict[Hashable, list[_Option]]:
        if chosen not in self._narrowed:
            groups = self._narrowed[chosen] = {}
            for option in options:
                groups.setdefault(option[trait], []).append(option)
        return self._narrowed[chosen]

    def _of_this_era(self, trait: int, shares: dict[Any, float]) -> dict[Any, float]:
        """What the era lacks leaves its share to the rest."""
        if self._desired.era is LATEST:
            return shares
        possible = {option[trait] for option in self._options_at(None)}
        return _shares({value: share for value, share in shares.items() if value in possible})

    def _options_at(self, level: int | None) -> list[_Option]:
        if level not in self._options:
            self._options[level] = self._all_options(level)
        return self._options[level]

    def _all_options(self, level: int | None) -> list[_Option]:
        recipes, shares = self._desired.realm.recipes, dict(self._written)
        bands = [Levels(level, level)] if level else shares.get(LEVELS) or [None]
        options = [
            option._replace(band=self._bands.get(level)) if level else option
            for name in shares.get(0) or [None]
            for band in bands
            for option in self._options_for(name, recipes[name] if name else Recipe(), band)
        ]
        shares.pop(LEVELS, None)
        # What an earlier choice allows must still leave a later one something with a weight.
        weighted = [o for o in options if all(o[i] in each for i, each in shares.items())]
        return weighted if level or self._desired.era is not LATEST else weighted or options

    def _options_for(self, name: str | None, recipe: Recipe, band: Levels | None) -> list[_Option]:
        era = self._desired.era
        low, high = level_range(self._desired)
        if recipe.level:
            low, high = recipe.level, min(recipe.level, era.level_cap)
        if band:
            low, high = max(low, band.low), min(high, band.high)
        return [
            _Option(name, band, spec.role, each.id, race.id, spec.index, levels)
            for race in RACES.values()
            if race.faction is self._faction and recipe.race in (None, race.id)
            for each in map(CLASSES.__getitem__, race.classes)
            if recipe.class_ in (None, each.id)
            and era.admits(race.id, each.id, 1)
            and (levels := Levels(max(low, each.min_level), high)).low <= high
            for spec in each.specs
            if recipe.spec in (None, spec.index)
        ]


def weights_of(pool: Pool) -> list[Mapping[Any, float]]:
    return [pool.recipes, pool.levels, pool.roles, pool.classes, pool.races]


def level_range(desired: DesiredState) -> Levels:
    loader = desired.realm.loader
    return Levels(loader.min_level, min(loader.max_level, desired.level_cap))


def _shares(weights: Mapping[Any, float]) -> dict[Any, float]:
    total = sum(weights.values())
    return {value: weight / total for value, weight in weights.items() if weight}
