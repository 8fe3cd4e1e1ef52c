"""One run of the worldserver process, apart from the game: its clock, settings, log and death."""

import heapq
import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from simulator.databases import Databases
from simulator.errors import ServerDown
from simulator.transport import Transport

NOMINAL_DIFF_MS = 10
LOG_LIMIT = 10_000


@dataclass
class Faults:
    """What a test can turn on. It lasts through restarts.

    `commit_delay`: seconds until a queued write commits. `failing_logins`: guids whose bot login
    silently does nothing. `lag_ms`: added to the world diff. `http_crashes`: ALE's `HttpRequest`
    takes the server down, as it does in some builds of mod-ale as published.
    """

    commit_delay: float = 0.0
    failing_logins: set[int] = field(default_factory=set)
    lag_ms: int = 0
    database_back_at: int = 0
    http_crashes: bool = False


@dataclass
class Setup:
    """What outlives a run."""

    databases: Databases
    now: Callable[[], float]
    transport: Transport
    config: dict[str, Any]
    scripts: Sequence[Path]
    workdir: Path
    lua: str
    playerbots_bindings: bool
    playerbots_prefix: str = "AiPlayerbot"
    module: bool = False
    faults: Faults = field(default_factory=Faults)
    log: list[str] = field(default_factory=list)
    lua_errors: list[str] = field(default_factory=list)


def append_bounded(lines: list[Any], line: object, limit: int = LOG_LIMIT) -> None:
    lines.append(line)
    if len(lines) > 2 * limit:
        del lines[:-limit]


class Agenda:
    """Things to do, each at its time."""

    def __init__(self) -> None:
        self._heap: list[tuple[int, int, Callable[[], object]]] = []
        self._order = itertools.count()

    def add(self, due: int, action: Callable[[], object]) -> None:
        heapq.heappush(self._heap, (due, next(self._order), action))

    def next_due(self) -> int | None:
        return self._heap[0][0] if self._heap else None

    def run(self, ms: int) -> None:
        """What these actions add waits for the next call."""
        due = []
        while self._heap and self._heap[0][0] <= ms:
            due.append(heapq.heappop(self._heap)[2])
        for action in due:
            action()


class Run:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.databases, self.faults = setup.databases, setup.faults
        self.fatal: str | None = None
        # How far the world is behind the clock, while it catches up after a jump.
        self.behind_ms = 0
        self.started_ms = self.updated_ms = self.ms()
        self.random = random.Random(self.started_ms)
        self.agenda, self.autosaves = Agenda(), Agenda()

    def ms(self) -> int:
        return round(self.setup.now() * 1000) - self.behind_ms

    def seconds(self) -> int:
        return self.ms() // 1000

    @property
    def diff_ms(self) -> int:
        return NOMINAL_DIFF_MS + self.faults.lag_ms

    def after(self, delay_ms: int, action: Callable[..., object], *arguments: object) -> None:
        """Do it in a later tick."""
        self.agenda.add(self.ms() + delay_ms, partial(action, *arguments))

    def note(self, line: str) -> None:
        append_bounded(self.setup.log, line)

    def abort(self, reason: str) -> NoReturn:
        self.fatal = self.fatal or reason
        raise ServerDown(self.fatal)

    def enabled(self, key: str, default: bool) -> bool:
        return str(self.setup.config.get(key, default)).lower() in ("1", "y", "on", "yes", "true")

    def playerbots_setting(self, name: str, default: object) -> Any:
        """A build reads one prefix, and has no fallback to the other."""
        return self.setup.config.get(f"{self.setup.playerbots_prefix}.{name}", default)

    def playerbots_flag(self, name: str, default: bool) -> bool:
        return self.enabled(f"{self.setup.playerbots_prefix}.{name}", default)
