"""Chat, the hooks that it raises, and what Playerbots says back."""

from weakref import WeakKeyDictionary

from simulator import lifecycle, playerbots
from simulator.entities import Player, Utterance, World
from simulator.run import append_bounded

CHAT_TYPES = {"say": 1, "party": 2, "raid": 3, "guild": 4, "yell": 6, "whisper": 7, "emote": 10}
NOT_MY_MASTER = "Invite me to your group first"
SMALL_TALK = "Small talk."
_KEPT_UTTERANCES = 100
_SAY_YARDS = 25
_GAME_MASTER = 2
_ANYONES_ORDERS = ("who", "wts", "sendmail", "invite", "leave", "lfg", "pvp stats", "rpg status")

_hushed_at: WeakKeyDictionary[World, int] = WeakKeyDictionary()


def speak(speaker: Player, mode: str, text: str, to: Player | None = None, lang: int = 0) -> bool:
    """False if a hook blocked it. Bots' chat raises the same hooks as anyone's."""
    group, guild = speaker.group, speaker.guild
    special = {"whisper": (19, to), "party": (20, group), "raid": (20, group), "guild": (21, guild)}
    event, *audience = special.get(mode, (18,))
    if None in audience:
        return False
    if False in speaker.world.ale.fire(
        "player", event, speaker, text, CHAT_TYPES[mode], lang, *audience
    ):
        return False
    utterance = Utterance(mode, text, to.name if to else None)
    append_bounded(speaker.said, utterance, _KEPT_UTTERANCES)
    for listener in _listeners(speaker, mode, to):
        receive(listener, speaker, utterance)
        if listener.ai and event in (19, 20):
            playerbots.obey(listener.ai, text, speaker)
    if to and to.ai and not (speaker.ai or _may_order(speaker, to, text)):
        speak(to, "whisper", NOT_MY_MASTER, speaker)
    return True


def receive(listener: Player, speaker: Player, line: Utterance) -> None:
    """The packet arrives. A bot takes no order from it, but may make small talk."""
    world = listener.world
    if line.mode != "say":
        append_bounded(listener.heard, line, _KEPT_UTTERANCES)
    if not listener.ai or speaker.ai or _hushed_at.get(world) == world.ms():
        return
    talkative = str(world.playerbots_setting("RandomBotTalk", 0)) == "1"
    if talkative and (listener.name in line.text or world.random.random() < 0.2):
        to = speaker if line.to else None
        delay_ms = world.random.randint(5000, 15_000)
        lifecycle.later(listener, delay_ms, lambda: speak(listener, line.mode, SMALL_TALK, to))


def show(speaker: Player, line: Utterance, reader: Player) -> None:
    """A chat packet that a script makes, which raises no hook."""
    last = last_said(speaker)
    if last == line and not (reader.heard and reader.heard[-1] is last):
        # The same line, to its next reader.
        line = speaker.said[-1]
    else:
        append_bounded(speaker.said, line, _KEPT_UTTERANCES)
    receive(reader, speaker, line)


def last_said(speaker: Player) -> Utterance | None:
    return speaker.said[-1] if speaker.said else None


def hush(world: World) -> None:
    _hushed_at[world] = world.ms()


def gm_level(player: Player) -> int:
    rows = player.world.db.rows("account_access", id=player.account)
    return max((int(row["gmlevel"]) for row in rows), default=0)


def _listeners(speaker: Player, mode: str, to: Player | None) -> list[Player]:
    world, found = speaker.world, [to] if to else []
    if mode in ("party", "raid") and speaker.group:
        found = speaker.group.online
    elif mode == "guild" and speaker.guild:
        found = world.online(speaker.guild.ranks)
    elif mode == "say" and not speaker.ai:
        found = [p for p in world.bots.values() if p.distance_to(speaker.position) <= _SAY_YARDS]
    return [each for each in found if each is not speaker or each is to]


def _may_order(human: Player, bot: Player, text: str) -> bool:
    is_master = bot.ai is not None and bot.ai.master is human
    return is_master or text.startswith(_ANYONES_ORDERS) or gm_level(human) >= _GAME_MASTER
