"""What every benchmark is given, and what it gives back."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from simulator import Databases

ROOT = Path(__file__).parents[1]
SMALL, FULL = 2_000, 20_000
#: For a figure at FULL over the same at SMALL.
GROWTH_MUST, GROWTH_AIM = 12, 10


class Bench(NamedTuple):
    mysql_url: str
    folder: Path

    def databases(self) -> Databases:
        return Databases.mysql(self.mysql_url, f"bench_{secrets.token_hex(4)}")


class Figure(NamedTuple):
    what: str
    value: float
    unit: str = ""
    must: float | None = None
    aim: float | None = None
    more_is_better: bool = False

    def reaches(self, bound: float | None) -> bool:
        return bound is None or (
            self.value >= bound if self.more_is_better else self.value <= bound
        )

    def __str__(self) -> str:
        shown = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.4g}"
        verdicts = [
            f"{name} {bound:,g}: {'met' if self.reaches(bound) else 'MISSED'}"
            for name, bound in (("must", self.must), ("aim", self.aim))
            if bound is not None
        ]
        return f"{self.what:<58}{shown:>9} {self.unit:<6} {'; '.join(verdicts)}".rstrip()


def growth(what: str, small: float, full: float) -> Figure:
    return Figure(
        f"growth from 2,000 to 20,000: {what}", full / small, "×", GROWTH_MUST, GROWTH_AIM
    )


def p99(samples: Sequence[float]) -> float:
    return sorted(samples)[len(samples) * 99 // 100]


def require(holds: object, otherwise: str) -> None:
    """A figure counts only if the work behind it was done."""
    if not holds:
        raise SystemExit(f"the benchmark is void: {otherwise}")
