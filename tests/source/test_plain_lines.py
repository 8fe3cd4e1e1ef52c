"""Whatever is read without the YAML parser is read just as the parser would."""

from random import Random

import pytest

from reconciler.source import reader
from reconciler.source.files import RealmFile
from reconciler.source.plain_lines import read_plain
from reconciler.source.reader import MAX_DEPTH, MAX_VALUES, Reader, Unreadable

WORDS = ["race", "night elf", "60", "0.5", "null", "Null", "Zul'Drak", "Ørn", "a - b", "1-19", "_"]
ODD = [*"-?:,[]{}#&*!|>'\"%@`~\t\r\x85\xa0\u2028\ufeff\x07 \n", "---", "<<", ": ", " #", "x" * 70]


def with_marks(value):
    if not isinstance(value, dict):
        return value
    return [(key, value.marks[key], with_marks(each)) for key, each in value.items()]


def read(text):
    one = Reader([])
    try:
        documents = one.documents(RealmFile("realm.yaml", text.encode(), "realm.yaml"))
    except Unreadable as failure:
        return failure.problem
    return [with_marks(each) for each in documents], one.values, one.problems


def by_the_parser(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "read_plain", lambda *_: None)
        return read(text)


def lines(dice, indent=0):
    for key in dice.sample(WORDS, dice.randint(1, 3)):
        pairs = ",".join(f"{gap(dice)}{x}: {dice.choice(WORDS)}" for x in dice.sample(WORDS, 2))
        value = dice.choice(["", "", f" {dice.choice(WORDS)}", f" {gap(dice)}{{{pairs}}}"])
        yield " " * indent + f"{key}:{value}" + dice.choice(["", "", " ", " # a: b", "\r", "\n#"])
        if not value and indent < 6 and dice.random() < 0.7:
            yield from lines(dice, indent + dice.randint(1, 3))


def gap(dice):
    return " " * dice.randint(0, 2)


def test_plain_files_and_their_near_misses_are_read_alike():
    dice = Random(1)
    for _ in range(400):
        text = "\n".join(lines(dice))
        assert read_plain("realm.yaml", text, MAX_VALUES, MAX_DEPTH), text
        places = [dice.randint(0, len(text)) for _ in range(4)]
        spoiled = [text[:at] + dice.choice(ODD) + text[at + dice.randint(0, 1) :] for at in places]
        for each in (text, *spoiled):
            assert read(each) == by_the_parser(each), each


@pytest.mark.parametrize("depth", [MAX_DEPTH - 1, MAX_DEPTH, MAX_DEPTH + 1])
@pytest.mark.parametrize("last", ["", " {a: b}"])
def test_the_limit_on_depth_is_the_same(depth, last):
    text = "\n".join(" " * level + "a:" for level in range(depth)) + last
    assert read(text) == by_the_parser(text)


@pytest.mark.parametrize(
    "text", ["a: b\nc: d\n", "a: b\nc: d\ne: f\n", "a: {b: c, d: e}", "a:\na:"]
)
def test_so_is_the_limit_on_values_and_a_key_that_is_written_twice(text, monkeypatch):
    monkeypatch.setattr(reader, "MAX_VALUES", 5)
    assert read(text) == by_the_parser(text)
