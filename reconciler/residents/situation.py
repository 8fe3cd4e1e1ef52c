"""All that a provider is told. Whatever has no field here can reach no prompt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reconciler.model.day import Intent
from reconciler.model.memory import Bond, Memory
from reconciler.model.profile import Profile
from reconciler.residents.choices import Act, Options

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
    #: `party`, `raid` or `guild`, if it was said in one of those.
    channel: str | None = None
    #: It was meant for this resident, and not only overheard.
    direct: bool = False

    @property
    def answered_by(self) -> Act:
        if self.channel:
            return Act.GUILD if self.channel == Act.GUILD else Act.PARTY
        return Act.WHISPER if self.whispered else Act.SAY


class News(NamedTuple):
    """Something that has just happened, and is worth a remark."""

    #: `boss`, `wipe`, `level`, `own_level` or `greeting`.
    kind: str
    #: The human that it is shared with.
    human: Person
    told_by: Act
    #: The boss's name, or the level.
    about: str = ""


class Surroundings(NamedTuple):
    """What isn't known is left empty."""

    time_of_day: str = ""
    weather: str = ""
    festivals: Sequence[str] = ()
    #: The names of the others in its group.
    party: Sequence[str] = ()
    #: `director.context`.
    context: str = ""
    #: What its day holds next, and where.
    later: tuple[Intent, str] | None = None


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
    news: News | None = None
    surroundings: Surroundings = Surroundings()  # noqa: RUF009
    language: str | None = None
    #: Whether it would accept an invitation from whoever is speaking.
    would_join: bool = True

    def affinity_for(self, name: str) -> float | None:
        return next((bond.affinity for bond in self.bonds if bond.other == name), None)

    def ago(self, memory: Memory) -> str:
        for unit, seconds in _SPANS:
            if (count := int((self.now - memory.time) // seconds)) > 1:
                return f"{count} {unit}s ago"
        return "a moment ago"
