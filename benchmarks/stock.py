"""Playerbots' own random bots and realmctl's, in turn, on a real test server."""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.bench import Figure, require
from benchmarks.processes import REALMCTL, await_log, cpu_s, running
from realmctl.settings import Settings
from reconciler.model.errors import RealmctlError

TICK_MS = 50
_MEASURED_S = 60
_FILL_WITHIN_S = 900
_PROBE = Path(__file__).with_name("stock_probe.lua")
#: What `init` writes for a server with Playerbots' default settings, but for the delay.
_REALM = """
version: 1
loader: {{interval_ms: auto, idle_alone: true, initial_delay_s: 0}}
pools:
  alliance: {{persistent: {{target: {alliance}, levels: {levels}, fixed_level: false}}}}
  horde: {{persistent: {{target: {horde}, levels: {levels}, fixed_level: false}}}}
queues: {{dungeon_finder: true, battlegrounds: true}}
parties: {{share: 0.3, instances: true}}
travel: {{walk: true}}
"""
_LEVELS = "{1: 11, 2-79: 78, 80: 11}"


class Note(NamedTuple):
    """A line of the probe's. Its times count from the launch."""

    at_ms: int
    online: int
    full_at_ms: int
    longest_ms: int


class Run(NamedTuple):
    empty_s: float
    restart_s: float
    longest_ms: float
    cpu_s: float
    #: Until the first tick, in the restart.
    start_up_s: float
    service_cpu_s: float


class TestServer:
    """Its settings are overridden by the environment, so no file of its is edited."""

    def __init__(self, given: argparse.Namespace, scripts: Path, folder: Path) -> None:
        self._given, self._scripts, self._folder = given, scripts, folder
        self._notes, self._pid_file = folder / "notes", folder / "pid"

    def run(self, *, stock: bool) -> Run:
        given = self._given
        self._call(given.stop_command)
        self._call(given.empty_command)
        with ExitStack() as stack:
            service = stack.enter_context(self._without_bridge() if stock else self._service())
            stack.callback(self._call, given.stop_command)
            empty = self._fill(stock)
            self._call(given.stop_command)
            self._fill(stock)
            pids = [int(self._pid_file.read_text()), service]
            before = [cpu_s(pid) if pid else 0 for pid in pids]
            time.sleep(_MEASURED_S)
            used = [cpu_s(pid) - was if pid else 0 for pid, was in zip(pids, before, strict=True)]
            first, *_, restart = self._read_notes()
            require(restart.online >= given.bots * 0.98, f"only {restart.online} stayed online")
        longest = max(empty.longest_ms, restart.longest_ms)
        times = empty.full_at_ms / 1000, restart.full_at_ms / 1000
        return Run(*times, longest, used[0], first.at_ms / 1000, used[1])

    def _fill(self, stock: bool) -> Note:
        """Starts it, and returns once it is full and has had time to settle."""
        self._notes.write_text("")
        random_bots = self._given.bots if stock else 0
        playerbots = {
            "RANDOM_BOT_AUTOLOGIN": int(stock),
            "MIN_RANDOM_BOTS": random_bots,
            "MAX_RANDOM_BOTS": random_bots,
        }
        self._call(
            self._given.start_command,
            AC_MIN_WORLD_UPDATE_TIME=TICK_MS,
            AC_PID_FILE=self._pid_file,
            REALMCTL_BENCH_NOTES=self._notes,
            REALMCTL_BENCH_BOTS=self._given.bots,
            **{
                f"AC_{prefix}_{name}": value
                for prefix in ("AI_PLAYERBOT", "PLAYERBOTS")
                for name, value in playerbots.items()
            },
        )
        deadline = time.monotonic() + _FILL_WITHIN_S
        while not any(note.full_at_ms for note in self._read_notes()):
            require(time.monotonic() < deadline, "the probe has not seen every bot online")
            time.sleep(1)
        time.sleep(self._given.settle_s)
        return self._read_notes()[-1]

    def _read_notes(self) -> list[Note]:
        *whole, _ = self._notes.read_text().split("\n")
        return [Note(*map(int, line.split())) for line in whole]

    def _call(self, command: str, **variables: object) -> None:
        environment = os.environ | {name: str(value) for name, value in variables.items()}
        done = subprocess.run(command, shell=True, env=environment, stdout=subprocess.DEVNULL)
        require(done.returncode == 0, f"`{command}` failed")

    @contextmanager
    def _without_bridge(self) -> Iterator[None]:
        """Its hooks would count against the random bots."""
        script = self._scripts / "azerothai_bridge.lua"
        aside = script.rename(script.with_suffix(".aside"))
        try:
            yield
        finally:
            aside.rename(script)

    @contextmanager
    def _service(self) -> Iterator[int]:
        bots, realm = self._given.bots, self._folder / "realm"
        realm.mkdir(exist_ok=True)
        text = _REALM.format(alliance=bots // 2, horde=bots - bots // 2, levels=_LEVELS)
        (realm / "realm.yaml").write_text(text)
        command = [REALMCTL, "--env-file", str(self._given.settings.resolve()), "serve", str(realm)]
        with running(command, self._folder, {}) as process:
            await_log(process, self._folder, "read a revision")
            yield process.pid


def compare(stock: list[Run], ours: list[Run]) -> Iterator[Figure]:
    theirs, mine = (Run(*map(median, zip(*runs, strict=True))) for runs in (stock, ours))
    for what, field, must, aim in (
        ("from a restart to all online", "restart_s", 1.0, 0.7),
        ("from an empty database to all online", "empty_s", 1.0, 0.5),
        ("the longest world tick in either", "longest_ms", 0.25, 0.1),
        ("the worldserver's CPU when settled", "cpu_s", 0.9, 0.3),
    ):
        yield Figure(what, getattr(mine, field) / getattr(theirs, field), "×", must, aim)


def _arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("script/bench stock", description=__doc__)
    add = parser.add_argument
    add("--real-worldserver", action="store_true", required=True, help="it may be wiped")
    add("--settings", type=Path, default=Path("realmctl.env"), help="realmctl's env file")
    add("--start-command", required=True, help="starts it, passing the environment on")
    add("--stop-command", required=True, help="stops it cleanly, if it runs, and waits")
    add("--empty-command", required=True, help="empties all its databases but the world's")
    add("--bots", type=int, default=500)
    add("--runs", type=int, default=3)
    add("--settle-s", type=int, default=60)
    return parser


def main(arguments: list[str]) -> int:
    parser = _arguments()
    given = parser.parse_args(arguments)
    try:
        server = Settings.load(given.settings, os.environ).server
    except RealmctlError as error:
        parser.error(error.one_line)
    if not (scripts := server and server.script_folder()):
        parser.error("the settings must name a worldserver.conf on this machine")
    runs: dict[bool, list[Run]] = {True: [], False: []}
    probe = Path(shutil.copy(_PROBE, scripts))
    try:
        with tempfile.TemporaryDirectory(prefix="bench-") as folder:
            for stock in (True, False) * given.runs:
                runs[stock].append(run := TestServer(given, scripts, Path(folder)).run(stock=stock))
                told = ", ".join(f"{name} {value:.4g}" for name, value in run._asdict().items())
                print(f"{'stock' if stock else 'realmctl'}: {told}", flush=True)
    finally:
        probe.unlink()
    figures = list(compare(runs[True], runs[False]))
    print(*figures, sep="\n")
    return not all(figure.reaches(figure.must) for figure in figures)
