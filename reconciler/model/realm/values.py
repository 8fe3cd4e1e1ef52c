"""The kinds of value in a realm file.

YAML hands over every scalar as text, and the field decides what it is. So a quoted number is a
number, and a guild named 1.10 keeps its name.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Annotated, Any, TypeVar
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from reconciler.model.catalog import MAX_LEVEL, Levels
from reconciler.model.hooks import Hook
from reconciler.model.names import MAX_LENGTH, MIN_LENGTH, canonical, name_problem
from reconciler.model.realm.words import (
    CLASS,
    MAX_ID,
    RACE,
    ZONE,
    Refusal,
    Words,
    hook_events,
    parse_hook,
    quoted,
    same_keys,
    suggest,
)

K = TypeVar("K")
V = TypeVar("V")

MAX_TARGET = 5000
DAY_S = 86_400


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        str_strip_whitespace=True,
        allow_inf_nan=False,
        serialize_by_alias=True,
        # Sections are built as parts of the realm, and not a second time each on import.
        defer_build=True,
    )

    @classmethod
    @cache
    def written_keys(cls) -> dict[str, Any]:
        """The type of each field, by its key in the file."""
        return {field.alias or name: field.annotation for name, field in cls.model_fields.items()}

    @model_validator(mode="before")
    @classmethod
    def _empty_is_absent(cls, data: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            known = cls.written_keys()
            return {k: v for k, v in data.items() if v is not None or k not in known}
        return {} if data is None else data


def _any_spelling(words: Iterable[str]) -> str:
    """A pattern for JSON Schema, which has no flag for letter case."""

    def spell(word: str) -> str:
        return "[ _':()-]*".join(
            "".join(f"[{c.upper()}{c}]" if c.isalpha() else c for c in part)
            for part in re.split("[^a-z0-9]+", word.lower())
        )

    return f"^({'|'.join(sorted(set(map(spell, words))))})$"


def words_schema(*kinds: Words[Any], any_id: bool = False) -> dict[str, Any]:
    """Editors complete from the `enum`, and the pattern lets other spellings pass."""
    spellings = [word for kind in kinds for word in kind.spellings]
    forms: list[dict[str, Any]] = [
        {"enum": list(dict.fromkeys(name for kind in kinds for name in kind.names))},
        {"type": "string", "pattern": _any_spelling(spellings)},
    ]
    if any_id:
        forms.append({"type": ["integer", "string"], "pattern": "^[0-9]+$"})
    elif ids := sorted({int(word) for word in spellings if word.isdigit()}):
        forms.append({"type": "integer", "minimum": ids[0], "maximum": ids[-1]})
    return {"anyOf": forms}


class Parsed:
    """Marks a field that `parse` reads, and that people type as `schema` says."""

    def __init__(self, parse: Callable[[Any], Any], schema: Callable[[], dict[str, Any]]) -> None:
        self._parse = parse
        self._schema = schema

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return {"type": "function-plain", "function": {"type": "no-info", "function": self._parse}}

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, Any]:
        return self._schema()


def one_of(words: Words[Any], *, any_id: bool = False) -> Parsed:
    return Parsed(words.or_any_id if any_id else words, lambda: words_schema(words, any_id=any_id))


def _character_name(value: object) -> str:
    if not isinstance(value, str):
        hint = "put a name such as Null in quotes" if value is None else None
        raise Refusal(f"expected a character's name, found {quoted(value)}", hint)
    if problem := name_problem(value.strip()):
        raise Refusal(f"the server refuses the name {quoted(value)}", problem)
    # Most are written as the server stores them, which is quicker to see than to work out.
    is_stored_form = value.isascii() and value.isalpha() and value.istitle()
    return value if is_stored_form else canonical(value.strip())


_BAND = r"^([0-9]{1,3})(?: *[-–] *([0-9]{1,3}))?$"


def _levels(value: object) -> Levels:
    band = re.match(_BAND, str(value))
    if band:
        levels = Levels(int(band[1]), int(band[2] or band[1]))
        if 1 <= levels.low <= levels.high <= MAX_LEVEL:
            return levels
    raise Refusal(
        f"{quoted(value)} is not a band of levels",
        f"write one level, or low-high such as 10-20, within 1-{MAX_LEVEL}",
    )


_TIME = r"^(([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00)$"


def _minute_of_day(value: object) -> int:
    if not isinstance(value, str) or not re.match(_TIME, value):
        raise Refusal(f"{quoted(value)} is not a time of day", 'use 24 hours, such as "18:00"')
    hours, minutes = value.split(":")
    return int(hours) * 60 + int(minutes)


def _timezone(name: str) -> str:
    # Asking ZoneInfo would accept what only this machine's disk happens to hold, in its case.
    known = {zone.lower(): zone for zone in sorted(available_timezones() - {"localtime"})}
    if found := known.get(name.lower().replace(" ", "_")):
        return found
    hint = suggest(name, tuple(known.values())) or "use a name such as Europe/Berlin"
    raise Refusal(f"unknown time zone {quoted(name)}", hint)


def _hook(value: object) -> Hook:
    if not isinstance(value, dict) or len(value) != 1:
        raise Refusal("a hook is one `family: event`", "write it as `- player: duel_end`")
    return parse_hook(*next(iter(value.items())))


def _hook_schema() -> dict[str, Any]:
    properties = {
        family: {"anyOf": [{"enum": list(events.names)}, {"type": ["integer", "string"]}]}
        for family, events in hook_events().items()
    }
    return {
        "type": "object",
        "properties": properties,
        "additionalProperties": False,
        "minProperties": 1,
        "maxProperties": 1,
    }


def _keyed(value: Any, handler: ValidatorFunctionWrapHandler) -> dict[Any, Any]:
    """Sorted, so that the files' order never shows in a plan."""
    entries = handler(value)
    if len(entries) < len(value):
        raise same_keys((next(iter(handler({key: each}))), key) for key, each in value.items())
    return dict(sorted(entries.items()))


def _equal_weights(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(item, str | int) for item in value):
        return dict.fromkeys(map(str, value), 1)
    return value


def _some_weight(weights: Mapping[Any, float]) -> Mapping[Any, float]:
    if weights and not any(weights.values()):
        raise Refusal("every weight is zero", "give at least one a weight above zero")
    return weights


def _distinct(items: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(sorted(set(items)))


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Count = Annotated[int, Field(ge=0, le=1_000_000_000)]
Level = Annotated[int, Field(ge=1, le=MAX_LEVEL)]
Target = Annotated[int, Field(ge=0, le=MAX_TARGET)]
Percent = Annotated[float, Field(ge=0, le=100)]
Weight = Annotated[float, Field(ge=0, le=1_000_000)]
GameId = Annotated[int, Field(ge=1, le=MAX_ID)]
Line = Annotated[str, Field(min_length=1, pattern=r"^[^\x00-\x1f]*$")]
Label = Annotated[Line, Field(max_length=100)]
Prose = Annotated[str, Field(max_length=2000)]
RecipeName = Annotated[Line, Field(max_length=64), AfterValidator(str.lower)]
TimeZone = Annotated[Label, AfterValidator(_timezone)]
RaceId = Annotated[int, one_of(RACE)]
ClassId = Annotated[int, one_of(CLASS)]
ZoneId = Annotated[int, one_of(ZONE, any_id=True)]
Name = Annotated[
    str,
    Parsed(
        _character_name,
        lambda: {"type": "string", "minLength": MIN_LENGTH, "maxLength": MAX_LENGTH},
    ),
]
Band = Annotated[
    Levels,
    Parsed(_levels, lambda: {"type": ["string", "integer"], "pattern": _BAND}),
    PlainSerializer(str, when_used="json"),
]
MinuteOfDay = Annotated[
    int,
    Parsed(_minute_of_day, lambda: {"type": "string", "pattern": _TIME}),
    PlainSerializer(lambda minute: f"{minute // 60:02}:{minute % 60:02}", when_used="json"),
]
AleHook = Annotated[
    Hook,
    Parsed(_hook, _hook_schema),
    PlainSerializer(lambda hook: dict([hook]), when_used="json"),
]

Keyed = Annotated[dict[K, V], WrapValidator(_keyed)]
#: A plain list gives each entry the same weight.
Weights = Annotated[Keyed[K, Weight], BeforeValidator(_equal_weights), AfterValidator(_some_weight)]
#: Sorted, each once. A single value needs no brackets.
SetOf = Annotated[tuple[K, ...], BeforeValidator(_listed), AfterValidator(_distinct)]
