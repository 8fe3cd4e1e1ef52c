"""Our builder gives what ruamel's own loader gives, and refuses input past each limit."""

import io
import random

import pytest
from ruamel.yaml import YAML

from reconciler.source.files import RealmFile
from reconciler.source.reader import MAX_DEPTH, MAX_VALUES, Reader
from reconciler.source.tree import Map
from tests.support.realm_files import from_files, problems_of

WORDS = [
    *("orc", "Night Elf", "", " ", "null", "~", "no", "true", "18:00", "010", "1.10", "a: b"),
    *(
        "# c",
        "- d",
        "é阿",
        "two\nlines\n",
        "it's",
        '"q"',
        "*a",
        "&b",
        "!c",
        "|cffff0000",
        "[",
        "\t",
    ),
    "long " * 40,
]


def random_value(dice, depth, made):
    roll = dice.random()
    if depth and (depth > 4 or roll < 0.5):
        return dice.choice([None, *WORDS])
    if depth and made and roll < 0.6:
        return dice.choice(made)  # Dumped as an anchor and an alias.
    if depth and roll < 0.75:
        value = [random_value(dice, depth + 1, made) for _ in range(dice.randrange(4))]
    else:
        keys = dice.sample(WORDS, dice.randrange(not depth, 5))
        value = {key: random_value(dice, depth + 1, made) for key in keys}
    made.append(value)
    return value


def read(text):
    problems = []
    (document,) = Reader(problems).documents(RealmFile("a.yaml", text.encode()))
    assert problems == []
    return document


def assert_same_places(ours, node):
    if isinstance(ours, Map):
        for key, value in node.value:
            starts = key.start_mark.line, key.start_mark.column
            assert ours.marks[key.value][1:3] == starts
            assert_same_places(ours[key.value], value)
    elif isinstance(ours, list):
        for each, value in zip(ours, node.value, strict=True):
            assert_same_places(each, value)


@pytest.mark.parametrize("seed", range(5))
def test_values_and_places_match_ruamels_own_loader(seed):
    dice = random.Random(seed)
    for _ in range(60):
        writer, stream = YAML(typ="safe", pure=True), io.StringIO()
        writer.default_flow_style = dice.choice([True, False, None])
        writer.allow_unicode = dice.random() < 0.5
        # Without braces, ruamel writes an anchored pair in a way that is not valid YAML.
        writer.brace_single_entry_mapping_in_flow_sequence = True
        writer.dump(random_value(dice, 0, []), stream)
        text = stream.getvalue()
        assert read(text) == YAML(typ="safe", pure=True).load(text), text
        assert_same_places(read(text), YAML(typ="safe", pure=True).compose(text))


def test_merge_keys_and_scalar_aliases_match_ruamels_own_loader():
    text = "a: &a {x: &s p, y: q}\nb: &b {y: r, z: &n ~}\nc: {x: s, <<: [*a, *b]}\nd: [*s, *n]"
    assert read(text) == YAML(typ="safe").load(text)


def test_scalars_stay_as_typed_whatever_the_yaml_version():
    assert read("%YAML 1.1\n---\nNull: [no, 010, 1.10, 2026-12-25, 20:00]") == {
        "Null": ["no", "010", "1.10", "2026-12-25", "20:00"]
    }


CLEAN = """version: 1
identities:
  Éowyn:
    race: human
    class: mage
    background: |
      a
      b
"""
SAVED = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": f"\ufeff{CLEAN}",
    "blank lines and markers": f"\n\n---\n{CLEAN}\n\n...\n",
    "two documents": CLEAN.replace("identities", "---\nidentities"),
    "no last newline": CLEAN.rstrip(),
    "decomposed accent": CLEAN.replace("É", "E\u0301"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=list(SAVED))
def test_how_a_file_was_saved_does_not_matter(text):
    assert from_files(text).realm == from_files(CLEAN).realm


def laughs(first):
    rows = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 10)]
    return [f"a0: &a0 {first}", *rows]


REFUSED = {
    "UTF-16": (CLEAN.encode("utf-16"), "1:1", "UTF-8"),
    "Windows-1252": (CLEAN.encode("cp1252"), "3:3", "UTF-8"),
    "control character": ("version: 1\né: \0", "2:4", "U+0000"),
    "tab": ("loader:\n\tenabled: true", "2:1", "not tabs"),
    "fence": ("```yaml\nversion: 1\n```", "1:1", "Markdown fence"),
    "non-breaking space": ("a:\n  b:\xa0c\n  d: e", "3:4", "non-breaking space"),
    "colon in text": ("a: Note: this", "1:8", "quote text"),
    "colour code": ("a: |cffff0000Red", "1:5", "in quotes"),
    "open quote": ("a: 'x\nb: y\n", "3:1", "from line 1"),
    "open bracket": ("a: [x\nb: y\n", "2:2", "bracket"),
    "conflict": ("a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> x\n", "3:1", "merge conflict"),
    "not a mapping": ("version:1", "1:1", "space after each colon"),
    "tag": ("a: !!python/object:os.system x", "1:4", "tags"),
    "tag on a list": ("a: !x []", "1:4", "tags"),
    "list as a key": ("[a]: b", "1:1", "plain text"),
    "unknown alias": ("a: *b", "1:4", "unknown alias"),
    "alias of itself": ("a: &a [*a]", "1:8", "unknown alias"),
    "merge of text": ("<<: b", "1:1", "only a mapping"),
    "duplicate key": ("version: 1\nversion: 1", "2:1", "defined twice, first at a.yaml:1:1"),
    "only comments": ("# version: 1\n", "1:1", "is empty"),
    "deep": ("a: " + "[" * 200_000, f"1:{3 + MAX_DEPTH}", "levels deep"),
    "deep by aliases": (f"a: &a {'[' * 10}{']' * 10}\nb: {'[' * 6}*a{']' * 6}", "2:10", "deep"),
    "many by aliases": ("\n".join(laughs("x")), "7:", f"{MAX_VALUES:,} values"),
    "long by aliases": ("\n".join(laughs("x" * 100_000)[:4]), "4:", f"{MAX_VALUES:,} values"),
    "bare colon in a large file": ("#" * 300_000 + "\na: [18:00]", "2:", "in quotes"),
}


@pytest.mark.parametrize("content,place,says", REFUSED.values(), ids=list(REFUSED))
def test_unreadable_input_names_place_and_cause(content, place, says):
    (problem,) = problems_of(content)
    assert problem.startswith(f"a.yaml:{place}")
    assert says in problem


def test_nesting_up_to_the_limit_is_read():
    assert "a" in read("a: " + "[" * (MAX_DEPTH - 1) + "]" * (MAX_DEPTH - 1))


def test_the_limit_on_values_spans_files():
    over_half = "\n".join([*laughs("x")[:6], "b: [*a5, *a5, *a5, *a5]"])
    (problem,) = problems_of(over_half, over_half, over_half)
    assert problem.startswith("b.yaml:") and "values" in problem
