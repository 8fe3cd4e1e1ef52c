"""The check that every choice passes, and the deterministic provider's habits."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import ZONES
from reconciler.model.day import Intent
from reconciler.model.memory import Bond, Memory
from reconciler.plan.generate.profiles import make_profile
from reconciler.residents import deterministic
from reconciler.residents.choices import Act, Choice, Options, Refused, check, fitted, parse
from reconciler.residents.situation import Heard, News, Person, Situation, Surroundings

OPTIONS = Options(callers=("Zaku", "Mira"), zones={40: "Westfall", 1519: "Stormwind City"})
ZAKU = Person("Zaku", 30, "Westfall")
PROFILE = make_profile(Blueprint("Brannoc", 3, 1, 0, 60, 2, 7), None, ZONES)
ALONE = Situation(
    PROFILE,
    60,
    "Loch Modan",
    Intent.REST,
    False,
    9000,
    [],
    [],
    None,
    None,
    OPTIONS,
    ["Westfall"],
    0,
)

AS_TYPED = {
    "letter case": ('{"intent": " SAY", "text": "Hail"}', 'says "Hail"'),
    "line ends": ('{"intent": "say", "text": "Hail\\r\\nfriend\\r\\n"}', 'says "Hail friend"'),
    "a pause": ('{"intent": "emote", "text": "...sighs"}', 'emotes "sighs"'),
    "markup": ('{"intent": "say", "text": "a|b\\\\\\\\c"}', 'says "a b c"'),
    "the last caller": ('{"intent": "whisper", "text": "Aye"}', 'whispers "Aye" to Zaku'),
    "a caller": ('{"intent": "whisper", "text": "Aye", "to": "mira"}', 'whispers "Aye" to Mira'),
    "a zone's short name": ('{"intent": "go", "zone": "stormwind"}', "goes to Stormwind City"),
    "a zone's id": ('{"intent": "go", "zone": 40}', "goes to Westfall"),
    "a byte order mark": ('\ufeff{"intent": "nothing"}', "does nothing"),
}


@pytest.mark.parametrize("text,summary", AS_TYPED.values(), ids=list(AS_TYPED))
def test_a_choice_is_read_as_people_type_it(text, summary):
    assert check(parse(text.encode(), Choice), OPTIONS).summary == summary


@given(st.text(max_size=300) | st.text(".!#/|\\ \n\u200b\uff0ea", max_size=8))
def test_whatever_is_spoken_is_one_bounded_line_with_no_command_sign(text):
    try:
        line = check(Choice(intent="say", text=text), OPTIONS).text
    except Refused:
        return
    assert 0 < len(line.encode()) <= 255
    assert line.isprintable()
    assert line[0] not in ".!#/@\uff0e "
    assert not {"|", "\\"} & set(line)


def with_traits(situation, **traits):
    profile = replace(PROFILE, personality=PROFILE.personality._replace(**traits))
    return replace(situation, profile=profile)


def decisions(situation, count=1000):
    return [deterministic.decide(replace(situation, seed=seed)) for seed in range(count)]


def intents(situation):
    return Counter(choice.intent for choice in decisions(situation))


def test_traits_steer_what_a_resident_does_unprompted():
    in_company = replace(ALONE, company=ZAKU)
    assert intents(with_traits(in_company, sociability=1))["say"] > 100
    assert intents(with_traits(in_company, sociability=0))["say"] == 0
    assert intents(with_traits(ALONE, adventurousness=1, wanderlust=1))["go"] > 10
    assert intents(with_traits(ALONE, adventurousness=0, wanderlust=0))["go"] == 0
    assert intents(ALONE)["nothing"] > 930


def test_a_friend_a_foe_and_a_stranger_are_greeted_differently():
    asked = replace(ALONE, heard=Heard(ZAKU, "hello", True, 9000))
    friend, foe, stranger = (
        {choice.text for choice in decisions(replace(asked, bonds=bonds), 100)}
        for bonds in ([Bond("Zaku", 0.8, "", False)], [Bond("Zaku", -0.8, "", False)], [])
    )
    assert min(map(len, (friend, foe, stranger))) > 5
    assert not (friend & foe or friend & stranger or foe & stranger)


@pytest.mark.parametrize("doing", [None, *Intent])
def test_every_line_can_be_spoken_whatever_the_operator_wrote(doing):
    wordy = replace(PROFILE, background="Ж" * 2000, vocation=".{x}" * 25, origin="Ж" * 100)
    memories = [Memory(0, "level", None, "I reached level 60 in Loch Modan.")]
    remarks = ("bye", "thanks", "who are you", "where are you", "news", "help", "recall", "hi", "x")
    for profile in (PROFILE, wordy):
        base = replace(ALONE, profile=profile, doing=doing, memories=memories, company=ZAKU)
        for heard in (None, *(Heard(ZAKU, text, True, 9000) for text in remarks)):
            for choice in decisions(replace(base, heard=heard), 12 if heard else 100):
                assert check(choice, OPTIONS).act == "whisper" or heard is None


@given(st.text("aЖ好 .。", min_size=1, max_size=400))
def test_a_fitted_line_is_the_start_of_the_text_within_the_games_bytes(text):
    line = fitted(text)
    assert len(line.encode()) <= 255
    assert " ".join(text.split()).startswith(line)
    assert len(line) >= min(len(" ".join(text.split())), 28)


def answers(text, **changes):
    asked = replace(ALONE, heard=Heard(ZAKU, text, True, 9000), **changes)
    return {choice.text for choice in decisions(asked, 20)}


def test_what_it_knows_of_its_world_is_in_its_answers():
    around = Surroundings(
        "evening", "fog", context="We ride at dawn.", later=(Intent.GRIND, "Elwynn")
    )
    for asked, known in {"weather?": "fog", "any news": "at dawn", "wyd": "hunt in Elwynn"}.items():
        assert all(known in text for text in answers(asked, surroundings=around))
    assert not any("fog" in text for text in answers("weather?"))


def test_it_promises_to_come_only_if_it_would():
    assert all("nvit" in text for text in answers("wanna group?"))
    assert not any("nvit" in text for text in answers("wanna group?", would_join=False))


@pytest.mark.parametrize("language", [None, "German", "French", "Spanish", "Russian", "Chinese"])
def test_every_answer_and_remark_can_be_spoken_in_each_language(language):
    lines = Path(__file__).with_name("players_lines.tsv").read_text("utf-8").splitlines()
    heard = [Heard(ZAKU, line.split("\t")[2], True, 9000) for line in lines if line[:4] == "tune"]
    kinds = ("boss", "wipe", "level", "own_level", "greeting")
    base = replace(ALONE, language=language, bonds=[Bond("Zaku", -0.3, "", True)])
    situations = [replace(base, heard=each) for each in heard]
    situations += [replace(base, news=News(kind, ZAKU, Act.PARTY, "7")) for kind in kinds]
    said = {check(choice, OPTIONS).text for each in situations for choice in decisions(each, 6)}
    assert None not in said
    assert any("the" in text.split() for text in said) == (language is None)
