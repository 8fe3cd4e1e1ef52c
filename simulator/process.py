"""The worldserver as a process: starting, ticking, stopping and dying."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from math import inf
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from simulator import ale, console, lifecycle, manager, pdump, social
from simulator.databases import REALM_ID, Databases
from simulator.dbqueue import insert, update
from simulator.entities import World
from simulator.errors import ServerDown
from simulator.run import Setup
from simulator.transport import Transport

UPTIME_INTERVAL_MS = 600_000
# Importing these modules is what binds their methods.
METHOD_MODULES = tuple(
    import_module(f"{ale.__name__}.{each.name}") for each in iter_modules(ale.__path__)
)
PLAYERBOTS_PREFIXES = ("AiPlayerbot", "Playerbots")
JUMP_MS, CATCH_UP_STEP_MS, CATCH_UP_STEPS = 1000, 100, 200


class Process:
    def __init__(
        self,
        databases: Databases,
        *,
        now: Callable[[], float],
        transport: Transport,
        config: Mapping[str, Any],
        scripts: Sequence[Path | str],
        workdir: Path | str,
        lua: str = "lua52",
        playerbots_bindings: bool = True,
        playerbots_prefix: str = "AiPlayerbot",
        module: bool = False,
    ) -> None:
        """`now` gives Unix seconds. `config` is what `GetConfigValue` sees. `lua` is lua51, lua52,
        lua53, lua54 or luajit21. Without `playerbots_bindings`, ALE predates August 2026.
        `playerbots_prefix` starts the keys that Playerbots reads: AiPlayerbot, or Playerbots.
        With `module`, the server is built with mod-realmctl."""
        if playerbots_prefix not in PLAYERBOTS_PREFIXES:
            raise ValueError(f"no build of Playerbots reads keys under {playerbots_prefix!r}")
        self.databases, self.transport, self.workdir = databases, transport, Path(workdir).resolve()
        self.config = {"RealmID": REALM_ID, f"{playerbots_prefix}.Enabled": 1, **config}
        paths = [Path(script) for script in scripts]
        self._setup = Setup(
            databases,
            now,
            transport,
            self.config,
            paths,
            self.workdir,
            lua,
            playerbots_bindings,
            playerbots_prefix,
            module,
        )
        self.faults = self._setup.faults
        self.log, self.lua_errors = self._setup.log, self._setup.lua_errors
        self._world: World | None = None

    @property
    def fatal(self) -> str | None:
        """Why the server hung or aborted, if it has. It stays down until `start`."""
        return self._world.fatal if self._world else None

    @property
    def running(self) -> bool:
        return self._world is not None and not self.fatal

    @property
    def world(self) -> World:
        if self._world is None or self.fatal:
            raise ServerDown(self.fatal or "the worldserver is not running")
        return self._world

    def start(self) -> None:
        if self.running:
            raise RuntimeError("the worldserver is running already")
        self.workdir.mkdir(parents=True, exist_ok=True)
        self.transport.reset()
        world = self._world = World(self._setup)
        for row in world.db.rows("characters"):
            world.remember(row["guid"], row["name"], row["account"])
        items = (row["guid"] for row in world.db.rows("item_instance"))
        world.item_guids = itertools.count(max(items, default=0) + 1)
        pdump.load_reserved_names(world)
        social.load(world)

        # No real restart is over within a second, so each run has a start time of its own.
        earlier = (row["starttime"] + 1 for row in world.db.rows("uptime"))
        run = {"starttime": max([world.seconds(), *earlier]), "revision": console.VERSION}
        world.db.write("auth", insert("uptime", run | {"realmid": REALM_ID}))
        _keep_uptime(world, run["starttime"])
        world.db.write("auth", update("account", {"online": 0}, online=1))
        world.db.write("characters", update("characters", {"online": 0}, online=1))
        world.db.commit(inf)

        world.ale.load()
        world.ale.fire("server", 14)
        manager.start(world)

    def tick(self) -> None:
        """Run one world tick at `now()`.

        A real server goes on ticking while the clock jumps. So after a jump of a second or more,
        whatever was under way (a reply, a login, a command) first happens at its own time.
        """
        world = self.world
        try:
            if world.ms() - world.updated_ms >= JUMP_MS:
                self._catch_up(world)
            world.update()
        except ServerDown as error:
            world.abort(str(error))

    @staticmethod
    def _catch_up(world: World) -> None:
        now, settled = world.ms(), True
        for _ in range(CATCH_UP_STEPS):
            due = world.next_due()
            waiting = due is not None and due < now
            if settled and not waiting:
                return
            # One more tick follows the last of the work, so that scripts can see it.
            at = max(world.updated_ms + CATCH_UP_STEP_MS, (due or 0) if waiting and settled else 0)
            settled = due is None or due > at
            if at >= now:
                return
            world.behind_ms = now - at
            try:
                world.update()
            finally:
                world.behind_ms = 0

    def stop(self) -> None:
        """Shut down cleanly: everyone is saved, and every queued write commits."""
        if self.running:
            world = self.world
            world.ale.fire("server", 15)
            self.transport.work(world.ms())
            for player in list(world.players.values()):
                lifecycle.leave_world(player)
            world.ale.fire("server", 16)
            world.db.commit(inf)
        self.crash()

    def crash(self) -> None:
        """Die at once: nothing is saved, queued writes are lost, and `online` stays set."""
        self.transport.reset()
        if self.running:
            self._world = None

    def restart(self) -> None:
        self.stop()
        self.start()

    def command(self, text: str) -> console.CommandReply:
        """Run a console command now. What it writes commits in a later tick."""
        return console.run(self.world, text)

    def lua(self, source: str) -> Any:
        """Run Lua in the scripts' state, and give what it returns: None, a value or a tuple.

        Tables become lists or dicts, and game objects the simulator's own. Raises `LuaError`.
        """
        return self.world.ale.state.run(source, "x.lua")

    def database_away(self, seconds: float) -> None:
        """MySQL stops answering this server, so writes and logins wait.

        Like the real one, it aborts once a statement has waited for more than 12 seconds.
        """
        self.faults.database_back_at = self.world.ms() + round(seconds * 1000)


def _keep_uptime(world: World, starttime: object) -> None:
    def note() -> None:
        uptime = {"uptime": (world.ms() - world.started_ms) // 1000}
        world.db.write("auth", update("uptime", uptime, realmid=REALM_ID, starttime=starttime))
        _keep_uptime(world, starttime)

    world.autosaves.add(world.ms() + UPTIME_INTERVAL_MS, note)
