"""How well `deterministic` understands players. Pass -s for the scores."""

from pathlib import Path

import pytest

from reconciler.residents.topics import topic_of
from tests.support.peer import Stage

_TEXT = Path(__file__).with_name("players_lines.tsv").read_text("utf-8")
LINES = [line.split("\t") for line in _TEXT.splitlines() if not line.startswith("#")]


@pytest.fixture
def kinds_of(sqlite_databases, clock, tmp_path):
    """The kind of answer that each whispered line gets. The Lua script tells which are orders."""
    stage = Stage(sqlite_databases, clock, tmp_path)
    stage.server.start()
    stage.synchronise()
    stage.bot("Brannoc")
    stage.server.add_human("Zaku", online=True)

    def kinds_of(lines):
        events = stage.events_of(
            lambda: [stage.server.whisper("Zaku", "Brannoc", line) for line in lines]
        )
        said = [each for each in events if each["kind"] == "whisper" and each["who"][2] == "Zaku"]
        return ["order" if each.get("order") else topic_of(each["text"]) for each in said]

    return kinds_of


def test_the_lines_that_were_tuned_on_are_understood(kinds_of):
    wanted = {line: kind for part, kind, line in LINES if part == "tune"}
    assert dict(zip(wanted, kinds_of(wanted), strict=True)) == wanted


@pytest.mark.parametrize("held", ["held", "later"])
def test_most_of_the_lines_that_were_held_out_are_understood(kinds_of, held):
    """It names no miss, so that they stay held out."""
    wanted = {line: kind for part, kind, line in LINES if part == held}
    score = sum(map(str.__eq__, kinds_of(wanted), wanted.values())) / len(wanted)
    print(f"\n{score:.0%} of {len(wanted)}")
    assert score >= 0.85


ORDERS = [
    *("co ?", "nc -loot", "follow me", "attack the boss", "who", "help", "leave", "invite me"),
    *("s gray", "u healing potion", "do loot", "go travel", "tank attack", "#w stats", "5g 20s"),
    *("e |cff1eff00|Hitem:5956|h[Hammer of the Good]|h|r", "|cff1eff00|Hitem:5956|h[Hammer]|h|r"),
    "hi\\\\follow",
]
TALK = [
    *("who are you", "u there?", "r u ok", "do you like ale", "help me please", "Follow me"),
    *("tank or healer?", "following you is fun", "look at |cff1eff00|Hitem:5956|h[Hammer]|h|r"),
]


def test_playerbots_orders_are_told_from_talk(kinds_of):
    lines = ORDERS + TALK
    orders = [line for line, kind in zip(lines, kinds_of(lines), strict=True) if kind == "order"]
    assert orders == ORDERS


@pytest.mark.parametrize(
    "line",
    [
        "I don't hate you",
        "this boss is stupid",
        "you're not useless",
        "I suck at this",
        "lag sucks",
    ],
)
def test_what_is_aimed_elsewhere_is_no_insult(line):
    assert topic_of(line) != "rude"


@pytest.mark.parametrize(
    "language,line,topic",
    [
        ("Deutsch", "Ich hasse dich!", "rude"),
        ("french", "Ça va ?", "wellbeing"),
        ("es", "¿Quién eres?", "who"),
        ("Russian", "Спасибо", "thanks"),
        ("Chinese", "我讨厌你啊", "rude"),
        ("German", "thx", "thanks"),
    ],
)
def test_the_realms_language_is_understood_beside_english(language, line, topic):
    assert topic_of(line, language) == topic
