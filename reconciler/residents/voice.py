"""Puts a resident's words together from lines.toml, or from tongues.toml."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from reconciler.model.catalog import CLASSES
from reconciler.model.day import Intent
from reconciler.model.memory import Memory
from reconciler.plan.generate.dice import Dice
from reconciler.residents.choices import MAX_SPEECH_BYTES, Act, fitted
from reconciler.residents.experience import (
    DEEDS,
    GRIEVANCES,
    GROUP,
    REPLY,
    SHARED,
    as_data,
    words_in,
)
from reconciler.residents.feelings import FOE, FRIEND
from reconciler.residents.languages import tongue
from reconciler.residents.situation import Heard, News, Situation
from reconciler.residents.topics import OTHER, QUESTION, topic_of

#: Within this, it is the same conversation, and needs no new greeting.
_CONVERSATION_S = 300
_MAX_STORY = 110
#: Only such words are ever repeated, and only in a whisper to the one who said them.
_PLAIN_WORDS = re.compile(r"[A-Za-z][A-Za-z0-9 ,']{7,60}[.!]?")
_KEYWORD = re.compile(r"\w{5,}")
#: Topics that invite its own news. With any other, that would be beside the point.
_CATCHING_UP = {"greeting", "who", "wellbeing", "doing", "news", "memory"}
#: Topics whose words may touch on a memory. Those of any other are a stock phrase.
_OPEN_ENDED = {"memory", "news", QUESTION, OTHER}


class Voice:
    def __init__(self, situation: Situation, dice: Dice) -> None:
        self._situation = situation
        self._dice = dice
        self._replies = [memory for memory in situation.memories if memory.kind == REPLY]
        self._foreign = _data("tongues").get(tongue(situation.language))
        self._blanks = _blanks(situation)

    def reply(self, heard: Heard, topic: str) -> str:
        name = heard.speaker.name
        stance = self._stance(name)
        if self._foreign:
            kind = "cold" if stance == "foe" and topic in _CATCHING_UP else topic
            return self._pick(self._foreign.get(kind, self._foreign[OTHER]))
        parts = [self._answer(heard, topic, stance)]
        if topic in _CATCHING_UP | _OPEN_ENDED:
            parts.append(self._recollection(heard, topic, stance))
        if topic in _CATCHING_UP and not self._in_conversation(name):
            parts.insert(0, self._pick(_data("lines")["openers"][stance]))
            if len(" ".join(parts).encode()) > MAX_SPEECH_BYTES:
                del parts[0]
        return fitted(" ".join(parts))

    def remark(self, news: News) -> str:
        return fitted(self._pick((self._foreign or _data("lines")["remarks"])[news.kind]))

    def idle(self, act: Act) -> str:
        return fitted(self._pick(_data("lines")[act][self._situation.doing or Intent.REST]))

    def _answer(self, heard: Heard, topic: str, stance: str) -> str:
        lines, around = _data("lines"), self._situation.surroundings
        if topic == "doing" and (self._situation.doing or not around.party):
            later = self._pick(lines["answers"]["later"]) if around.later else ""
            return f"{self.idle(Act.SAY)} {later}"
        kind = self._kind_of_answer(heard.speaker.name, topic)
        cold = lines["cold"].get(kind) if stance == "foe" else None
        return self._pick(cold or lines["answers"][kind])

    def _kind_of_answer(self, name: str, topic: str) -> str:
        situation, around = self._situation, self._situation.surroundings
        is_known = any(memory.other == name for memory in situation.memories) or any(
            bond.other == name and not bond.inferred for bond in situation.bonds
        )
        special = (
            ("group", name in around.party, "group_already"),
            ("doing", name in around.party, "group_already"),
            ("doing", around.party, "in_company"),
            ("group", not situation.would_join, "group_refused"),
            ("weather", not around.weather, "weather_unknown"),
            ("news", around.context, "context"),
            ("news", around.festivals, "festival"),
            ("memory", not is_known, "stranger"),
            ("greeting", not is_known, "introduction"),
        )
        return next((kind for of, holds, kind in special if of == topic and holds), topic)

    def _pick(self, lines: Sequence[str], **more: str) -> str:
        filled = [line.format_map(self._blanks | more) for line in lines]
        return self._dice.choice([line for line in filled if not self._said(line)] or filled)

    def _said(self, words: str) -> bool:
        return any(as_data(words) in reply.text for reply in self._replies)

    def _in_conversation(self, name: str) -> bool:
        since = self._situation.now - _CONVERSATION_S
        return any(reply.other == name and reply.time > since for reply in self._replies)

    def _stance(self, name: str) -> str:
        affinity = self._situation.affinity_for(name) or 0
        traits = self._situation.profile.personality
        fitting = {
            "friend": affinity >= FRIEND,
            "foe": affinity <= FOE,
            "gruff": traits.aggression > 0.65 or traits.sociability < 0.3,
            "warm": traits.sociability > 0.65,
        }
        return next((stance for stance, fits in fitting.items() if fits), "plain")

    def _recollection(self, heard: Heard, topic: str, stance: str) -> str:
        """From the memory that fits best: what was asked about, else a shared one, else news."""
        words = _KEYWORD.findall(heard.text.lower()) if topic in _OPEN_ENDED else ()
        asked = set(words) - {self._situation.profile.name.lower()}
        name, lines = heard.speaker.name, _data("lines")["memories"]
        dwelt_on, passed_over = (GRIEVANCES, SHARED) if stance == "foe" else (SHARED, GRIEVANCES)

        def gist(memory: Memory) -> str:
            return memory.text if memory.kind in DEEDS else words_in(memory)

        def fit(memory: Memory) -> tuple[bool, bool, bool, float]:
            on_topic = bool(asked & set(_KEYWORD.findall(gist(memory).lower())))
            return on_topic, memory.kind in dwelt_on, memory.kind != "zone", memory.time

        def quotable(memory: Memory) -> bool:
            said = words_in(memory)
            is_plain = heard.whispered and _PLAIN_WORDS.fullmatch(said)
            return bool(is_plain) and (fit(memory)[0] or topic_of(said) == OTHER)

        def worth_telling(memory: Memory) -> bool:
            if memory.kind in (REPLY, *passed_over) or memory.other not in (None, name):
                return False
            if fit(memory)[0] or topic == "memory":
                return memory.kind in DEEDS or quotable(memory) or not self._in_conversation(name)
            if topic not in _CATCHING_UP:
                return False
            if not self._in_conversation(name):
                return not self._said(gist(memory))
            # Later in a conversation, a memory with every line would be tiresome.
            return memory.kind in DEEDS and memory.time > self._replies[-1].time

        memory = max(filter(worth_telling, self._situation.memories), key=fit, default=None)
        if memory is None:
            return ""
        if memory.kind in DEEDS:
            special = {GROUP: "shared", **dict.fromkeys(GRIEVANCES, "grievance")}
            kind = special.get(memory.kind, "deed")
        else:
            kind = "quote" if quotable(memory) else "talk"
        return self._pick(lines[kind], memory=gist(memory), ago=self._situation.ago(memory))


def _blanks(situation: Situation) -> dict[str, str]:
    profile, news, around = situation.profile, situation.news, situation.surroundings
    human = situation.heard.speaker if situation.heard else news.human if news else None
    story = re.split(r"(?<=[.!?]) ", as_data(profile.background), maxsplit=1)[0]
    verbs = _data("lines")["verbs"]
    return {
        "name": profile.name,
        "level": str(situation.level),
        "calling": CLASSES[profile.class_id].name.lower(),
        "role": verbs[profile.role],
        "vocation": as_data(profile.vocation, 40),
        "origin": as_data(profile.origin, 40),
        "story": story if len(story) <= _MAX_STORY else f"{story[:_MAX_STORY]}...",
        "place": situation.place,
        "you": human.name if human else "",
        "your_place": human.place if human else "",
        "about": news.about if news else "",
        "time": around.time_of_day or "day",
        "weather": around.weather,
        "festival": next(iter(around.festivals), ""),
        "context": around.context,
        "later": verbs[around.later[0]] if around.later else "",
        "later_place": around.later[1] if around.later else "",
    }


@cache
def _data(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))
