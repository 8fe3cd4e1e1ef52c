"""The `sim` commands, which stage a scene from outside the process."""

from collections.abc import Callable

from simulator.console import CommandReply
from simulator.errors import SceneError
from simulator.queues.humans import queue
from simulator.worldserver import Worldserver

_NUMBERS = ("AREA_ID", "DAMAGE", "MS", "LEVEL", "ID")


def _lag(server: Worldserver, ms: int) -> None:
    server.faults.lag_ms = ms


def _level(server: Worldserver, name: str, level: int) -> bool:
    server.guid(name)
    return server.command(f"character level {name} {level}").ok


def _event(server: Worldserver, word: str, event: int) -> bool:
    if word not in ("start", "stop"):
        raise SceneError(_syntax("event"))
    if known := 0 < event < 2**16:
        server.game_event(event, active=word == "start")
    return known


def _crash(server: Worldserver) -> None:
    server.crash()
    server.start()


# The last argument takes the rest of the line.
_SCENES: dict[str, tuple[str, Callable[..., object]]] = {
    "login": ("NAME", Worldserver.login),
    "logout": ("NAME", Worldserver.logout),
    "zone": ("NAME AREA_ID", Worldserver.zone),
    "say": ("NAME TEXT", Worldserver.say),
    "party": ("NAME TEXT", lambda server, name, text: server.say(name, text, "party")),
    "guildchat": ("NAME TEXT", lambda server, name, text: server.say(name, text, "guild")),
    "whisper": ("FROM TO TEXT", Worldserver.whisper),
    "kick": ("NAME", Worldserver.kick),
    "invite": ("FROM TO", Worldserver.invite),
    "leave": ("NAME", Worldserver.leave_group),
    "guild": ("NAME GUILD", lambda server, name, guild: server.guild(guild, name)),
    "friend": ("NAME FRIEND", Worldserver.befriend),
    "hit": ("NAME DAMAGE", Worldserver.hit),
    "kill": ("NAME", Worldserver.kill),
    "level": ("NAME LEVEL", _level),
    "event": ("start|stop ID", _event),
    "queue": ("NAME QUEUE", lambda server, name, words: queue(server.player(name), words)),
    "lag": ("MS", _lag),
    "restart": ("", Worldserver.restart),
    "crash": ("", _crash),
}


def run(server: Worldserver, text: str) -> CommandReply:
    """Run a `sim` command, or else a console command."""
    first, word, rest = [*text.removeprefix(".").split(maxsplit=2), "", "", ""][:3]
    if first.lower() != "sim":
        return server.command(text)
    try:
        return CommandReply(True, f"{_stage(server, word.lower(), rest.strip())}\r\n")
    except SceneError as error:
        return CommandReply(False, f"{error}\r\n")


def _syntax(word: str) -> str:
    return f"Syntax: sim {word} {_SCENES[word][0]}".rstrip()


def _stage(server: Worldserver, word: str, rest: str) -> str:
    if word not in _SCENES:
        raise SceneError("\r\n".join(map(_syntax, _SCENES)))
    names, action = _SCENES[word][0].split(), _SCENES[word][1]
    given = rest.split(maxsplit=len(names) - 1)
    pairs = list(zip(names, given, strict=False))
    if len(given) != len(names) or not all(v.isdecimal() for n, v in pairs if n in _NUMBERS):
        raise SceneError(_syntax(word))
    if action(server, *(int(v) if n in _NUMBERS else v for n, v in pairs)) is False:
        raise SceneError(f"The simulated realm refused: sim {word} {rest}")
    return f"Simulated: {word} {rest}".rstrip()
