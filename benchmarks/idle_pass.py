"""What a pass costs by how much has changed, and the first plan of pools that are all new."""

import time
from collections.abc import Callable, Iterator
from itertools import islice
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

from benchmarks import workloads
from benchmarks.bench import FULL, SMALL, Bench, Figure, growth, require
from benchmarks.hosted import Hosted, hosted
from benchmarks.peer import Peer
from benchmarks.processes import REALMCTL, run, settings_for, typical
from reconciler.model.world import BOT, IN_PARTY, Player
from reconciler.plan.desired import DesiredState
from reconciler.source import load

_PASSES = 11
#: So that checks do fall due, and most passes find none.
_RARE_CHECKS = "maintenance: {interval_s: 604800}"
_DIRECTOR = "director: {enabled: true}"
_STORMWIND = 1519


class _Pass(NamedTuple):
    cpu_ms: float
    read_roster: bool
    #: Planned, or under way.
    steps: int


class _Timed:
    """Times whole turns of the engine, the status and the store's upkeep included."""

    def __init__(self, host: Hosted) -> None:
        self.host, self.peer = host, Peer(host.players, host.answer)
        self.next_pass()
        self.come_to_rest()

    def come_to_rest(self, leaving: int = 0) -> None:
        """Until no more than so many steps are planned."""
        while self.next_pass().steps > leaving:
            pass

    def next_pass(self) -> _Pass:
        engine = self.host.engine
        before = engine.view.plan
        while engine.view.plan is before:
            self.peer.exchange()
            while self.peer.has_more:
                self.peer.exchange()
            with patch.object(engine.game, "roster", wraps=engine.game.roster) as roster:
                began = time.process_time()
                self.host.step(1)
                took = time.process_time() - began
        _, plan, _, actual, *_ = engine.view
        assert plan and actual
        require(actual.observed.live.from_bridge or not before, "the world is out of view")
        steps = len(plan.actions) + len(plan.routine) + len(actual.in_flight.operations)
        return _Pass(took * 1000, roster.called, steps)

    def median_ms(self, change: Callable[[], None] = lambda: None, *, work: bool = False) -> float:
        """Of the passes that follow `change`, but for those that read the roster."""
        costs: list[float] = []
        while len(costs) < _PASSES:
            change()
            each = self.next_pass()
            if not each.read_roster and bool(each.steps) == work:
                costs.append(each.cpu_ms)
        return median(costs)

    def gain_a_level(self) -> None:
        bot = next(x for x in self.peer.players.values() if x.flags == BOT and x.level < 60)
        self.peer.tell("level", bot._replace(level=bot.level + 1))

    def leave_a_party(self) -> None:
        self.come_to_rest()
        bot = next(x for x in self.peer.players.values() if x.flags & IN_PARTY)
        self.peer.tell("party", bot._replace(flags=BOT))


def measure(bench: Bench) -> Iterator[Figure]:
    with hosted(bench, _realm(SMALL, _RARE_CHECKS)) as host:
        small = _Timed(host)
        small_idle_ms, small_full_ms = small.median_ms(), _full_ms(small)
    with hosted(bench, _realm(FULL, _RARE_CHECKS)) as host:
        timed = _Timed(host)
        status = host.engine.view.status
        require(status["online"]["bots"] == FULL, "not every bot is online")
        require(status["parties"]["members"] > 0.9 * workloads.IN_PARTIES * FULL, "few parties")
        idle_ms, full_ms = timed.median_ms(), _full_ms(timed)
        yield Figure("a pass with nothing to do, 20,000 online: CPU time", idle_ms, "ms", 40, 5)
        yield growth("that pass", small_idle_ms, idle_ms)
        yield Figure("each minute: the roster, and a pass from scratch", full_ms, "ms")
        yield growth("that pass", small_full_ms, full_ms)
        yield from _after_changes(bench, timed)
    workloads.write_realm(bench.folder, _realm(FULL))
    settings, says = settings_for(bench.databases()), f"Plan: {FULL} create"
    costs = [run([REALMCTL, "diff"], bench.folder, settings, says=says) for _ in range(3)]
    yield Figure("diff of 20,000 new pool bots: CPU time", typical(costs).cpu_s, "s")


def _after_changes(bench: Bench, timed: _Timed) -> Iterator[Figure]:
    yield Figure(
        "a pass after one bot has gained a level", timed.median_ms(timed.gain_a_level), "ms"
    )
    parted_ms = timed.median_ms(timed.leave_a_party, work=True)
    yield Figure("a pass after one bot has left its party", parted_ms, "ms")
    timed.peer.tell("login", Player(FULL + 1, FULL + 1, "Human", 30, 0, _STORMWIND, 0, 0))
    timed.come_to_rest()
    require(timed.host.engine.view.status["zones"], "the director wants nobody")
    yield Figure("a pass with nothing to do, and a human online", timed.median_ms(), "ms")
    usual = workloads.write_realm(bench.folder, _realm(FULL))
    timed.host.engine.offer(DesiredState(load(usual)))
    # The shorter interval finds every check overdue.
    timed.come_to_rest(leaving=FULL // 40)
    checking_ms = timed.median_ms(work=True)
    yield Figure("a pass with the default checks, and starting them", checking_ms, "ms")


def _realm(bots: int, *more: str) -> str:
    return workloads.pools(bots, workloads.PARTIES_AND_QUEUES, _DIRECTOR, *more)


def _full_ms(timed: _Timed) -> float:
    passes = iter(timed.next_pass, None)
    return median(islice((each.cpu_ms for each in passes if each.read_roster), 3))
