"""ALE's and mod-realmctl's methods for chat that raises no hook, and for telling a boss."""

from simulator import chat
from simulator.entities import Creature, Player, Utterance, World
from simulator.scripting.binding import U8, U32, BadArgument, getters, method

_WHISPER_ECHO, _LANGUAGES = 9, 19
# A leader's words have types of their own.
_MODES = {number: mode for mode, number in chat.CHAT_TYPES.items()} | {39: "raid", 51: "party"}
_VANCLEEF, _ONYXIA = 639, 10184

getters(Player, GetGMRank=chat.gm_level)
getters(
    Creature,
    IsDungeonBoss=lambda creature: creature.entry in (_VANCLEEF, _ONYXIA),
    IsWorldBoss=lambda creature: creature.entry == _ONYXIA,
)


@method
def SendChatMessageToPlayer(
    speaker: Player, kind: U8, language: U32, text: str, reader: Player
) -> None:
    if language >= _LANGUAGES:
        raise BadArgument(2, "valid Language expected")
    if kind == _WHISPER_ECHO:
        # The reader sees it as a whisper of its own, to the speaker.
        reader.said.append(Utterance("whisper", text, speaker.name))
    else:
        chat.show(speaker, Utterance(_MODES[kind], text), reader)


@method
def RealmctlHush(world: World) -> None:
    chat.hush(world)
