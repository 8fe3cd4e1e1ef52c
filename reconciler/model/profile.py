"""Who a bot is: what the operator wrote about it, completed from its seed, and stored."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

from reconciler.model.catalog import CLASSES, RACES, Faction, Region, Role
from reconciler.model.day import Intent

PROFILE_VERSION = 2


class Traits(NamedTuple):
    """Each from 0 to 1."""

    aggression: float
    adventurousness: float
    wanderlust: float
    home_attachment: float
    sociability: float
    group_loyalty: float
    tavern_affinity: float
    wilderness_affinity: float
    city_affinity: float
    danger_tolerance: float

    @property
    def curiosity(self) -> float:
        return (self.adventurousness + self.wanderlust) / 2


@dataclass(frozen=True, slots=True)
class Profile:
    name: str
    race: int
    class_id: int
    gender: int
    level: int
    spec: int
    seed: int
    home_zone: int
    capital: int
    favourite_zone: int
    favourite_region: Region
    origin: str
    vocation: str
    background: str
    personality: Traits
    #: Weights. That of `rest` is its share of the day, taken as one sleep.
    activities: Mapping[Intent, float]
    regions: Mapping[Region, float]
    #: Skill ids; each is trained once the level allows.
    professions: tuple[int, ...]
    #: Weights by spell id, including mounts that it can't ride yet.
    ground_mounts: Mapping[int, float]
    flying_mounts: Mapping[int, float]
    companions: Mapping[int, float]
    keep_items: tuple[int, ...]
    #: 0: the Playerbots default.
    gear_quality: int
    recruitable_by: str
    #: The zone that it stays in, in place of a day plan.
    zone: int | None

    @property
    def faction(self) -> Faction:
        return RACES[self.race].faction

    @property
    def role(self) -> Role:
        return CLASSES[self.class_id].specs[self.spec].role

    def as_dict(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return values | {"personality": self.personality._asdict()}

    def to_json(self) -> str:
        return json.dumps({"version": PROFILE_VERSION, **self.as_dict()}, separators=(",", ":"))

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        """From the parsed text of `to_json`, without its version."""
        typed: dict[str, Any] = {
            "favourite_region": Region(stored["favourite_region"]),
            "personality": Traits(**stored["personality"]),
            "activities": {Intent(key): weight for key, weight in stored["activities"].items()},
            "regions": {Region(key): weight for key, weight in stored["regions"].items()},
            "professions": tuple(stored["professions"]),
            "keep_items": tuple(stored["keep_items"]),
        }
        for name in ("ground_mounts", "flying_mounts", "companions"):
            typed[name] = {int(spell): weight for spell, weight in stored[name].items()}
        return cls(**{**stored, **typed})
