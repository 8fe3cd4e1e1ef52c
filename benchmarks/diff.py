"""A cold `diff` of declared identities, beside octoDNS's dry run of as many records."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks import workloads
from benchmarks.bench import FULL, ROOT, SMALL, Bench, Figure, growth
from benchmarks.processes import REALMCTL, Cost, run, settings_for, typical
from benchmarks.seeding import seed
from reconciler.plan.desired import DesiredState
from reconciler.source import load

OCTODNS = "octodns==1.22.0"
_ROUNDS = 3


def measure(bench: Bench) -> Iterator[Figure]:
    programs = {
        (case.__name__, count): case(bench, count)
        for case in (all_new, some_changed)
        for count in (SMALL, FULL)
    }
    programs["octodns", FULL] = octodns(bench)
    # In turn, so that a change in the machine's load falls on all alike.
    rounds = [{key: program() for key, program in programs.items()} for _ in range(_ROUNDS)]
    costs = {key: typical([each[key] for each in rounds]) for key in programs}
    theirs = costs["octodns", FULL]
    yield Figure("octoDNS, 200 of 20,000 changed: CPU time", theirs.cpu_s, "s")
    yield Figure("octoDNS: peak memory", theirs.peak_mb, "MB")
    for case, what in (("all_new", "all new"), ("some_changed", "200 changed")):
        small, full = costs[case, SMALL], costs[case, FULL]
        yield Figure(f"{what}: CPU time", full.cpu_s, "s")
        ratio = theirs.cpu_s / full.cpu_s
        yield Figure(f"{what}: faster than octoDNS", ratio, "×", 8, 14, more_is_better=True)
        yield Figure(f"{what}: peak memory", full.peak_mb, "MB", 250, round(theirs.peak_mb))
        yield growth(f"{what}, CPU time", small.cpu_s, full.cpu_s)
        yield growth(f"{what}, memory", small.peak_mb, full.peak_mb)


def all_new(bench: Bench, count: int) -> Callable[[], Cost]:
    realm = workloads.write_realm(bench.folder / f"new{count}", workloads.identities(count))
    says = f"Plan: {count} create, {count} login."
    settings = settings_for(bench.databases())
    return partial(run, [REALMCTL, "diff"], realm.parent, settings, says=says)


def some_changed(bench: Bench, count: int) -> Callable[[], Cost]:
    folder, databases, changed = bench.folder / f"changed{count}", bench.databases(), count // 100
    applied = workloads.write_realm(folder, workloads.identities(count))
    seed(databases, DesiredState(load(applied)), living=False)
    workloads.write_realm(folder, workloads.identities(count, changed))
    says = f"Plan: {changed} update."
    return partial(run, [REALMCTL, "diff"], folder, settings_for(databases), says=says)


def octodns(bench: Bench) -> Callable[[], Cost]:
    venv = ROOT / ".cache" / "octodns"
    program = venv / "bin" / "octodns-sync"
    if not program.exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", OCTODNS], check=True)
    config = workloads.write_zones(bench.folder, FULL, FULL // 100)
    command = [str(program), "--config-file", str(config)]
    return partial(run, command, bench.folder, {}, says=f"Updates={FULL // 100},")
