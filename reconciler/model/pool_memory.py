"""What the pools remember between passes, since neither the file nor the game shows it."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from reconciler.model.eras import Era


class KnownHuman(NamedTuple):
    level: int
    #: When it was first seen, and to within an hour when last.
    since: float
    seen_at: float
    #: It has played for long enough that `follow_humans` goes by it.
    followed: bool


class PoolMemory(NamedTuple):
    #: The era that the pools were last shaped for. None for a realm without phases.
    era: Era | None = None
    #: The keys of bots for which a change of their pool's shape has left no place.
    benched: frozenset[str] = frozenset()
    #: By guid.
    humans: Mapping[int, KnownHuman] = {}

    def to_stored(self) -> dict[str, Any]:
        humans = [[guid, *human] for guid, human in sorted(self.humans.items())]
        return {"era": self.era, "benched": sorted(self.benched), "humans": humans}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any] | None) -> Self:
        if not stored:
            return cls()
        humans = {guid: KnownHuman(*rest) for guid, *rest in stored["humans"]}
        return cls(stored["era"] and Era(stored["era"]), frozenset(stored["benched"]), humans)
