"""YAML to values with positions, built from the parser's events.

ruamel's own loaders are eight times slower, keep no positions, and crash on deep nesting. Scalars
stay text, since the model knows which of them are numbers; only an unquoted null becomes None.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from sys import intern
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from reconciler.model.problems import Location, Problem
from reconciler.source.files import RealmFile
from reconciler.source.tree import Items, Map, defined_twice, key_at

MAX_DEPTH = 16
MAX_VALUES = 1_000_000
#: A long text counts as several values, so that aliases can't multiply it for free.
CHARACTERS_PER_VALUE = 64
#: The pure parser takes a second for this much.
_MAX_PURE_CHARACTERS = 200_000

_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_QUOTE_IT = "put the text in quotes"
_SYNTAX_HINTS = {
    "unexpected ':'": 'inside brackets, put a value with a colon in quotes: "18:00"',
    "mapping values are not allowed": "check the indentation, and quote text that holds a colon",
    "quoted scalar": "close the quote; inside double quotes, a backslash starts an escape",
    "block scalar": _QUOTE_IT,
    "cannot start any token": _QUOTE_IT,
    "flow": "check the commas, and that every bracket is closed",
}


class Unreadable(Exception):
    """The rest of this file can't be read."""

    def __init__(self, at: Location, message: str, hint: str) -> None:
        self.problem = Problem(at, message, hint)


class TooLarge(Unreadable):
    """Nor can any file after it."""


@dataclass(slots=True)
class Reader:
    """Reads the files of one realm, which share a limit."""

    problems: list[Problem]
    values: int = 0

    def documents(self, file: RealmFile) -> list[Map]:
        text = _decode(file)
        try:
            try:
                return self._build(file.name, iter(CParser(text).get_event, None))
            except MarkedYAMLError as error:
                # The C parser refuses {from: 18:00}, which is valid YAML.
                if "unexpected ':'" not in str(error.problem) or len(text) > _MAX_PURE_CHARACTERS:
                    raise
                return self._build(file.name, YAML(typ="safe", pure=True).parse(text))
        except MarkedYAMLError as error:
            raise _syntax_error(file.name, text, error) from None
        except ReaderError as error:
            at = _place(file.name, text[: max(text.find(chr(error.character)), 0)])
            message = f"the control character U+{error.character:04X} is not allowed"
            raise Unreadable(at, message, "remove it, and save the file as UTF-8") from None

    def _build(self, name: str, stream: Iterable[Any]) -> list[Map]:
        # One loop with no calls on its common path: a large realm has half a million events.
        scalar, alias = events.ScalarEvent, events.AliasEvent
        opens = {events.MappingStartEvent: Map, events.SequenceStartEvent: Items}
        closes = (events.MappingEndEvent, events.SequenceEndEvent)
        problems: list[Problem] = []
        anchors: dict[str, tuple[Any, int, int]] = {}
        stack: list[tuple[Any, Any, Any, int, int]] = []
        documents = Items()
        node: Any = documents
        key: Any = None
        value: Any
        count, deepest = self.values, 0

        for event in stream:
            kind = type(event)
            if kind is scalar:
                value = event.value
                size = 1 + len(value) // CHARACTERS_PER_VALUE
                count += size
                if event.ctag or event.anchor:
                    _refuse_tag(name, event)
                    anchors[event.anchor] = (_scalar(event), size, 0)
                if key is None and type(node) is Map:
                    key = event
                    continue
                value = None if value in _NULLS and not event.style else intern(value)
            elif kind in closes:
                value = node
                if type(value) is Map and "<<" in value:
                    _inherit(value)
                node, key, event, before, outer_deepest = stack.pop()
                if event.anchor:
                    anchors[event.anchor] = (value, count - before, deepest - len(stack))
                deepest = max(deepest, outer_deepest)
            elif kind in opens or kind is alias:
                if key is None and type(node) is Map:
                    raise Unreadable(_at(name, event), "a key must be plain text", _QUOTE_IT)
                if kind is alias:
                    value, size, height = _anchored(name, event, anchors)
                    count += size
                    deepest = max(deepest, len(stack) + height)
                else:
                    _refuse_tag(name, event)
                    stack.append((node, key, event, count, deepest))
                    node, key, deepest = opens[kind](), None, len(stack)
                    count += 1
                if deepest > MAX_DEPTH:
                    message = f"nested more than {MAX_DEPTH} levels deep"
                    raise Unreadable(_at(name, event), message, "no realm file needs that many")
                if kind is not alias:
                    continue
            else:
                continue

            if count > MAX_VALUES:
                message = f"the realm has more than {MAX_VALUES:,} values, with aliases written out"
                raise TooLarge(_at(name, event), message, "put what is repeated in a recipe")
            start = event.start_mark
            if key is None:
                node.append(value)
                node.marks.append((name, start.line, start.column, start.line, start.column))
                continue
            word, at = intern(key.value), key.start_mark
            if word in node:
                problems.append(defined_twice(word, key_at(node.marks[word]), _at(name, key)))
            else:
                node[word] = value
                node.marks[word] = (name, at.line, at.column, start.line, start.column)
            key = None

        self.values = count
        self.problems += problems
        return _mappings(documents)


def _scalar(event: Any) -> str | None:
    return None if event.value in _NULLS and not event.style else str(event.value)


def _at(name: str, event: Any) -> Location:
    return Location(name, event.start_mark.line + 1, event.start_mark.column + 1)


def _place(name: str, before: str) -> Location:
    return Location(name, before.count("\n") + 1, len(before) - before.rfind("\n"))


def _refuse_tag(name: str, event: Any) -> None:
    if event.ctag:
        hint = "remove it, or put text that starts with ! in quotes"
        raise Unreadable(_at(name, event), "YAML tags are not supported", hint)


def _anchored(
    name: str, event: Any, anchors: dict[str, tuple[Any, int, int]]
) -> tuple[Any, int, int]:
    """The value, how many values it holds, and how deep it is."""
    if event.anchor not in anchors:
        hint = f"define &{event.anchor} earlier in this file, or put the text in quotes"
        raise Unreadable(_at(name, event), f"unknown alias *{event.anchor}", hint)
    return anchors[event.anchor]


def _inherit(node: Map) -> None:
    """Resolves `<<: *other`. What the mapping writes itself wins, and then the first alias."""
    bases, mark = node.pop("<<"), node.marks.pop("<<")
    for base in bases if isinstance(bases, Items) else [bases]:
        if not isinstance(base, Map):
            raise Unreadable(key_at(mark), "only a mapping can be merged", "write `<<: *anchor`")
        for key in base:
            if key not in node:
                node[key], node.marks[key] = base[key], base.marks[key]


def _mappings(documents: Items) -> list[Map]:
    for document, mark in zip(documents, documents.marks, strict=True):
        if not isinstance(document, Map | None):
            hint = "write `key: value` pairs such as `version: 1`, with a space after each colon"
            raise Unreadable(key_at(mark), "a realm file must be a mapping of sections", hint)
    return [document for document in documents if document]


def _decode(file: RealmFile) -> str:
    try:
        return file.content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        at = _place(file.name, error.object[: error.start].decode())
        raise Unreadable(at, "the file is not UTF-8", "save it with the encoding UTF-8") from None


def _syntax_error(name: str, text: str, error: MarkedYAMLError) -> Unreadable:
    mark = error.problem_mark
    message = f"invalid YAML: {error.problem}"
    if error.context and error.context_mark and error.context_mark.line != mark.line:
        message += f", {error.context} from line {error.context_mark.line + 1}"
    line = "".join(text.split("\n")[mark.line : mark.line + 1])
    if any(marker in text for marker in ("\n<<<<<<< ", "\n>>>>>>> ")):
        hint = "the file holds a git merge conflict: resolve it"
    elif line.startswith("```"):
        hint = "remove the Markdown fence"
    elif "\xa0" in "".join(text.split("\n")[max(mark.line - 1, 0) : mark.line + 1]):
        hint = "there is a non-breaking space on or just above this line: use an ordinary one"
    elif "\t" in line[: mark.column + 1]:
        hint = "indent with spaces, not tabs"
    else:
        said = f"{error.context} {error.problem}"
        hints = (hint for cause, hint in _SYNTAX_HINTS.items() if cause in said)
        hint = next(hints, "check the indentation, and that each key ends with a colon")
    return Unreadable(Location(name, mark.line + 1, mark.column + 1), message, hint)
