"""Reads a file that is nothing but `key: word` lines, as a long list of identities usually is.

The YAML parser spends most of its time making an object for each event, and this is twice as
fast. It never refuses a file: at anything else it gives up, and the parser reads all of it.
"""

import re
from functools import lru_cache
from sys import intern

from reconciler.source.tree import Map

NULLS = frozenset({"", "~", "null", "Null", "NULL"})

# No character of it means anything to YAML, and it is short enough to count as one value.
_WORD = r"\w(?:[\w.'() -]{0,61}[\w.')])?"
_LINE = re.compile(
    rf" *+(?:({_WORD}):(?: ++({_WORD}|\{{[^{{}}]++\}}))?)? *+(?:(?<![^ ])#[ -~\w]*+)?\r?"
)
_PAIR = re.compile(rf" *+({_WORD}): ++({_WORD}) *+")


class _NotPlain(Exception):
    pass


def read_plain(name: str, text: str, most_values: int, most_depth: int) -> tuple[Map, int] | None:
    """The mapping and how many values it has, just as the parser's events would give them."""
    try:
        return _read(name, text.split("\n"), most_values, most_depth)
    except _NotPlain:
        return None


def _read(name: str, lines: list[str], most_values: int, most_depth: int) -> tuple[Map, int]:
    node = root = Map()
    outer: list[tuple[Map, int]] = []
    indent, count = 0, 1
    #: The last key, if it had no value on its own line.
    bare: str | None = None
    # Most lines of a large file are the same as many others.
    for line, parts in enumerate(map(lru_cache(maxsize=1024)(_parts), lines)):
        if parts is None:
            continue
        key, column, value, starts = parts
        if bare and column > indent:
            node.marks[bare] = (*node.marks[bare][:3], line, column)
            outer.append((node, indent))
            inner = node[bare] = Map()
            node, indent = inner, column
        while column < indent:
            node, indent = outer.pop()
        count += 2
        if column != indent or key in node or count > most_values or len(outer) + 2 > most_depth:
            raise _NotPlain
        node.marks[key], bare = (name, line, column, line, starts), None if value else key
        if value in NULLS:
            node[key] = None
        elif value[0] == "{":
            node[key] = _in_braces(name, line, starts, value)
            count += 2 * len(node[key])
        else:
            node[key] = value
    if not root or count > most_values:
        raise _NotPlain
    return root, count


def _parts(line: str) -> tuple[str, int, str, int] | None:
    """The key and the value, each with its column. None for a line that has neither."""
    match = _LINE.fullmatch(line)
    if match is None:
        raise _NotPlain
    key, value = match.groups("")
    starts = match.start(2) if value else match.end(1) + 1
    return (intern(key), match.start(1), intern(value), starts) if key else None


def _in_braces(name: str, line: int, column: int, text: str) -> Map:
    node = Map()
    for part in text[1:-1].split(","):
        pair = _PAIR.fullmatch(part)
        if not pair or pair[1] in node:
            raise _NotPlain
        key, value = map(intern, pair.groups())
        node[key] = None if value in NULLS else value
        node.marks[key] = (name, line, column + 1 + pair.start(1), line, column + 1 + pair.start(2))
        column += 1 + len(part)
    return node
