"""Turns a profile into what the Lua bridge is told: an `outfit` build and a `direct` conduct."""

from collections.abc import Collection, Mapping

from reconciler.model.catalog import (
    CLASSES,
    FLYING_MAPS,
    FLYING_MOUNTS,
    GROUND_MOUNTS,
    PROFESSIONS,
    RIDING,
    RIDING_SKILL,
    Region,
    RidingRank,
    Stable,
    Zone,
)
from reconciler.model.day import Intent
from reconciler.model.eras import LATEST, EraRules
from reconciler.model.profile import Profile
from reconciler.plan.generate.dice import Dice, derive

#: With less aggression than this, a bot starts no fights.
PEACEFUL_BELOW = 0.25
# Just enough to meet each rank's skill requirement at the level where trainers first offer it.
_SKILL_PER_LEVEL = 6.25
_NORTHREND_MAP = 571
# Dalaran and Wintergrasp.
_NO_FLY_ZONES = frozenset({4395, 4197})
_RIDE, _RIDE_FAST, _FLY, _FLY_FAST, _FLY_COLD = RIDING
_ROAMING = frozenset({Intent.QUEST, Intent.GRIND, Intent.WANDER})


# What class trainers teach that needs a rank of riding: steeds, and a druid's flight.
_CLASS_MOUNTS = {
    2: {13819: _RIDE, 34769: _RIDE, 23214: _RIDE_FAST, 34767: _RIDE_FAST},
    9: {5784: _RIDE, 23161: _RIDE_FAST},
    11: {33943: _FLY, 40120: _FLY_FAST},
}


class _Mounts:
    """Either kind of mount, and the riding ranks that it needs."""

    def __init__(self, stables: Collection[Stable], first: RidingRank, second: RidingRank) -> None:
        self._slow_spells = {spell for stable in stables for spell in stable.slow}
        self._fast_spells = {spell for stable in stables for spell in stable.fast}
        self._stalls = [stall for stable in stables for stall in (stable.slow, stable.fast)]
        self._first, self._second = first, second

    def level_for(self, spell: int, era: EraRules) -> int:
        """A mount that the catalog doesn't list is taken to need only the first rank."""
        return era.riding_level(self._second if spell in self._fast_spells else self._first)

    def learned(self, weights: Mapping[int, float], level: int, era: EraRules) -> dict[int, float]:
        return {
            self._of_its_time(spell, era): weight
            for spell, weight in weights.items()
            if weight and level >= self.level_for(spell, era)
        }

    def ridden(self, weights: Mapping[int, float], level: int, era: EraRules) -> dict[int, float]:
        """Nobody rides a slow mount once they can ride a fast one."""
        learned = self.learned(weights, level, era)
        if self._fast_spells.isdisjoint(learned):
            return learned
        return {spell: w for spell, w in learned.items() if spell not in self._slow_spells}

    def _of_its_time(self, spell: int, era: EraRules) -> int:
        if spell not in era.later_mounts:
            return spell
        return next(stall[0] for stall in self._stalls if spell in stall)


_GROUND = _Mounts(GROUND_MOUNTS.values(), _RIDE, _RIDE_FAST)
_FLYING = _Mounts(FLYING_MOUNTS.values(), _FLY, _FLY_FAST)


def build_for(
    profile: Profile, *, level: int, fixed_level: bool, era: EraRules = LATEST
) -> dict[str, object]:
    # Every rank is named, lowest first: the server teaches no rank along with another, and only
    # the first takes up one of the two primary professions.
    skills: list[list[int]] = []
    spells: list[int] = []
    tools: set[int] = set()
    practice = int(level * _SKILL_PER_LEVEL)
    for skill in filter(era.professions.__contains__, profile.professions):
        profession = PROFESSIONS[skill]
        tools.update(profession.tools)
        ranks = [r for r in profession.ranks if r.min_level <= level and r.min_skill <= practice]
        ranks = [rank for rank in ranks if rank.max_skill <= era.skill_cap]
        spells += [rank.spell for rank in ranks]
        if ranks:
            top = ranks[-1]
            skills.append([skill, top.step, min(practice, top.max_skill), top.max_skill])
    riding = [rank for rank in RIDING if era.riding_level(rank) <= level]
    spells += [rank.spell for rank in riding]
    if values := [rank.skill_value for rank in riding if rank.skill_value]:
        skills.append([RIDING_SKILL, len(values), values[-1], values[-1]])
    spells += _GROUND.learned(profile.ground_mounts, level, era)
    spells += _FLYING.learned(profile.flying_mounts, level, era)
    spells += [spell for spell, weight in profile.companions.items() if weight]
    return {
        "class": profile.class_id,
        "level": level,
        "fixed_level": fixed_level or (era is not LATEST and level >= era.level_cap),
        "spec": profile.spec,
        "tab": CLASSES[profile.class_id].specs[profile.spec].tab,
        "quality": profile.gear_quality,
        "skills": skills,
        "spells": spells,
        "keep_items": sorted(tools.union(profile.keep_items)),
        **era_limits(profile, era),
    }


def era_limits(profile: Profile, era: EraRules) -> dict[str, object]:
    """What keeps Playerbots, which knows only the last era, from teaching too much."""
    if era is LATEST:
        return {}
    ranks = {rank.spell: rank for rank in RIDING} | _CLASS_MOUNTS.get(profile.class_id, {})
    mounts = [
        [spell, kind.level_for(spell, era)]
        for kind, weights in ((_GROUND, profile.ground_mounts), (_FLYING, profile.flying_mounts))
        for spell in kind.learned(weights, era.level_cap, era)
    ]
    limits = {
        "level": era.level_cap,
        "skill": era.skill_cap,
        "not_before": [[spell, era.riding_level(rank)] for spell, rank in ranks.items()],
        "mounts": mounts,
    }
    return {"era": limits}


def conduct_for(
    profile: Profile,
    intent: str,
    *,
    level: int,
    map_id: int,
    seed: int,
    zone: Zone | None = None,
    era: EraRules = LATEST,
) -> dict[str, object]:
    """The same seed gives the same mount and companion, so a walk keeps them with its seed.

    The map alone can't tell Outland from the isles that share it and forbid flight; `zone` can.
    """
    paused = intent == "paused"
    conduct: dict[str, object] = {
        "intent": str(intent),
        "aggressive": not paused and profile.personality.aggression >= PEACEFUL_BELOW,
        "recruitable_by": profile.recruitable_by,
    }
    mounts = {}
    if intent in _ROAMING and _may_fly(level, map_id, zone):
        mounts = _FLYING.ridden(profile.flying_mounts, level, era)
    if intent in _ROAMING or intent == Intent.TOWN:
        mounts = mounts or _GROUND.ridden(profile.ground_mounts, level, era)
    if mounts:
        conduct["mount"] = Dice(derive(seed, "mount")).weighted(mounts)
    if not paused and any(profile.companions.values()):
        conduct["companion"] = Dice(derive(seed, "companion")).weighted(profile.companions)
    return conduct


def _may_fly(level: int, map_id: int, zone: Zone | None) -> bool:
    if zone and (
        zone.region not in (Region.OUTLAND, Region.NORTHREND)
        or (zone.parent or zone.id) in _NO_FLY_ZONES
    ):
        return False
    return map_id in FLYING_MAPS and (map_id != _NORTHREND_MAP or level >= _FLY_COLD.min_level)
