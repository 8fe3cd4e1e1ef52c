"""What the game had in each of its three eras. The server is 3.3.5a throughout; bots hold back."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from reconciler.model.catalog import (
    CLASSES,
    MAX_LEVEL,
    PROFESSIONS,
    RACES,
    RIDING,
    RidingRank,
    Zone,
)


class Era(StrEnum):
    CLASSIC = "classic"
    TBC = "tbc"
    WOTLK = "wotlk"

    @property
    def expansion(self) -> int:
        """As the server counts: `Expansion` in worldserver.conf, and in Map.dbc."""
        return list(Era).index(self)


@dataclass(frozen=True, slots=True)
class EraRules:
    era: Era
    level_cap: int
    races: frozenset[int]
    classes: frozenset[int]
    #: The continents. The draenei's and blood elves' homes are on Outland's.
    maps: frozenset[int]
    professions: frozenset[int]
    skill_cap: int
    #: The level for each of the catalog's `RIDING` ranks that there was.
    riding_levels: tuple[int, ...]
    #: The catalog's mounts that came later, by spell id.
    later_mounts: frozenset[int] = frozenset()

    def includes(self, era: Era) -> bool:
        return era.expansion <= self.era.expansion

    def admits(self, race: int, class_id: int, level: int) -> bool:
        return level <= self.level_cap and race in self.races and class_id in self.classes

    def riding_level(self, rank: RidingRank) -> int:
        """Past the game's last level for a rank that it lacks."""
        return dict(zip(RIDING, self.riding_levels, strict=False)).get(rank, MAX_LEVEL + 1)

    def has_zone(self, zone: Zone) -> bool:
        return zone.map in self.maps

    def lacks(self, race: int, class_id: int, level: int) -> str | None:
        """Why such a character is of a later era, in words."""
        if race not in self.races:
            return f"{self.era} has no {RACES[race].name.lower()}"
        if class_id not in self.classes:
            return f"{self.era} has no {CLASSES[class_id].name.lower()}"
        if level > self.level_cap:
            return f"{self.era} ends at level {self.level_cap}, and it is level {level}"
        return None


_BLOOD_ELF, _DRAENEI, _DEATH_KNIGHT = 10, 11, 6
_JEWELCRAFTING, _INSCRIPTION = 755, 773
_MOUNTS_OF_WOTLK = frozenset({63637, 64657, 66846})

ERAS: Mapping[Era, EraRules] = {
    Era.CLASSIC: EraRules(
        Era.CLASSIC,
        level_cap=60,
        races=frozenset(RACES) - {_BLOOD_ELF, _DRAENEI},
        classes=frozenset(CLASSES) - {_DEATH_KNIGHT},
        maps=frozenset({0, 1}),
        professions=frozenset(PROFESSIONS) - {_JEWELCRAFTING, _INSCRIPTION},
        skill_cap=300,
        riding_levels=(40, 60),
        later_mounts=_MOUNTS_OF_WOTLK,
    ),
    Era.TBC: EraRules(
        Era.TBC,
        level_cap=70,
        races=frozenset(RACES),
        classes=frozenset(CLASSES) - {_DEATH_KNIGHT},
        maps=frozenset({0, 1, 530}),
        professions=frozenset(PROFESSIONS) - {_INSCRIPTION},
        skill_cap=375,
        riding_levels=(30, 60, 70, 70),
        later_mounts=_MOUNTS_OF_WOTLK,
    ),
    Era.WOTLK: EraRules(
        Era.WOTLK,
        level_cap=MAX_LEVEL,
        races=frozenset(RACES),
        classes=frozenset(CLASSES),
        maps=frozenset({0, 1, 530, 571, 609}),
        professions=frozenset(PROFESSIONS),
        skill_cap=450,
        riding_levels=tuple(rank.min_level for rank in RIDING),
    ),
}
#: Holds nothing back.
LATEST = ERAS[Era.WOTLK]
