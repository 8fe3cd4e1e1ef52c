"""A pass that finds nothing to do, and the first plan of pools that are all new."""

import time
from collections.abc import Iterator
from statistics import median

from benchmarks import workloads
from benchmarks.bench import FULL, SMALL, Bench, Figure, growth, require
from benchmarks.hosted import Hosted, hosted
from benchmarks.peer import Peer
from benchmarks.processes import REALMCTL, run, settings_for, typical

_PASSES = 15
#: So that each pass looks at whose check is due, and most find none.
_RARE_CHECKS = "maintenance: {interval_s: 604800}"


def measure(bench: Bench) -> Iterator[Figure]:
    small, full = _pass_ms(bench, SMALL), _pass_ms(bench, FULL)
    yield Figure("a pass with nothing to do, 20,000 online: CPU time", full, "ms", 150, 50)
    yield growth("that pass", small, full)
    workloads.write_realm(bench.folder, workloads.pools(FULL))
    settings, says = settings_for(bench.databases()), f"Plan: {FULL} create"
    costs = [run([REALMCTL, "diff"], bench.folder, settings, says=says) for _ in range(3)]
    yield Figure("diff of 20,000 new pool bots: CPU time", typical(costs).cpu_s, "s")


def _pass_ms(bench: Bench, bots: int) -> float:
    """A whole turn of the engine that plans, the status and the store's upkeep included."""
    with hosted(bench, workloads.pools(bots, _RARE_CHECKS)) as host:
        peer = Peer(host.players, host.answer)
        while not host.at_rest:
            _turn(host, peer)
        passes: list[float] = []
        while len(passes) < _PASSES:
            before = host.engine.view.plan
            took = _turn(host, peer)
            if host.engine.view.plan is not before and host.at_rest:
                passes.append(took)
        require(host.engine.view.status["online"]["bots"] == bots, "not every bot is online")
    return median(passes) * 1000


def _turn(host: Hosted, peer: Peer) -> float:
    peer.exchange()
    while peer.has_more:
        peer.exchange()
    began = time.process_time()
    host.step(1)
    return time.process_time() - began
