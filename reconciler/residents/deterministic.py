"""The `deterministic` provider: traits and the decision's seed choose from lines.toml."""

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
from reconciler.residents.choices import MAX_SPEECH_BYTES, Act, Choice
from reconciler.residents.experience import DEEDS, GROUP, REPLY, as_data, words_in
from reconciler.residents.situation import Heard, Situation

_NOTHING = Choice(intent=Act.NOTHING)
_FRIEND, _FOE = 0.4, -0.3
#: Within this, it is the same conversation, and needs no new greeting.
_CONVERSATION_S = 300
_MAX_STORY = 110
#: Only such words are ever repeated, and only in a whisper to the one who said them.
_PLAIN_WORDS = re.compile(r"[A-Za-z][A-Za-z0-9 ,']{7,60}[.!]?")
_KEYWORD = re.compile(r"\w{5,}")


def decide(situation: Situation) -> Choice:
    dice = Dice(situation.seed)
    if situation.heard:
        return _respond(situation, situation.heard, dice)
    return _pass_time(situation, dice)


def _respond(situation: Situation, heard: Heard, dice: Dice) -> Choice:
    act = Act.WHISPER if heard.whispered else Act.SAY
    topic, profile = _topic(heard.text), situation.profile
    addressed = heard.whispered or topic != "other" or profile.name.lower() in heard.text.lower()
    joins_in = addressed or dice.fraction() < profile.personality.sociability / 2
    if act in situation.options.barred or not joins_in:
        return _NOTHING
    return Choice(intent=act, text=_Voice(situation, dice).reply(heard, topic))


def _pass_time(situation: Situation, dice: Dice) -> Choice:
    traits, options = situation.profile.personality, situation.options
    # It doesn't walk out on a human, and it doesn't talk to an empty zone.
    if situation.company:
        odds = {Act.SAY: 0.15 * traits.sociability, Act.EMOTE: 0.05 + 0.1 * traits.sociability}
    elif situation.on_errand:
        odds = {}
    else:
        going = 0.03 * traits.curiosity if situation.outings else 0
        odds = {Act.GO: going, Act.ACTIVITY: 0.015}
    odds = {act: chance for act, chance in odds.items() if act not in options.barred}
    match act := dice.weighted({**odds, Act.NOTHING: 1 - sum(odds.values())}):
        case Act.SAY | Act.EMOTE:
            lines = _lines()[act][situation.doing or Intent.REST]
            return Choice(intent=act, text=_Voice(situation, dice).pick(lines))
        case Act.GO:
            return Choice(intent=act, zone=dice.choice(situation.outings))
        case Act.ACTIVITY:
            liking = {
                each: weight
                for each, weight in situation.profile.activities.items()
                if weight and each in options.activities and each != situation.doing
            }
            return Choice(intent=act, activity=dice.weighted(liking)) if liking else _NOTHING
    return _NOTHING


class _Voice:
    def __init__(self, situation: Situation, dice: Dice) -> None:
        self._situation = situation
        self._dice = dice
        self._replies = [memory for memory in situation.memories if memory.kind == REPLY]
        profile, heard = situation.profile, situation.heard
        story = re.split(r"(?<=[.!?]) ", as_data(profile.background), maxsplit=1)[0]
        self._blanks = {
            "name": profile.name,
            "calling": CLASSES[profile.class_id].name.lower(),
            "vocation": as_data(profile.vocation, 40),
            "origin": as_data(profile.origin, 40),
            "story": story if len(story) <= _MAX_STORY else f"{story[:_MAX_STORY]}...",
            "place": situation.place,
            "you": heard.speaker.name if heard else "",
            "your_place": heard.speaker.place if heard else "",
        }

    def reply(self, heard: Heard, topic: str) -> str:
        lines, doing = _lines(), self._situation.doing or Intent.REST
        parts = [
            self.pick(lines["say"][doing] if topic == "doing" else lines["answers"][topic]),
            self._recollection(heard) if topic != "farewell" else "",
        ]
        if topic != "farewell" and not self._in_conversation(heard.speaker.name):
            parts.insert(0, self.pick(lines["openers"][self._stance(heard.speaker.name)]))
        while len(" ".join(parts).encode()) > MAX_SPEECH_BYTES:
            del parts[0]
        return " ".join(parts).strip() or self.pick(lines["openers"]["plain"])

    def pick(self, lines: Sequence[str], **more: str) -> str:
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
            "friend": affinity >= _FRIEND,
            "foe": affinity <= _FOE,
            "gruff": traits.aggression > 0.65 or traits.sociability < 0.3,
            "warm": traits.sociability > 0.65,
        }
        return next((stance for stance, fits in fitting.items() if fits), "plain")

    def _recollection(self, heard: Heard) -> str:
        """From the memory that fits best: what was asked about, else a shared one, else news."""
        asked = set(_KEYWORD.findall(heard.text.lower()))
        name, lines = heard.speaker.name, _lines()["memories"]

        def gist(memory: Memory) -> str:
            return memory.text if memory.kind in DEEDS else words_in(memory)

        def fit(memory: Memory) -> tuple[bool, bool, bool, float]:
            on_topic = bool(asked & set(_KEYWORD.findall(gist(memory).lower())))
            return on_topic, memory.kind == GROUP, memory.kind != "zone", memory.time

        def quotable(memory: Memory) -> bool:
            return heard.whispered and bool(_PLAIN_WORDS.fullmatch(words_in(memory)))

        def worth_telling(memory: Memory) -> bool:
            if memory.kind == REPLY or (memory.kind not in DEEDS and memory.other != name):
                return False
            if not self._in_conversation(name):
                return fit(memory)[0] or not self._said(gist(memory))
            # Later in a conversation, a memory with every line would be tiresome.
            is_news = memory.kind in DEEDS and memory.time > self._replies[-1].time
            asked_for = fit(memory)[0] or _topic(heard.text) == "memory"
            return is_news or (asked_for and (memory.kind in DEEDS or quotable(memory)))

        memory = max(filter(worth_telling, self._situation.memories), key=fit, default=None)
        if memory is None:
            return ""
        if memory.other != name:
            kind = "deed"
        else:
            kind = "shared" if memory.kind == GROUP else "quote" if quotable(memory) else "talk"
        return self.pick(lines[kind], memory=gist(memory), ago=self._situation.ago(memory))


def _topic(text: str) -> str:
    topics: dict[str, str] = _lines()["topics"]
    found = (name for name, words in topics.items() if re.search(rf"\b({words})\b", text, re.I))
    return next(found, "other")


@cache
def _lines() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("lines.toml").read_text("utf-8"))
