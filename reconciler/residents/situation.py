"""All that a provider is told. Whatever has no field here can reach no prompt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reconciler.model.day import Intent
from reconciler.model.memory import Bond, Memory
from reconciler.model.profile import Profile
from reconciler.residents.choices import Options

_SPANS = (("day", 86_400), ("hour", 3600), ("minute", 60))


class Person(NamedTuple):
    """A human's character."""

    name: str
    level: int
    place: str


class Heard(NamedTuple):
    speaker: Person
    text: str
    whispered: bool
    time: float


@dataclass(frozen=True, slots=True)
class Situation:
    profile: Profile
    level: int
    place: str
    doing: Intent | None
    #: It is still on the last thing that it chose.
    on_errand: bool
    now: float
    bonds: Sequence[Bond]
    #: Oldest first.
    memories: Sequence[Memory]
    #: What prompted this decision, if a human did.
    heard: Heard | None
    #: A human in the same zone.
    company: Person | None
    options: Options
    #: A few of the zones that it may go to, which suit it.
    outings: Sequence[str]
    #: Differs by identity and by decision.
    seed: int

    def affinity_for(self, name: str) -> float | None:
        return next((bond.affinity for bond in self.bonds if bond.other == name), None)

    def ago(self, memory: Memory) -> str:
        for unit, seconds in _SPANS:
            if (count := int((self.now - memory.time) // seconds)) > 1:
                return f"{count} {unit}s ago"
        return "a moment ago"
