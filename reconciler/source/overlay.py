"""Lays a realm's values over those of its base.

Sections merge key by key, down to the fields of a pool, an identity or a zone. Any other value is
replaced whole: half of one list or set of weights, with half of another, is what neither file says.
"""

from typing import Any, get_args, get_origin

from reconciler.model.realm import Pool, Realm
from reconciler.model.realm.values import Section
from reconciler.source.tree import Map, Mark, plain_key


def overlay(base: Map, over: Map, kind: Any = Realm, above: str = "") -> Map:
    """`kind` is the model's type for both, and `above` their key."""
    merged = Map()
    merged.update(base)
    merged.marks.update(base.marks)
    fields = kind.written_keys() if _is_section(kind) else None
    spelled = {plain_key(above, key): key for key in base}
    for key, value in over.items():
        mark = over.marks[key]
        # Popped, so that a key which `over` has twice stays twice, and is refused.
        if (old_key := spelled.pop(plain_key(above, key), None)) is not None:
            if value is None:
                continue
            old, old_mark = merged.pop(old_key), merged.marks.pop(old_key)
            inner = _merging(get_args(kind)[1] if fields is None else fields.get(key.lower()))
            if inner is Pool:
                old, value = _long_form(old, old_mark), _long_form(value, mark)
            if inner and isinstance(old, Map) and isinstance(value, Map):
                value = overlay(old, value, inner, key)
        merged[key], merged.marks[key] = value, mark
    return merged


def _is_section(kind: Any) -> bool:
    return get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, Section)


def _merging(kind: Any) -> Any:
    """The section, or mapping of sections, that a field holds; None for any other value."""
    if _is_section(kind):
        return kind
    if get_origin(kind) is dict:
        return kind if _is_section(get_args(kind)[1]) else None
    if get_origin(kind) is tuple:
        return None
    return next(filter(None, map(_merging, get_args(kind))), None)


def _long_form(pool: Any, mark: Mark) -> Any:
    if not isinstance(pool, str):
        return pool
    long = Map()
    long["target"], long.marks["target"] = pool, mark
    return long
