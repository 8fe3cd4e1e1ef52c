"""The simulator in real time, as `realmctl sim` runs it."""

import json
import os
import queue
import re
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import structlog

from simulator import scenes
from simulator.console import CommandReply
from simulator.databases import Databases
from simulator.errors import SceneError
from simulator.soap import ADMINISTRATOR, SoapServer
from simulator.transport import RealHttp
from simulator.worldserver import Worldserver, made_up_names

SOAP_USER = "SIMADMIN"
_HUMANS = ("Zaku", "Mirelle", "Torvald", "Ysolde", "Kester")
_TOKENS = (
    "ALE_BRIDGE_TOKEN",
    "ALE_OPERATOR_TOKEN",
    "REALMCTL_VIEWER_TOKEN",
    "REALMCTL_RESIDENT_TOKEN",
    "REALMCTL_WEBHOOK_SECRET",
)
_Commands = queue.SimpleQueue[tuple[str, Future[CommandReply | None]]]


class _TickClock:
    """Real time, read once a tick. A slow tick is then a jump like any other, whereas a clock that
    ran on while the world caught up with the last one would seem to Lua to go backwards."""

    def __init__(self) -> None:
        self._now = time.time()

    def __call__(self) -> float:
        return self._now

    def wind(self) -> None:
        self._now = max(self._now, time.time())


def run(
    dir: Path | str,
    *,
    script: Path | str,
    stop: threading.Event,
    mysql: str | None = None,
    listen: str = "127.0.0.1:3000",
    humans: int = 0,
    soap: bool = True,
    on_ready: Callable[[Path], None] | None = None,
    config: Mapping[str, Any] | None = None,
    lua: str = "lua52",
    playerbots_prefix: str = "AiPlayerbot",
    soap_port: int | None = None,
    random_bots: int | None = None,
) -> None:
    """Run a worldserver with its state in `dir` until `stop` is set, then shut it down cleanly.

    `on_ready` gets the path of `realmctl.env` once that is written. `config` adds to what
    `GetConfigValue` sees. `random_bots` is how many Playerbots runs: those that it lacks are made,
    0 switches its manager off, and None leaves it as it is.

    Raises `ServerDown` if a real server would have hung or aborted, `SceneError` if the folder or
    `soap_port` is in use, and SQLAlchemy's errors if `mysql` cannot be reached.
    """
    folder = Path(dir).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    env_file, state_file = folder / "realmctl.env", folder / "simulator.json"
    url = "http://" + re.sub(r"^(0\.0\.0\.0|\[::\])?:", "127.0.0.1:", listen)
    commands, clock = _Commands(), _TickClock()
    with ExitStack() as stack:
        stack.enter_context(_sole_use(folder))
        env_file.unlink(missing_ok=True)
        state = json.loads(state_file.read_bytes()) if state_file.exists() else _new_state()
        _write_private(state_file, json.dumps(state))
        databases = Databases.mysql(mysql, state["prefix"]) if mysql else Databases.sqlite(folder)
        stack.callback(databases.close)
        bridge = {"AzerothAI.Url": url, "AzerothAI.Token": state["tokens"]["ALE_BRIDGE_TOKEN"]}
        manager = _manager_config(playerbots_prefix, random_bots)
        server = Worldserver(
            databases,
            now=clock,
            transport=RealHttp(),
            config={**bridge, **manager, **(config or {})},
            scripts=[script],
            workdir=folder / "worldserver",
            lua=lua,
            playerbots_prefix=playerbots_prefix,
            module=True,
        )
        server.start()
        stack.callback(server.stop)
        for name in islice(chain(_HUMANS, made_up_names("H")), humans):
            if name not in server.world.guid_by_name:
                server.add_human(name, level=20)
        if random_bots:
            server.keep_random_bots(random_bots)

        settings = _settings(server, listen, url) | state["tokens"]
        if soap:
            server.add_account(SOAP_USER, state["password"], gm_level=ADMINISTRATOR)
            port = _soap_port(soap_port, state["port"], databases, commands)
            state["port"] = stack.enter_context(port)
            _write_private(state_file, json.dumps(state))
            settings |= {
                "REALMCTL_SOAP_URL": f"http://127.0.0.1:{state['port']}/",
                "REALMCTL_SOAP_USER": SOAP_USER,
                "REALMCTL_SOAP_PASSWORD": state["password"],
            }
        lines = "".join(f"{name}={_quoted(value)}\n" for name, value in settings.items())
        _write_private(env_file, f"# A simulated realm. Each start writes this file anew.\n{lines}")
        if on_ready:
            on_ready(env_file)
        _turn(server, clock, commands, stop)


def _new_state() -> dict[str, Any]:
    return {
        "prefix": f"sim_{secrets.token_hex(4)}",
        # ALE reads a token of digits alone as a number.
        "tokens": {name: f"sim{secrets.token_hex(16)}" for name in _TOKENS},
        "password": secrets.token_hex(8),
        "port": 0,
    }


def _manager_config(prefix: str, random_bots: int | None) -> dict[str, int]:
    # Added bots count against the limit, so the stock 500 stays as room for them.
    if random_bots is None:
        return {}
    limit = random_bots and random_bots + 500
    return {f"{prefix}.MaxRandomBots": limit, f"{prefix}.RandomBotAutologin": int(limit > 0)}


def _settings(server: Worldserver, listen: str, url: str) -> dict[str, str]:
    return {
        "REALMCTL_AUTH_DB": server.databases.auth_url,
        "REALMCTL_CHARACTERS_DB": server.databases.characters_url,
        "REALMCTL_WORLD_DB": server.databases.world_url,
        "REALMCTL_PLAYERBOTS_DB": server.databases.playerbots_url,
        "REALMCTL_LISTEN": listen,
        "REALMCTL_URL": url,
    }


def _quoted(value: str) -> str:
    plain = re.fullmatch(r"[\w%+,./:=?@-]*", value)
    return value if plain else "'" + re.sub(r"['\\]", r"\\\g<0>", value) + "'"


def _write_private(path: Path, text: str) -> None:
    """Nobody else can read it, and nobody sees half of it."""
    partial = path.with_suffix(".partial")
    descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
    partial.replace(path)


@contextmanager
def _sole_use(folder: Path) -> Iterator[None]:
    """SQLite's lock works on every system, and ends with the process."""
    with closing(sqlite3.connect(folder / "simulator.lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise SceneError(
                f"another simulator is running in {folder}: stop it, or choose another folder"
            ) from None
        yield


@contextmanager
def _soap_port(
    fixed: int | None, last: int, databases: Databases, commands: _Commands
) -> Iterator[int]:
    """With no fixed port, take the last run's if it is free, so that running clients carry on."""
    closed = threading.Event()

    def execute(text: str) -> CommandReply | None:
        reply = Future[CommandReply | None]()
        commands.put((text, reply))
        while not closed.is_set():
            with suppress(TimeoutError):
                return reply.result(0.1)
        return None

    try:
        listener = SoapServer(fixed or last, databases, execute)
    except OSError as error:
        if fixed:
            raise SceneError(
                f"cannot listen on the SOAP port {fixed}: {error.strerror}; choose another"
            ) from None
        listener = SoapServer(0, databases, execute)
    with listener:
        threading.Thread(target=listener.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield listener.server_address[1]
        finally:
            closed.set()
            listener.shutdown()


def _turn(
    server: Worldserver, clock: _TickClock, commands: _Commands, stop: threading.Event
) -> None:
    while not stop.wait(server.world.diff_ms / 1000):
        clock.wind()
        while not commands.empty():
            text, reply = commands.get()
            reply.set_result(scenes.run(server, text))
        server.tick()
        for error in server.lua_errors:
            structlog.get_logger().error("Lua error in the simulated worldserver", error=error)
        server.lua_errors.clear()
