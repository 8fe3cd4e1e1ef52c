"""Makes names that sound like their race, from the grammars in names.toml."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from reconciler.plan.generate.dice import Dice, derive

_SHORTEST, _LONGEST = 4, 12
_GENDERS = ("male", "female")
_AWKWARD = re.compile(
    r"""
      (.)\1\1 | gm$                                # the server refuses these
    | (..+)\2 | [aeiou]{4}                         # stutters and yawns
    | [^aeiouy](?: h?[^aeiouyh]h?[^aeiouyh]h?[^aeiouyh] | h[^aeiouy]h )  # consonant pile-ups
    | [gkx][jx] | kg | gk | x[kz] | j[^aeiouy] | fv | hh | ww        # joints that trip the tongue
    """,
    re.VERBOSE,
)

#: The words that each part of a name is chosen from.
_Form = tuple[list[str], ...]


class _Grammars(NamedTuple):
    forms: dict[tuple[int, int], list[_Form]]
    refused_fragments: re.Pattern[str]
    refused_names: frozenset[str]


def name_candidates(race: int, gender: int, seed: int) -> Iterator[str]:
    """An endless stream of valid names; the caller takes the first that is free."""
    grammars = _grammars()
    forms = grammars.forms[race, gender]
    dice = Dice(derive(seed, "name"))
    while True:
        name = "".join([dice.choice(words) for words in dice.choice(forms)])
        if (
            _SHORTEST <= len(name) <= _LONGEST
            and name not in grammars.refused_names
            and not _AWKWARD.search(name)
            and not grammars.refused_fragments.search(name)
        ):
            yield name.capitalize()


@cache
def _grammars() -> _Grammars:
    cultures = tomllib.loads(files(__package__).joinpath("names.toml").read_text("utf-8"))
    refused = cultures.pop("refused")
    forms = {
        (culture["race"], gender): [
            tuple((culture.get(f"{word}_{part}") or culture[part]).split() for part in form.split())
            for form in culture["forms"]
        ]
        for culture in cultures.values()
        for gender, word in enumerate(_GENDERS)
    }
    fragments = re.compile("|".join(refused["fragments"].split()))
    return _Grammars(forms, fragments, frozenset(refused["names"].split()))
