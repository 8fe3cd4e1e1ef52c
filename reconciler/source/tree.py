"""Values that know where they were written, and the merge of several files' values."""

from collections.abc import Iterable, Sequence
from typing import Any

from reconciler.model.catalog import Levels
from reconciler.model.names import canonical
from reconciler.model.problems import Location, Problem
from reconciler.model.realm.words import CLASS, RACE, ZONE, Words, as_id, fold, quoted

#: The file, then line and column of the key and of its value, counted from 0 as the parser does.
Mark = tuple[str, int, int, int, int]


class Map(dict[str, Any]):
    __slots__ = ("marks",)

    def __init__(self) -> None:
        self.marks: dict[str, Mark] = {}


class Items(list[Any]):
    __slots__ = ("marks",)

    def __init__(self) -> None:
        self.marks: list[Mark] = []


def key_at(mark: Mark) -> Location:
    return Location(mark[0], mark[1] + 1, mark[2] + 1)


def value_at(mark: Mark) -> Location:
    return Location(mark[0], mark[3] + 1, mark[4] + 1)


def defined_twice(key: str, first: Location, again: Location) -> Problem:
    return Problem(again, f"{quoted(key)} is defined twice, first at {first}", "keep one of them")


def merge(maps: Sequence[Map], problems: list[Problem], *, top: bool = True) -> Map:
    """Mappings merge key by key; any other value can be written once."""
    if len(maps) == 1:
        return maps[0]
    holders: dict[str, list[Map]] = {}
    for each in maps:
        for key in each:
            holders.setdefault(key, []).append(each)
    merged = Map()
    for key, having in holders.items():
        first, *others = [each for each in having if each[key] is not None] or having[:1]
        merged[key], merged.marks[key] = first[key], first.marks[key]
        parts = [first[key]]
        for other in others:
            if isinstance(first[key], Map) and isinstance(other[key], Map):
                parts.append(other[key])
            elif not (top and key == "version" and other[key] == first[key]):
                places = key_at(first.marks[key]), key_at(other.marks[key])
                problems.append(defined_twice(key, *places))
        if len(parts) > 1:
            merged[key] = merge(parts, problems, top=False)
    return merged


_KEYED_BY_ID: dict[str | int, Words[int]] = {"zones": ZONE, "races": RACE, "classes": CLASS}


class Finder:
    """Follows a path of keys as the model spells them through a tree as it was typed."""

    def __init__(self, root: Map) -> None:
        self._root = root
        self._spellings: dict[int, dict[str, str]] = {}

    def find(self, path: Iterable[str | int]) -> tuple[Mark | None, bool]:
        """The mark of the last step that is written, and whether that is the path's end."""
        node: Any = self._root
        mark = None
        above: str | int = ""
        for step in path:
            if isinstance(node, Map) and (key := self._typed(node, above, step)) is not None:
                node, mark = node[key], node.marks[key]
            elif isinstance(node, Items) and isinstance(step, int) and step < len(node):
                node, mark = node[step], node.marks[step]
            else:
                # A pool's short form is its target.
                return mark, step == "target" and isinstance(node, str)
            above = step
        return mark, True

    def _typed(self, node: Map, above: str | int, step: str | int) -> str | None:
        if step in node:
            return str(step)
        if id(node) not in self._spellings:
            self._spellings[id(node)] = {plain_key(above, key): key for key in node}
        return self._spellings[id(node)].get(plain_key(above, str(step)))


def plain_key(above: str | int, key: str) -> str:
    if above == "levels" and (level := as_id(key)):
        key = str(Levels(level, level))
    elif words := _KEYED_BY_ID.get(above):
        key = str(words.get(key) or key)
    return fold(canonical(key))
