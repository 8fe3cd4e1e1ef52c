"""However a tracked table is written to, its snapshots tell what has changed."""

import pytest

from reconciler.model.tracked import Tracked, changed_keys, select

WRITES = {
    "setting": (lambda rows: rows.__setitem__("a", 4), {"a"}),
    "deleting": (lambda rows: rows.__delitem__("b"), {"b"}),
    "pop": (lambda rows: (rows.pop("b"), rows.pop("x", None)), {"b"}),
    "popitem": (lambda rows: rows.popitem(), {"b"}),
    "setdefault": (lambda rows: (rows.setdefault("a", 4), rows.setdefault("c", 6)), {"c"}),
    "update": (lambda rows: rows.update(iter([("a", 4)]), c=3), {"a", "c"}),
    "|=": (lambda rows: rows.__ior__({"b": 3}), {"b"}),
    "the same value again": (lambda rows: rows.update(a=rows.pop("a")), set()),
}


def is_even(number):
    return number % 2 == 0


@pytest.mark.parametrize("write,changed", WRITES.values(), ids=list(WRITES))
def test_a_snapshot_has_the_change_and_the_earlier_one_has_not(write, changed):
    rows = Tracked({"a": 1, "b": 2})
    before = rows.snapshot()
    assert select(before, is_even) == [("b", 2)]
    write(rows)
    after = rows.snapshot()
    assert (before, after) == ({"a": 1, "b": 2}, rows)
    assert set(changed_keys(before, after)) == changed
    assert select(after, is_even) == select(dict(rows), is_even)
    assert select(before, is_even) == [("b", 2)]


def test_nothing_is_claimed_across_a_gap_or_of_another_mapping():
    rows = Tracked({"a": 1})
    first = rows.snapshot()
    rows["a"] = 2
    rows.snapshot()
    rows["b"] = 2
    third = rows.snapshot()
    rows.clear()
    assert changed_keys(first, third) is changed_keys(third, rows.snapshot()) is None
    assert changed_keys(plain := {"a": 1}, plain) is None
