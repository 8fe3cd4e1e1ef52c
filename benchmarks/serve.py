"""A real `serve` process with every pool bot online, and a scripted worldserver on real HTTP."""

import json
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from math import ceil
from statistics import median
from urllib.parse import urlencode

from sqlalchemy import ColumnElement, Select, func, select

from benchmarks import processes, workloads
from benchmarks.bench import FULL, ROOT, SMALL, Bench, Figure, growth, p99, require
from benchmarks.peer import POLL_MS, Peer
from benchmarks.seeding import EVENING, MIDNIGHT, seed
from reconciler.model.journal import Json, timestamp
from reconciler.model.world import IN_PARTY
from reconciler.plan.desired import DesiredState
from reconciler.source import load
from reconciler.store import tables

_QUIET = "maintenance: {enabled: false}"
_IDLE_S, _BUSY_S = 60, 20
#: Longer than the wait between two passes.
_SETTLED_S = 12
_FLOOD_EVENTS, _FLOOD_AHEAD = 200_000, 4000
#: Far more often than the script asks, so that no pause of the service goes unseen.
_PROBE_S = 0.01


class Served:
    def __init__(self, bench: Bench, bots: int) -> None:
        self.folder, self.bots, self.databases = bench.folder, bots, bench.databases()
        self.settings = processes.settings_for(self.databases)
        self.declare(_QUIET)
        players = seed(self.databases, DesiredState(load(self.folder / "realm")))
        self.peer = Peer(players, self._send)
        self.latencies_ms: list[float] = []

    def declare(self, *sections: str) -> None:
        realm = workloads.pools(self.bots, workloads.PARTIES_AND_QUEUES, *sections)
        workloads.write_realm(self.folder, realm)

    def replies(self, seconds: float, pause_s: float = _PROBE_S) -> Iterator[list[Json]]:
        """The operations of each reply, for so long."""
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            yield self.peer.exchange()
            time.sleep(0 if self.peer.has_more else pause_s)

    def count_ops(self, seconds: float, pause_s: float = _PROBE_S) -> int:
        return sum(map(len, self.replies(seconds, pause_s)))

    def direct_everyone(self) -> None:
        """After a start, each bot is told its conduct."""
        left = set(self.peer.players)
        for ops in self.replies(900, 0.1):
            left -= {op["target"]["guid"] for op in ops if "target" in op}
            if not left:
                break
        require(not left, f"{len(left)} bots were given nothing to do")

    def form_parties(self) -> None:
        """Until the share is reached, and each member has been told its party's goal."""
        while self.count_ops(_SETTLED_S, 0.1):
            pass
        members = sum(bool(each.flags & IN_PARTY) for each in self.peer.players.values())
        require(members > 0.9 * workloads.IN_PARTIES * self.bots, f"{members} are in parties")

    def stored(self, count: Select[int]) -> int:
        with self.databases.engine_of("characters").connect() as db:
            return db.scalar(count) or 0

    def _send(self, route: str, fields: Json) -> Json:
        """On a new connection each time, as ALE does."""
        path = f"/api/bridge/ale/{route}"
        headers = {"Authorization": f"Bearer {processes.BRIDGE_TOKEN}"}
        body = None if route == "poll" else json.dumps(fields)
        began = time.perf_counter()
        with closing(HTTPConnection(self.settings["REALMCTL_LISTEN"], timeout=30)) as http:
            if body:
                http.request("POST", path, body, headers)
            else:
                http.request("GET", f"{path}?{urlencode(fields)}", headers=headers)
            response = http.getresponse()
            reply: Json = json.load(response)
        self.latencies_ms.append((time.perf_counter() - began) * 1000)
        require(response.status == 200, f"the service answered {reply}")
        return reply


def measure(bench: Bench) -> Iterator[Figure]:
    with _serving(bench, SMALL) as (_, pid):
        small_mb = processes.memory_mb(pid, peak=True)
    with _serving(bench, FULL) as (served, pid):
        full_mb = processes.memory_mb(pid, peak=True)
        yield growth("memory once all are directed", small_mb, full_mb)
        yield Figure("idle CPU", _cpu_percent(served, pid, _IDLE_S, idle=True), "%", 5, 2)
        yield Figure("from saving an edit to its first operation", _edit_s(served), "s", 1.5, 0.5)
        rate = _events_per_s(served)
        yield Figure("events taken in and stored", rate, "a s", 5000, 20_000, more_is_better=True)
        days, basis = tables.days.c, DesiredState(load(served.folder / "realm")).day_basis
        served.declare()
        os.kill(pid, signal.SIGUSR1)
        yield from _latency("at midnight", served, days.date > timestamp(EVENING)[:10])
        busy = _cpu_percent(served, pid, _BUSY_S, idle=False)
        served.declare("zones: {Westfall: {weight: 3}}")
        yield from _latency("in a full replan", served, days.basis != basis)
        yield Figure("CPU while routine work runs at its full budget", busy, "%")
        yield Figure("peak memory", processes.memory_mb(pid, peak=True), "MB", 220, 150)


@contextmanager
def _serving(bench: Bench, bots: int) -> Iterator[tuple[Served, int]]:
    served = Served(bench, bots)
    command = [sys.executable, "-m", "benchmarks.evening", str(EVENING), str(MIDNIGHT), "serve"]
    settings = {**served.settings, "PYTHONPATH": str(ROOT)}
    with processes.running(command, bench.folder, settings) as process:
        processes.await_log(process, bench.folder, "read a revision")
        served.direct_everyone()
        served.form_parties()
        yield served, process.pid


def _cpu_percent(served: Served, pid: int, seconds: float, *, idle: bool) -> float:
    began, used = time.monotonic(), processes.cpu_s(pid)
    ops = served.count_ops(seconds, POLL_MS / 1000)
    require(idle == (ops == 0), f"{ops} operations came")
    return (processes.cpu_s(pid) - used) / (time.monotonic() - began) * 100


def _edit_s(served: Served) -> float:
    """Each edit changes every pool's target, so that one bot leaves each pool or comes back."""
    delays = []
    for step in (-4, 4) * 3:
        served.bots += step
        began = time.perf_counter()
        served.declare(_QUIET, "loader: {surplus: drain, interval_ms: 10}")
        require(any(served.replies(30)), "no operation followed the edit")
        delays.append(time.perf_counter() - began)
        served.count_ops(2)
        require(len(served.peer.players) == served.bots, "the edit was not carried out")
    return median(delays)


def _latency(when: str, served: Served, replanned: ColumnElement[bool]) -> Iterator[Figure]:
    served.latencies_ms.clear()
    served.count_ops(_BUSY_S)
    require(served.stored(select(func.count()).where(replanned)), f"no day was planned {when}")
    # A slow answer also stands for the probes that would have been sent meanwhile.
    waits = [
        took - later
        for took in served.latencies_ms
        for later in range(0, ceil(took), round(_PROBE_S * 1000))
    ]
    yield Figure(f"poll latency {when}: p99", p99(waits), "ms", 100, 20)
    yield Figure(f"poll latency {when}: longest", max(served.latencies_ms), "ms")


def _events_per_s(served: Served) -> float:
    """As fast as the store keeps up, until the last is in it."""
    peer, newest = served.peer, select(func.max(tables.events.c.id))
    before = served.stored(newest)
    players = islice(cycle(peer.players.values()), _FLOOD_EVENTS)
    peer.events += [{"kind": "quest", "at": 0, "who": player, "id": 7} for player in players]
    began = time.perf_counter()
    while (unstored := _FLOOD_EVENTS - served.stored(newest) + before) > 0:
        require(time.perf_counter() < began + 120, f"{unstored} events were lost")
        if peer.events and unstored - len(peer.events) < _FLOOD_AHEAD:
            peer.exchange()
        else:
            time.sleep(_PROBE_S)
    require(unstored == 0, "events were stored twice")
    return _FLOOD_EVENTS / (time.perf_counter() - began)
