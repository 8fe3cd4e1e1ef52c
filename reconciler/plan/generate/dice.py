"""Seeded chance that gives the same results on every Python version, platform and process."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import TypeVar

_T = TypeVar("_T")
_MASK = 2**64 - 1


def derive(*parts: object) -> int:
    """A seed from the text of its parts. It has 53 bits, so JSON and Lua carry it exactly."""
    text = "\x1f".join(map(str, parts))
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) >> 11


class Dice:
    """SplitMix64 (Steele, Lea and Flood, 2014): neighbouring seeds give unrelated rolls."""

    __slots__ = ("_state",)

    def __init__(self, seed: int) -> None:
        self._state = seed

    def below(self, n: int) -> int:
        self._state = bits = (self._state + 0x9E3779B97F4A7C15) & _MASK
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
        return (bits ^ bits >> 31) * n >> 64

    def fraction(self) -> float:
        """From 0 up to, but not including, 1."""
        return self.below(2**53) / 2**53

    def choice(self, options: Sequence[_T]) -> _T:
        return options[self.below(len(options))]

    def weighted(self, weights: Mapping[_T, float]) -> _T:
        """One key, in proportion to its weight. The mapping's order matters."""
        # Not sum(), which rounds floats differently from Python 3.12 on.
        total = 0.0
        for weight in weights.values():
            total += weight
        mark, reached = self.fraction() * total, 0.0
        for option, weight in weights.items():
            reached += weight
            if mark < reached:
                return option
        raise ValueError("no weight is above zero")
