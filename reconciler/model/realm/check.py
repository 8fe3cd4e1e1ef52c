"""Checks the values read from a realm's files, and finds every error in one run."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, get_args, get_origin

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from reconciler.model.realm.document import VERSION, Realm
from reconciler.model.realm.rules import SHAPE_FIELDS, Finding, KeyPath, broken_rules
from reconciler.model.realm.team_rules import broken_team_rules
from reconciler.model.realm.values import Section
from reconciler.model.realm.words import ZONE, Refusal, quoted, suggest

#: Pydantic's last step in a path, when the error is in a key.
_IN_KEY = "[key]"
#: Taking out a value can spoil what holds it, and that what holds it in turn.
_MOST_PASSES = 6

#: What was expected and how to write it, by the first word of pydantic's kind of error.
_EXPECTED = {
    "int": ("a whole number", "write digits only, with no unit"),
    "float": ("a number", "write it like 3 or 0.5, with no unit"),
    "finite": ("a number", "write it like 3 or 0.5"),
    "bool": ("true or false", None),
    "string": ("text", "put it in quotes if it holds a colon or starts with a bracket"),
    "tuple": ("a list", "write it like [a, b]"),
    "dict": ("a mapping", "write `key: value` pairs, with a space after each colon"),
    "model": ("a mapping", "write `key: value` pairs, with a space after each colon"),
}
_BOUNDS = {
    "greater_than": "must be above {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "string_too_long": "can have at most {max_length} characters",
    "string_too_short": "can't be empty",
    "string_pattern_mismatch": "must be one line of text",
    "too_short": "can't be empty",
}


def check(data: dict[str, Any]) -> tuple[Realm | None, list[Finding]]:
    """The realm is None unless all that was found are warnings."""
    realm, findings = _validate(data)
    if realm is None:
        return None, [*findings, *_errors_behind(_copy(data), findings)]
    findings = [*broken_rules(realm), *broken_team_rules(realm)]
    return (realm if all(finding.warning for finding in findings) else None), findings


def _validate(data: dict[str, Any]) -> tuple[Realm | None, list[Finding]]:
    try:
        return Realm.model_validate(data), []
    except ValidationError as failure:
        errors = failure.errors(include_url=False)
    return None, [finding for error in errors for finding in _explain(error)]


def _errors_behind(data: dict[str, Any], wrong: list[Finding]) -> Iterator[Finding]:
    """Rules need a whole realm, so take out what is wrong until the rest makes one."""
    spoiled = {_shape(finding.path) for finding in wrong} - {None}
    for _ in range(_MOST_PASSES):
        for finding in wrong:
            # What lacks a required value goes as a whole.
            _remove(data, finding.path[:-1] if finding.may_be_elsewhere else finding.path)
        realm, wrong = _validate(data | {"version": VERSION})
        # Any other new error comes from what was taken out.
        yield from (finding for finding in wrong if finding.first)
        if realm is not None:
            rules = broken_rules(realm)
            yield from (f for f in rules if not f.warning and _shape(f.path) not in spoiled)
            return


def _shape(path: KeyPath) -> KeyPath | None:
    """The pool or zone on a path. With a part taken out, it can seem to break a rule."""
    if path[0] == "zones" and len(path) > 1:
        with suppress(Refusal):
            return ("zones", ZONE.or_any_id(path[1]))
    shapes_a_pool = path[0] == "pools" and len(path) > 3 and path[3] in SHAPE_FIELDS
    return path[:3] if shapes_a_pool else None


def _copy(value: Any) -> Any:
    """Unlike `deepcopy`, this parts values that an alias shares."""
    return {key: _copy(each) for key, each in value.items()} if isinstance(value, dict) else value


def _remove(holder: dict[str, Any], path: KeyPath) -> None:
    """A list goes as a whole."""
    for depth, key in enumerate(map(str, path), start=1):
        if key not in holder and path[0] == "pools":
            key = next((typed for typed in holder if typed.lower() == key), key)
        if depth == len(path) or not isinstance(holder.get(key), dict):
            holder.pop(key, None)
            return
        holder = holder[key]


def _explain(error: ErrorDetails) -> list[Finding]:
    path, kind, context = error["loc"], error["type"], error.get("ctx", {})
    on_key = path[-1] == _IN_KEY and kind != "extra_forbidden"
    if on_key:
        path = path[:-1]
    name = next(key for key in reversed(path) if isinstance(key, str))
    if isinstance(refusal := context.get("error"), Refusal):
        return [
            Finding((*path, again), f"{again!r} is defined twice", on_key=True, first=(*path, once))
            for once, again in refusal.twice
        ] or [Finding(path, str(refusal), refusal.hint, on_key)]
    if kind == "extra_forbidden":
        return [Finding(path, f"unknown key {quoted(name)}", _key_hint(path), on_key=True)]
    if kind == "missing":
        hint = f"add `version: {VERSION}` to one file" if path == ("version",) else f"add `{name}:`"
        return [Finding(path, f"{name} is missing", hint, on_key=True, may_be_elsewhere=True)]
    found, subject = quoted(error["input"]), "a key" if on_key else name
    if bound := _BOUNDS.get(kind):
        limits = {k: int(v) if isinstance(v, float) else v for k, v in context.items()}
        return [Finding(path, f"{subject} {bound.format(**limits)}, found {found}", None, on_key)]
    expected, how = _EXPECTED.get(kind.split("_")[0], ("something else", error["msg"]))
    return [Finding(path, f"{subject} must be {expected}, found {found}", how, on_key)]


def _key_hint(path: KeyPath) -> str | None:
    *above, key = path
    keys = _section_at(above).written_keys()
    if ":" in str(key):
        return "put a space after the colon"
    if above and key in Realm.written_keys():
        return f"`{key}` is a top-level section: check its indentation"
    return suggest(str(key), tuple(keys)) or f"the keys here are: {', '.join(keys)}"


def _section_at(path: list[str | int]) -> type[Section]:
    section: type[Section] = Realm
    steps = iter(path)
    for step in steps:
        kind = section.written_keys()[str(step)]
        while not (isinstance(kind, type) and issubclass(kind, Section)):
            inner = get_args(kind)
            if get_origin(kind) in (dict, tuple):
                next(steps)  # The entry's own name or place.
            kind = inner[1] if get_origin(kind) is dict else inner[0]
        section = kind
    return section
