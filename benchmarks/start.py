"""How long the commands that need no server take."""

from collections.abc import Iterator

from benchmarks.bench import ROOT, Bench, Figure
from benchmarks.processes import REALMCTL, run, typical

_RUNS = 9


def measure(bench: Bench) -> Iterator[Figure]:
    for what, arguments, says, must in (
        ("--help", ["--help"], "Usage", 0.3),
        ("validate, the example realm", ["validate", str(ROOT / "realm")], "is valid", 0.7),
    ):
        costs = [run([REALMCTL, *arguments], bench.folder, {}, says=says) for _ in range(_RUNS)]
        yield Figure(what, typical(costs).wall_s, "s", must)
        yield Figure(f"{what}: CPU time", typical(costs).cpu_s, "s")
