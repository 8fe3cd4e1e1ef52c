"""Chat, and the hooks that it raises."""

from simulator import playerbots
from simulator.entities import Player, Utterance
from simulator.run import append_bounded

CHAT_TYPES = {"say": 1, "party": 2, "guild": 4, "yell": 6, "whisper": 7, "emote": 10}
_KEPT_UTTERANCES = 100


def speak(speaker: Player, mode: str, text: str, to: Player | None = None, lang: int = 0) -> bool:
    """False if a hook blocked it. Bots' chat raises the same hooks as anyone's."""
    ale = speaker.world.ale
    special = {"whisper": (19, to), "party": (20, speaker.group), "guild": (21, speaker.guild)}
    event, *audience = special.get(mode, (18,))
    if False in ale.fire("player", event, speaker, text, CHAT_TYPES[mode], lang, *audience):
        return False
    utterance = Utterance(mode, text, to.name if to else None)
    append_bounded(speaker.said, utterance, _KEPT_UTTERANCES)
    if to:
        append_bounded(to.heard, utterance, _KEPT_UTTERANCES)
        if to.ai:
            playerbots.obey(to.ai, text, speaker)
    return True
