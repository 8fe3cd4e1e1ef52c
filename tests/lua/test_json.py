"""The script's JSON codec against Python's, through the wire in both directions."""

import json
import random

from simulator import HttpReply

CHARACTERS = (
    'ab "\\/\0\x01\b\f\n\r\t\x1f\x7f\x80éЖ\u07ff\u0800\ud7ff\ue000\uffff𐀀😀\U0010ffff[]{}:,'
)
BYTES = b"a\0\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5\xff"


def any_text(dice):
    return "".join(dice.choices(CHARACTERS, k=dice.randrange(12)))


def any_value(dice, depth=0):
    """Lua has no null inside a table, and can't tell an empty object from an empty array."""
    makers = [
        lambda: any_text(dice),
        lambda: dice.random() < 0.5,
        lambda: dice.randint(-(2**53), 2**53) >> dice.randrange(54),
        lambda: dice.uniform(-1, 1) * 10.0 ** dice.randint(-300, 300),
        lambda: [any_value(dice, depth + 1) for _ in range(dice.randrange(4))],
        lambda: {any_text(dice): any_value(dice, depth + 1) for _ in range(dice.randint(1, 4))},
    ]
    return dice.choice(makers if depth < 4 else makers[:4])()


def test_values_come_back_as_they_went(stage):
    dice = random.Random(20)
    for _ in range(20):
        values = [None, *(any_value(dice) for _ in range(30)), None]
        assert stage.ok("raw", source="return ...", args=values) == values


def test_decoded_text_is_the_same_bytes(stage):
    dice = random.Random(21)
    text = "".join(any_text(dice) for _ in range(100))
    decoded = stage.ok("raw", source="return {(...):byte(1, -1)}", args=[text])
    assert decoded == [list(text.encode())]


def test_any_bytes_are_encoded_as_python_reads_them(stage):
    dice = random.Random(22)
    samples = [bytes(dice.choices(BYTES, k=dice.randrange(8))) for _ in range(1500)]
    source = """local texts = {}
        for index, bytes in ipairs(...) do
            texts[index] = string.char((table.unpack or unpack)(bytes))
        end
        return texts"""
    (texts,) = stage.ok("raw", source=source, args=[[list(sample) for sample in samples]])
    assert [text.replace("\ufffd", "") for text in texts] == [
        sample.decode(errors="ignore") for sample in samples
    ]


def test_lists_without_spaces_as_realmctl_sends_them(stage):
    def echo(args):
        op = {"id": args, "kind": "raw", "source": "return ...", "ttl_ms": 9000, "args": "?"}
        body = json.dumps({"boot": stage.peer.boot, "ops": [op]}, separators=(",", ":"))
        replies = [HttpReply(200, body.replace('"?"', args))]
        stage.peer.interfere = lambda route: replies and replies.pop()
        stage.run(3)
        return (stage.peer.result(args) or {}).get("value")

    good = '[[7],[10,0,200],[1,2.5,-3],[1,"a","b\\"c",[2,3]]]'
    assert echo(good) == json.loads(good)
    assert [echo(bad) for bad in ("[1,,2]", "[12,]", "[,12]")] == [None] * 3
