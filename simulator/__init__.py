"""A stand-in AzerothCore worldserver with mod-playerbots and mod-ale, traps included.

Start with `Worldserver`. `simulator.service.run` is the same in real time, with a SOAP port.
"""

import released_names.importer  # noqa: F401
from simulator.console import CommandReply
from simulator.databases import Databases
from simulator.entities import Item, Player, Utterance
from simulator.errors import LuaError, SceneError, ServerDown
from simulator.transport import HttpReply, HttpRequest, InProcess, RealHttp
from simulator.worldserver import Worldserver

__all__ = [
    "CommandReply",
    "Databases",
    "HttpReply",
    "HttpRequest",
    "InProcess",
    "Item",
    "LuaError",
    "Player",
    "RealHttp",
    "SceneError",
    "ServerDown",
    "Utterance",
    "Worldserver",
]
