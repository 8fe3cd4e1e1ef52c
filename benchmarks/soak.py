"""Thirty days of 2,000 bots on the simulator and the real script, with restarts and faults."""

import gc
import os
import random
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any, NamedTuple

from sqlalchemy import func, select, text

from benchmarks import processes, workloads
from benchmarks.bench import Bench, Figure, require
from reconciler.store import tables

BOTS, DAYS, STEP_H = 2000, 30, 24
#: Until then realmctl is killed and loses its database too. After it, one session must stay flat.
_UNDISTURBED_FROM = 10
_RESTART_EVERY_DAYS = 6
_SETTINGS = (
    "loader: {interval_ms: 10, initial_delay_s: 0, max_pending: 200}",
    "maintenance: {interval_s: 604800}",
)


class _Sample(NamedTuple):
    resident_mb: float
    python_blocks: int
    lua_mb: float
    rows: dict[str, int]


def measure(bench: Bench) -> Iterator[Figure]:
    clock = import_module("tests.support.clock").Clock()
    # Past the minutes over which an hour's moves are spread.
    clock.advance(15 * 60)
    rig = import_module("tests.support.rig").Rig(bench.databases(), clock, bench.folder)
    rig.apply(workloads.pools(BOTS, *_SETTINGS), within_s=3600)
    soak = _Soak(rig, clock())
    samples = {day: soak.live(day) for day in range(1, DAYS + 1)}
    # The same point in the cycle of restarts.
    first, last = samples[DAYS - 3 * _RESTART_EVERY_DAYS], samples[DAYS]
    yield Figure("faults", soak.faults)
    yield Figure("bots rotated", len(rig.journal(kinds=["delete"])) // 2)
    yield Figure("resident memory on day 30, the simulator's included", last.resident_mb, "MB")
    for what, before, after in (
        ("resident memory", first.resident_mb, last.resident_mb),
        ("Python's allocated blocks", first.python_blocks, last.python_blocks),
        ("Lua's heap", first.lua_mb, last.lua_mb),
    ):
        yield Figure(f"{what}, day 30 over day 12", after / before, "×", 1.05)
    grown = max(last.rows[name] / max(first.rows[name], 1) for name in first.rows)
    yield Figure("rows of any table but journal and events, the same", grown, "×", 1.05)
    kept = _entries(rig, routine=False, since=soak.began) / BOTS / DAYS
    yield Figure("journal entries kept for good, a bot a day", kept)
    yield Figure("routine entries (kept 7 days), a bot a day", soak.hourly_day() / BOTS)
    yield Figure("a journal entry on disk, with its indexes", _entry_bytes(rig), "bytes")
    rig.close()


class _Soak:
    def __init__(self, rig: Any, began: float) -> None:
        self.began, self.faults = began, 0
        self._rig, self._dice = rig, random.Random(8)

    def live(self, day: int) -> _Sample:
        rig, world = self._rig, self._rig.world
        for hour in range((day - 1) * 24 + STEP_H, day * 24 + 1, STEP_H):
            rig.clock.time = self.began + hour * 3600
            if hour % (_RESTART_EVERY_DAYS * 24) == 0:
                self._dice.choice([world.stop, world.crash])()
                world.start()
            rig.run(self._dice.randrange(2, 12))
            faults = [self._lose_replies, self._fail_logins, self._lag, self._commit_late]
            if day < _UNDISTURBED_FROM:
                faults += [self._kill, self._cut_database] * 2
            for fault in self._dice.sample(faults, 2):
                fault()
                self.faults += 1
            rig.skip(0, within_s=3000)
        require(len(rig.online) == len(rig.rows) == BOTS, f"day {day}: a bot is missing or extra")
        require(not world.duplicates and rig.diff().converged, f"day {day} did not converge")
        sample = self._sample()
        print(f"    day {day}: {sample.resident_mb:.0f} MB", file=sys.stderr)
        return sample

    def hourly_day(self) -> int:
        """The routine entries of one more day, lived hour by hour."""
        since = self._rig.clock()
        for hour in range(1, 25):
            self._rig.skip(self.began + (DAYS * 24 + hour) * 3600 - self._rig.clock(), 3000)
        return _entries(self._rig, routine=True, since=since)

    def _lose_replies(self) -> None:
        rig = self._rig
        self._while_set(rig.transport, "handler", lambda request: rig.answer(request) and None)

    def _fail_logins(self) -> None:
        unlucky = self._dice.sample(list(self._rig.bots.values()), 20)
        for bot in unlucky:
            if bot.name in self._rig.world.players:
                self._rig.world.logout(bot.name)
        self._while_set(self._rig.world.faults, "failing_logins", {bot.guid for bot in unlucky})

    def _lag(self) -> None:
        self._while_set(self._rig.world.faults, "lag_ms", 300)

    def _commit_late(self) -> None:
        self._while_set(self._rig.world.faults, "commit_delay", 5)

    def _kill(self) -> None:
        self._rig.kill_engine()
        self._rig.run(self._dice.randrange(1, 30))
        self._rig.start_engine()

    def _cut_database(self) -> None:
        with self._rig.engine._control.session.ledger.lock.transaction() as db:
            connection = db.scalar(select(func.connection_id()))
        with self._rig.store.reading() as db:
            db.execute(text("KILL :id"), {"id": connection})
        self._rig.run(5)

    def _while_set(self, holder: object, name: str, value: object) -> None:
        normal = getattr(holder, name)
        setattr(holder, name, value)
        self._rig.run(self._dice.randrange(3, 25))
        setattr(holder, name, normal)

    def _sample(self) -> _Sample:
        world = self._rig.world
        # The simulator keeps its log in memory.
        world.log.clear()
        gc.collect()
        lua_kb = world.lua('collectgarbage() collectgarbage() return (collectgarbage("count"))')
        bounded = set(tables.metadata.tables.values()) - {tables.journal, tables.events}
        with self._rig.store.reading() as db:
            rows = {t.name: db.scalar(select(func.count()).select_from(t)) for t in bounded}
        resident = processes.memory_mb(os.getpid(), peak=False)
        return _Sample(resident, sys.getallocatedblocks(), lua_kb / 1024, rows)


def _entries(rig: Any, *, routine: bool, since: float) -> int:
    journal = tables.journal.c
    with rig.store.reading() as db:
        return int(
            db.scalar(select(func.count()).where(journal.routine == routine, journal.time > since))
        )


def _entry_bytes(rig: Any) -> float:
    with rig.store.reading() as db:
        db.execute(text(f"ANALYZE TABLE {tables.journal.name}"))
        size = db.execute(text(f"SHOW TABLE STATUS LIKE '{tables.journal.name}'")).one()
        count = db.scalar(select(func.count()).select_from(tables.journal))
    return float((size.Data_length + size.Index_length) / count)
