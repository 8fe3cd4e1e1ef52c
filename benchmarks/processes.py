"""Runs programs as an operator would, and says what they cost."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.bench import ROOT, require
from simulator import Databases

REALMCTL = str(Path(sys.executable).with_name("realmctl"))
BRIDGE_TOKEN = "bridge-token-for-benchmarks"

# A child's peak memory starts at its parent's, so a small process stands between the two.
_METER = """
import os, sys, time
began = time.perf_counter()
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\n", time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


def typical(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def environment(settings: Mapping[str, str]) -> dict[str, str]:
    """None of the user's own settings, and compiled modules kept, as in any installation."""
    ignored = ("REALMCTL_", "ALE_", "LLM_", "PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ignored)}
    return {**kept, **settings, "PYTHONPYCACHEPREFIX": str(ROOT / ".cache" / "bytecode")}


def settings_for(databases: Databases) -> dict[str, str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    return {
        "REALMCTL_AUTH_DB": databases.auth_url,
        "REALMCTL_CHARACTERS_DB": databases.characters_url,
        "REALMCTL_LISTEN": f"127.0.0.1:{port}",
        "ALE_BRIDGE_TOKEN": BRIDGE_TOKEN,
        "ALE_OPERATOR_TOKEN": "operator-token-for-benchmarks",
    }


def run(command: Sequence[str], cwd: Path, settings: Mapping[str, str], *, says: str) -> Cost:
    """`says` is what the program prints if it has done the work."""
    done = subprocess.run(
        [sys.executable, "-S", "-c", _METER, *command],
        cwd=cwd,
        env=environment(settings),
        capture_output=True,
        encoding="utf-8",
    )
    if says not in done.stdout + done.stderr:
        raise SystemExit(f"{command} did not say {says!r}:\n{(done.stdout + done.stderr)[-2000:]}")
    return Cost(*map(float, done.stdout.split()[-3:]))


@contextmanager
def running(
    command: Sequence[str], cwd: Path, settings: Mapping[str, str]
) -> Iterator["subprocess.Popen[bytes]"]:
    log = cwd / "log"
    with log.open("wb") as stream:
        process = subprocess.Popen(command, cwd=cwd, env=environment(settings), stderr=stream)
    try:
        yield process
    except BaseException:
        print(log.read_text("utf-8")[-3000:], file=sys.stderr)
        raise
    finally:
        process.terminate()
        process.wait()


def await_log(process: "subprocess.Popen[bytes]", cwd: Path, words: str) -> None:
    while words not in (cwd / "log").read_text("utf-8"):
        require(process.poll() is None, "the service ended")
        time.sleep(0.1)


def cpu_s(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def memory_mb(pid: int, *, peak: bool) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(rf"{'VmHWM' if peak else 'VmRSS'}:\s*(\d+)", status)[0]) / 1024
