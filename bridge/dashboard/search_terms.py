"""Reads a search of the roster as terms, each of which is about the field that it names."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any
from unicodedata import normalize

from reconciler.model.catalog import CLASSES, RACES, ZONES, Faction, Role

Term = Callable[[Any], bool]

_VALUES: dict[str, list[str]] = {
    "zone": [zone.name for zone in ZONES.values() if zone.parent is None],
    "spec": [spec.name for each in CLASSES.values() for spec in each.specs],
    "class_name": [each.name for each in CLASSES.values()],
    "race": [race.name for race in RACES.values()],
    "role": list(Role),
    "faction": list(Faction),
}
_FIELD_OF = {value.casefold(): field for field, values in _VALUES.items() for value in values}
# The longest first, so that `blood elf` is a race and not a spec with a word left over.
_KNOWN = "|".join(map(re.escape, sorted(_FIELD_OF, key=len, reverse=True)))
_TERM = re.compile(rf"(?:({_KNOWN})|(\d{{1,3}})(?:[-–](\d{{1,3}}))?|(\S+))(?: |$)")


def parse_search(text: str) -> list[Term]:
    terms: list[Term] = []
    plain = " ".join(normalize("NFC", text).casefold().split())
    for known, low, high, word in _TERM.findall(re.sub(r"\blevel (?=\d)", "", plain)):
        if low:
            terms.append(partial(_has_level, int(low), int(high or low)))
        else:
            terms.append(partial(_has_value, known) if known else partial(_has_word, word))
    return terms


def _has_level(low: int, high: int, member: Any) -> bool:
    return bool(low <= member.level <= high)


def _has_value(value: str, member: Any) -> bool:
    return value in (getattr(member, _FIELD_OF[value]).casefold(), member.name.casefold())


def _has_word(word: str, member: Any) -> bool:
    """Any part of a name, or the start of another word."""
    rest = f" {member.faction} {member.race} {member.spec} {member.class_name} {member.zone}"
    return word in member.name.casefold() or f" {word}" in rest.casefold().replace("(", "")
