"""Names what a player's line is about, by the patterns in topics.toml."""

import re
import tomllib
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from reconciler.residents.languages import ENGLISH, tongue

RUDE, QUESTION, OTHER = "rude", "question", "other"

_ASKING = re.compile(r"(what|why|how|who|when|which|is|are|do|does|did|can|could|would|will)\b")
_SHORTEST_MISTYPED = 4


@lru_cache(maxsize=64)
def topic_of(text: str, language: str | None = None) -> str:
    """English is understood beside the realm's own language, since players mix them."""
    slang = _data()["slang"]
    bare = re.sub("['\u2019]", "", text.casefold())
    words = [slang.get(word, word) for word in re.findall(r"o/|\w+", bare)]
    line = " ".join(words)
    found = _match(line, tongue(language)) or _match(" ".join(map(_as_meant, words)), ENGLISH)
    asks = text.rstrip().endswith(("?", "\uff1f")) or _ASKING.match(line)
    return found or (QUESTION if asks else OTHER)


def _match(line: str, language: str) -> str | None:
    patterns = (each for name in dict.fromkeys((language, ENGLISH)) for each in _patterns(name))
    return next((topic for topic, pattern in patterns if pattern.search(line)), None)


def _as_meant(word: str) -> str:
    if len(word) < _SHORTEST_MISTYPED:
        return word
    alike = [each for each in _data()["mistyped"].split() if each[0] == word[0]]
    return next(iter(get_close_matches(word, alike, n=1, cutoff=0.82)), word)


@cache
def _patterns(language: str) -> list[tuple[str, re.Pattern[str]]]:
    # Chinese is written without spaces.
    form = "{}" if language == "chinese" else r"(?<!\w)({})(?!\w)"
    parts = _data()["parts"]
    return [
        (topic, re.compile(form.format(re.sub(r"<(\w+)>", lambda name: parts[name[1]], pattern))))
        for topic, pattern in _data()[language].items()
    ]


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("topics.toml").read_text("utf-8"))
