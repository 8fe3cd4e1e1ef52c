"""Turns the words of a realm file into ids, whatever their letter case and spacing."""

import json
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from enum import Enum
from functools import cache, lru_cache
from pathlib import Path
from typing import Generic, TypeVar

from reconciler.model.catalog import CLASSES, COMPANIONS, PROFESSIONS, RACES, ZONES

T = TypeVar("T")
E = TypeVar("E", bound=Enum)

MAX_ID = 2**31 - 1
_PUNCTUATION = re.compile(r"[\s_\-'’:()]")
_ID = re.compile(r"[0-9]{1,10}")
_MOST_LISTED = 15


class Refusal(ValueError):
    """A value that can't be accepted. `twice` holds the keys that turned out to be the same."""

    def __init__(
        self, message: str, hint: str | None = None, twice: Iterable[tuple[str, str]] = ()
    ) -> None:
        super().__init__(message)
        self.hint = hint
        self.twice = tuple(twice)


def same_keys(keys: Iterable[tuple[object, str]]) -> Refusal:
    """For a mapping that has one key in two spellings. Takes each key's meaning and spelling."""
    first: dict[object, str] = {}
    pairs = [(first.setdefault(meaning, typed), typed) for meaning, typed in keys]
    return Refusal("defined twice", twice=[(once, again) for once, again in pairs if once != again])


def fold(word: str) -> str:
    return _PUNCTUATION.sub("", word).casefold()


def quoted(value: object) -> str:
    """A value as a message shows it: short, and on one line."""
    if value is None:
        return "nothing"
    if isinstance(value, dict | list):
        return "a list" if isinstance(value, list) else "a mapping"
    text = str(value)
    return repr(text if len(text) <= 40 else f"{text[:40]}…")


@lru_cache(maxsize=256)
def suggest(word: str, known: tuple[str, ...]) -> str | None:
    """The nearest of `known`, or all of them where they are few."""
    folded = {fold(name): name for name in known}
    typed = fold(word[:60])
    close = get_close_matches(typed, folded, n=1, cutoff=0.7) or [
        name for name in folded if len(typed) > 2 and typed in name
    ]
    if close:
        return f"did you mean {folded[close[0]]!r}?"
    return f"use one of: {', '.join(known)}" if 0 < len(known) <= _MOST_LISTED else None


def as_id(value: object) -> int | None:
    text = str(value)
    return int(text) if _ID.fullmatch(text) and int(text) <= MAX_ID else None


class Words(Generic[T]):
    """The names of one kind of thing. Its id stands for a name too."""

    def __init__(
        self,
        what: str,
        names: Mapping[str, T],
        aliases: Mapping[str, T] | None = None,
        otherwise: str | None = None,
    ) -> None:
        self.what = what
        self.names = tuple(names)
        self.spellings = {
            **names,
            **(aliases or {}),
            **{str(value): value for value in names.values()},
        }
        self._folded = {fold(word): value for word, value in self.spellings.items()}
        self._otherwise = otherwise

    def __call__(self, word: object) -> T:
        if not isinstance(word, str | int):
            raise Refusal(f"expected one {self.what}, found {quoted(word)}", self._hint(""))
        found = self.get(str(word))
        if found is None:
            raise Refusal(f"unknown {self.what} {quoted(word)}", self._hint(str(word)))
        return found

    def get(self, word: str) -> T | None:
        if word in self.spellings:
            return self.spellings[word]
        # Only names are folded: without their dashes, -1 and 1-1 would pass for ids.
        return None if (folded := fold(word)).isdigit() else self._folded.get(folded)

    def or_any_id(self, word: object) -> T | int:
        return as_id(word) or self(word)

    def _hint(self, word: str) -> str | None:
        return suggest(word, self.names) or self._otherwise


def enum_words(what: str, kind: type[E], **aliases: E) -> Words[E]:
    return Words(what, {member.name.lower(): member for member in kind}, aliases)


RACE = Words("race", {race.name.lower(): race.id for race in RACES.values()}, {"forsaken": 5})
CLASS = Words("class", {each.name.lower(): each.id for each in CLASSES.values()}, {"dk": 6})
PROFESSION = Words("profession", {each.name.lower(): each.id for each in PROFESSIONS.values()})
COMPANION = Words("companion", {name: spell for spell, name in COMPANIONS.items()})
ZONE = Words(
    "zone",
    {zone.name: zone.id for zone in ZONES.values()},
    {zone.name.removeprefix("The ").removesuffix(" City"): zone.id for zone in ZONES.values()},
    "use its area id, or a name that `realmctl zones` lists",
)

_SPEC_NICKNAMES = {
    "Protection": "prot",
    "Retribution": "ret",
    "Restoration": "resto",
    "Discipline": "disc",
    "Feral (bear)": "bear",
    "Feral (cat)": "cat",
}
#: By class.
SPECS = {
    each.id: Words(
        f"{each.name.lower()} spec",
        {spec.name.lower(): spec.index for spec in each.specs},
        {_SPEC_NICKNAMES.get(spec.name, spec.name): spec.index for spec in each.specs},
    )
    for each in CLASSES.values()
}


@cache
def hook_events() -> Mapping[str, Words[int]]:
    """By family. PLAYER_EVENT_ON_LOGIN is also `on_login` and `login`."""
    families = json.loads((Path(__file__).parents[1] / "data" / "hooks.json").read_bytes())[
        "families"
    ]
    words = {}
    for family, events in families.items():
        short = {_short_event(family, name): id_ for name, id_ in events.items()}
        words[family] = Words(
            f"{family} event",
            short,
            {**events, **{f"on_{name}": id_ for name, id_ in short.items()}},
            "use a name or number from ALE's Hooks.h that fires and decides nothing",
        )
    return words


def _short_event(family: str, name: str) -> str:
    return re.sub(r"_(event_)?on_|_event_", "_", name.lower(), count=1).removeprefix(f"{family}_")


def parse_hook(family: object, event: object) -> tuple[str, int]:
    known = Words("hook family", {name: name for name in hook_events()})(family)
    return known, hook_events()[known](event)
