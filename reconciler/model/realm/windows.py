"""When something holds: hours, weekdays, dates and game events, for every kind of schedule."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import product
from typing import Annotated, Any, NamedTuple, Self, TypeVar

from pydantic import Field, PlainSerializer, model_validator

from reconciler.model.realm.values import MinuteOfDay, Parsed, Section, SetOf, one_of, words_schema
from reconciler.model.realm.words import Refusal, Words, as_id, quoted

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY = Words(
    "day",
    {day[:3]: day[:3] for day in _DAYS},
    {day: day[:3] for day in _DAYS},
)
#: In the order of `datetime.weekday()`.
WEEK = _DAY.names
_MIDNIGHT = 24 * 60
_ONE_DAY = timedelta(days=1)

#: Rows of the world database's `game_event`. A name stands for any of its ids.
EVENTS: Mapping[str, tuple[int, ...]] = {
    "Midsummer Fire Festival": (1,),
    "Winter Veil": (2,),
    "Darkmoon Faire": (3, 4, 5),
    "Darkmoon Faire (Terokkar Forest)": (3,),
    "Darkmoon Faire (Elwynn Forest)": (4,),
    "Darkmoon Faire (Mulgore)": (5,),
    "New Year's Eve": (6,),
    "Lunar Festival": (7,),
    "Love is in the Air": (8,),
    "Noblegarden": (9,),
    "Children's Week": (10,),
    "Harvest Festival": (11,),
    "Hallow's End": (12,),
    "Stranglethorn Fishing Extravaganza": (15,),
    "Gurubashi Arena Booty Run": (16,),
    "Scourge Invasion": (17,),
    "Call to Arms": (18, 19, 20, 21, 53, 54),
    "Call to Arms: Alterac Valley": (18,),
    "Call to Arms: Warsong Gulch": (19,),
    "Call to Arms: Arathi Basin": (20,),
    "Call to Arms: Eye of the Storm": (21,),
    "Call to Arms: Strand of the Ancients": (53,),
    "Call to Arms: Isle of Conquest": (54,),
    "Brewfest": (24,),
    "Pilgrim's Bounty": (26,),
    "Pirates' Day": (50,),
    "Day of the Dead": (51,),
    "Kalu'ak Fishing Derby": (64,),
    "Fireworks Spectacular": (72,),
}
_EVENT = Words(
    "game event",
    {name: name for name in EVENTS},
    {"Feast of Winter Veil": "Winter Veil", "Midsummer": "Midsummer Fire Festival"},
    "use a holiday's name, or the id that the console's `event activelist` shows",
)
_MAX_EVENT = 65_535


def parse_event(value: object) -> str:
    """A holiday's name as `EVENTS` spells it, or else an id's digits."""
    number = as_id(value)
    if number is None:
        return _EVENT(value)
    if not 1 <= number <= _MAX_EVENT:
        raise Refusal(f"no game event has the id {number}", f"ids run from 1 to {_MAX_EVENT}")
    return str(number)


def event_ids(event: str) -> tuple[int, ...]:
    return EVENTS.get(event) or (int(event),)


class Dates(NamedTuple):
    """Both ends are included. With the year 0 it comes every year, and may pass New Year."""

    first: tuple[int, int, int]
    last: tuple[int, int, int]

    def holds(self, day: date) -> bool:
        asked = (day.year if self.first[0] else 0, day.month, day.day)
        if self.first <= self.last:
            return self.first <= asked <= self.last
        return asked >= self.first or asked <= self.last

    def __str__(self) -> str:
        ends = (f"{y:04}-{m:02}-{d:02}".removeprefix("0000-") for y, m, d in self)
        return "..".join(dict.fromkeys(ends))


_DATE = r"(?:(2[0-9]{3})-)?([0-9]{1,2})-([0-9]{1,2})"
_DATES = rf"^{_DATE}(?: *\.\. *{_DATE})?$"
_LEAP_YEAR = 2000


def _day(text: str) -> tuple[int, int, int] | None:
    if found := re.fullmatch(_DATE, text.strip()):
        year, month, day = (int(part or 0) for part in found.groups())
        with suppress(ValueError):
            date(year or _LEAP_YEAR, month, day)
            return year, month, day
    return None


def _dates(value: object) -> Dates:
    start, span, end = str(value).partition("..")
    first, last = _day(start), _day(end if span else start)
    if not (first and last):
        hint = "write month-day for every year, or year-month-day; a span is 12-24..12-26"
        raise Refusal(f"{quoted(value)} is not a date or a span of dates", hint)
    if bool(first[0]) != bool(last[0]):
        raise Refusal(f"only one end of {quoted(value)} has a year", "give both one, or neither")
    if first[0] and last < first:
        raise Refusal(f"{quoted(value)} ends before it starts", "write the earlier date first")
    return Dates(first, last)


def parse_date(value: object) -> date:
    day = _day(str(value))
    if not (day and day[0]):
        raise Refusal(f"{quoted(value)} is not a date", "write year-month-day, such as 2027-03-25")
    return date(*day)


Date = Annotated[
    date,
    Parsed(parse_date, lambda: {"type": "string", "pattern": f"^{_DATE}$"}),
    PlainSerializer(str, when_used="json"),
]
_DatesField = Annotated[
    Dates,
    Parsed(_dates, lambda: {"type": "string", "pattern": _DATES}),
    PlainSerializer(str, when_used="json"),
]
_EventField = Annotated[str, Parsed(parse_event, lambda: words_schema(_EVENT, any_id=True))]


class Moment(NamedTuple):
    """All that decides whether a window is open."""

    #: In the realm's time zone.
    day: date
    minute: int
    #: The ids of the game events that are running.
    events: Set[int] = frozenset()

    @classmethod
    def of(cls, local: datetime, events: Set[int] | None = None) -> "Moment":
        return cls(local.date(), local.hour * 60 + local.minute, events or frozenset())


class When(Section):
    """Open while all that is written holds. Hours that end before they start pass midnight."""

    #: The days that it starts on, as in `WEEK`.
    days: Annotated[SetOf[Annotated[str, one_of(_DAY)]], Field(min_length=1)] = tuple(sorted(WEEK))
    #: Minutes after midnight. None: the whole day.
    from_: MinuteOfDay | None = Field(None, alias="from")
    to: MinuteOfDay | None = None
    #: The dates that it starts on.
    dates: Annotated[SetOf[_DatesField], Field(min_length=1, max_length=400)] | None = None
    event: _EventField | None = None

    @property
    def hours(self) -> tuple[int, int]:
        return self.from_ or 0, _MIDNIGHT if self.to is None else self.to

    def is_open(self, moment: Moment) -> bool:
        if self.event and moment.events.isdisjoint(event_ids(self.event)):
            return False
        days_ago = self._started(moment.minute)
        return days_ago is not None and self.starts_on(moment.day - days_ago * _ONE_DAY)

    def starts_on(self, day: date) -> bool:
        on_date = not self.dates or any(span.holds(day) for span in self.dates)
        return on_date and WEEK[day.weekday()] in self.days

    def covers(self, weekday: int, minute: int) -> bool:
        """By its days and hours alone: on that day (Monday is 0), so many minutes into it."""
        days_ago = self._started(minute)
        return days_ago is not None and WEEK[weekday - days_ago] in self.days

    def describe(self) -> str:
        """Such as `Brewfest, sat sun, 18:00-23:00`."""
        event = self.event and (f"event {self.event}" if self.event.isdigit() else self.event)
        days = [day for day in WEEK if day in self.days] if len(self.days) < len(WEEK) else []
        hours = [] if self.to is None else [f"{at // 60:02}:{at % 60:02}" for at in self.hours]
        parts = (event, " ".join(map(str, self.dates or ())), " ".join(days), "-".join(hours))
        return ", ".join(filter(None, parts)) or "every day"

    def _started(self, minute: int) -> int | None:
        """0 within today's hours, 1 within what is left of yesterday's."""
        start, end = self.hours
        if start < end:
            return 0 if start <= minute < end else None
        if minute >= start:
            return 0
        return 1 if minute < end else None

    @model_validator(mode="after")
    def _says_when(self) -> Self:
        if (self.from_ is None) != (self.to is None):
            lacking = "to" if self.to is None else "from"
            hint = f"add `{lacking}:`, or leave out both for the whole day"
            raise Refusal(f"{lacking} is missing", hint)
        if not self.model_fields_set & When.model_fields.keys():
            raise Refusal("this window doesn't say when", "add from and to, days, dates or event")
        return self

    def model_post_init(self, context: Any, /) -> None:
        # All seven days are the default, which is not stored: without hours nothing would be left.
        whole_week = "days" in self.model_fields_set and len(self.days) == len(WEEK)
        if whole_week and not (self.dates or self.event) and self.from_ is self.to is None:
            self.__dict__.update(from_=0, to=_MIDNIGHT)


W = TypeVar("W", bound=When)


def first_open(windows: Iterable[W], moment: Moment) -> W | None:
    """Where windows overlap, the first wins."""
    return next((window for window in windows if window.is_open(moment)), None)


def distinct_moments(windows: Sequence[When], today: date) -> Iterator[Moment]:
    """A moment for each way in which these can be open together, from today on.

    Game events are tried one at a time, and all at once.
    """
    minutes = sorted({0, *(at % _MIDNIGHT for window in windows for at in window.hours)})
    singly = {frozenset(event_ids(window.event)) for window in windows if window.event}
    events = sorted({frozenset[int](), *singly, frozenset[int]().union(*singly)}, key=sorted)
    kinds_of_day: dict[tuple[bool, ...], date] = {}
    for day in _days_to_try(windows, today):
        starts = (each.starts_on(on) for each in windows for on in (day, day - _ONE_DAY))
        kinds_of_day.setdefault(tuple(starts), day)
    return map(Moment._make, product(kinds_of_day.values(), minutes, events))


def _days_to_try(windows: Sequence[When], today: date) -> list[date]:
    spans = [span for window in windows for span in window.dates or ()]
    days = {today + n * _ONE_DAY for n in range(367 if spans else len(WEEK))}
    ends = {date(*end) for span in spans for end in span if end[0]}
    days |= {end + n * _ONE_DAY for end in ends for n in range(len(WEEK) + 2)}
    return sorted(day for day in days if day >= today)
