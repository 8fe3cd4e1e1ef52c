"""The realm file's `realm`."""

from datetime import date
from typing import Annotated

from pydantic import Field, field_validator

from reconciler.model.catalog import MAX_LEVEL
from reconciler.model.eras import Era
from reconciler.model.realm.values import Label, Level, Section, TimeZone, one_of
from reconciler.model.realm.windows import Date
from reconciler.model.realm.words import Refusal, enum_words

_ERA = enum_words("era", Era, vanilla=Era.CLASSIC, wrath=Era.WOTLK)
EraName = Annotated[Era, one_of(_ERA)]


class Phase(Section):
    """Another era, from midnight in the realm's time zone."""

    from_: Date = Field(alias="from")
    era: EraName


class RealmInfo(Section):
    """The realm as a whole. The same files and seed give the same characters."""

    name: Label | None = None
    seed: Annotated[int, Field(ge=0, le=2**63 - 1)] = 0
    #: None: the machine's.
    timezone: TimeZone | None = None
    max_level: Level = MAX_LEVEL
    #: Until the first phase.
    era: EraName = Era.WOTLK
    #: In order of date.
    phases: Annotated[tuple[Phase, ...], Field(max_length=100)] = ()

    @property
    def eras(self) -> list[Era]:
        """Each that the realm ever has, the oldest first."""
        named = {self.era, *(phase.era for phase in self.phases)}
        return [era for era in Era if era in named]

    def era_on(self, day: date) -> Era:
        return next((phase.era for phase in reversed(self.phases) if phase.from_ <= day), self.era)

    @field_validator("phases")
    @classmethod
    def _one_a_day(cls, phases: tuple[Phase, ...]) -> tuple[Phase, ...]:
        days = [phase.from_ for phase in phases]
        if twice := next((day for day in days if days.count(day) > 1), None):
            raise Refusal(f"two phases start on {twice}", "remove one, or change its date")
        return tuple(sorted(phases, key=lambda phase: phase.from_))
