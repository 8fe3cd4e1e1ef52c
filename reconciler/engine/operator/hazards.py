"""Which requests need confirming, and which words of a GM command must not be kept.

The console takes any unambiguous start of a command's words, in any letter case, after an optional
`.` or `!` (the core's ChatCommand.cpp). Here every start counts, which errs on the careful side.
"""

import re
from collections.abc import Container, Iterator
from difflib import SequenceMatcher
from itertools import islice
from typing import Any

from reconciler.engine.operator.requests import Command, GlobalCall, PlayerCall, Raw, Request

MASK = "***"

_DESTROYS = "destroys data for good"
_STOPS = "stops the worldserver"
_RELOADS = "restarts every Lua script"
_COMMANDS = {
    "account delete": f"{_DESTROYS}, and crashes the worldserver if one of its bots is online",
    "arena disband": _DESTROYS,
    "arena season deleteteams": _DESTROYS,
    "character deleted delete": _DESTROYS,
    "character deleted purge": _DESTROYS,
    "character erase": _DESTROYS,
    "guild delete": _DESTROYS,
    "pdump load": "crashes the worldserver if the file is malformed",
    "playerbots rndbot clear": _DESTROYS,
    "playerbots rndbot init": _DESTROYS,
    "playerbots rndbot reload": "reruns Playerbots' start-up, which can delete every random bot",
    "playerbots rndbot reset": _DESTROYS,
    "reload ale": _RELOADS,
    "reset": _DESTROYS,
    **{
        f"server {w}": _STOPS
        for w in ("exit", "idlerestart", "idleshutdown", "restart", "shutdown")
    },
}
_METHODS = {
    "LogoutPlayer": "crashes the worldserver when the player is a bot",
    "ReloadALE": _RELOADS,
    "ResetAchievements": _DESTROYS,
    **{
        f"{database}DB{verb}": "runs SQL, and a mistake in it crashes the worldserver"
        for database in ("Auth", "Char", "World")
        for verb in ("Execute", "Query", "QueryAsync")
    },
}
#: How many words after the command are no secret.
_WITH_SECRETS = {
    "account create": 1,
    "account password": 0,
    "account set 2fa": 1,
    "account set password": 1,
    "playerbots account link": 1,
    "playerbots account setkey": 0,
}
_LIKE = 0.75
#: A command can start a text, a line, or a string in Lua source.
_START = re.compile(r"""(?:^|["']|\[=*\[)[ \t.!]*(?=[A-Za-z])""", re.MULTILINE)
#: A word, and its start up to whatever closes a Lua string.
_WORD = re.compile(r"""(?=\S)([^\s"'\]]*)\S{0,64}""")
_WORDS_READ = 5
_INITIALS = {known[0] for known in _COMMANDS}
_SECRET_INITIALS = {known[0] for known in _WITH_SECRETS}


def hazard(request: Request) -> str | None:
    """Why the request needs confirming, on whichever path."""
    methods: list[str] = []
    texts = [command] if (command := console_command(request)) else []
    if isinstance(request, GlobalCall | PlayerCall):
        methods = [request.method]
    elif isinstance(request, Raw):
        methods = re.findall(r"\w+", request.source)
        if "RunCommand" in methods:
            texts = [request.source, *(each for each in request.args if isinstance(each, str))]
    found = [f"{method} {_METHODS[method]}" for method in methods if method in _METHODS]
    found += [
        f"`{known}` {harm}"
        for text in texts
        for words in _commands_in(text, _INITIALS)
        for known, harm in _COMMANDS.items()
        if _spells(words, known)
    ]
    return found[0] if found else None


def console_command(request: Request) -> str | None:
    if isinstance(request, GlobalCall) and request.method == "RunCommand" and request.args:
        return str(request.args[0])
    return request.command if isinstance(request, Command) else None


def reloads_ale(request: Request) -> bool:
    """Anywhere but through the bridge, which goes quiet first, this can abort the worldserver."""
    return bool(re.match(r"[ .!]*reload +ale", console_command(request) or "", re.IGNORECASE))


def redact(value: Any) -> Any:
    """A copy of any JSON value, in which each command's line ends before its password."""
    if isinstance(value, dict):
        return {key: redact(each) for key, each in value.items()}
    if isinstance(value, list):
        return [redact(each) for each in value]
    if not isinstance(value, str):
        return value
    lines = ((line, _secret_starts(line)) for line in value.split("\n"))
    return "\n".join(line if at is None else line[:at] + MASK for line, at in lines)


def scrub(output: str, command: str) -> str:
    """The console repeats a command that it doesn't know, password and all."""
    at = _secret_starts(command)
    for word in command[at:].split() if at is not None else ():
        output = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", MASK, output, flags=re.IGNORECASE)
    return output


def _secret_starts(line: str) -> int | None:
    for words in _commands_in(line, _SECRET_INITIALS):
        for known, public in _WITH_SECRETS.items():
            first_secret = len(known.split()) + public
            # A mistyped command does nothing, but its password is a password all the same.
            if len(words) > first_secret and _spells(words, known, typos=True):
                return words[first_secret].start()
    return None


def _commands_in(text: str, initials: Container[str]) -> Iterator[list[re.Match[str]]]:
    """The first words of each. The initials spare most texts the work, such as players' chat."""
    for start in _START.finditer(text):
        if text[start.end()].lower() in initials:
            yield list(islice(_WORD.finditer(text, start.end()), _WORDS_READ))


def _spells(words: list[re.Match[str]], known: str, *, typos: bool = False) -> bool:
    def same(word: re.Match[str], full: str) -> bool:
        typed = word[1].lower()
        if not typed.startswith(full[0]):
            return False
        # Playerbots takes anything that starts with one of its words.
        if full.startswith(typed) or typed.startswith(full):
            return True
        near = typos and abs(len(typed) - len(full)) <= 2
        return near and SequenceMatcher(None, typed, full).ratio() >= _LIKE

    fulls = known.split()
    return len(words) >= len(fulls) and all(map(same, words, fulls))
