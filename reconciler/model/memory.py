"""What a resident remembers, and how it sees others."""

from typing import NamedTuple

_DAY_S = 86_400
#: An inferred relationship halves in this time. Grudges go sooner, so that nobody is shut out.
_FONDNESS_HALVES_S, _GRUDGE_HALVES_S = 30 * _DAY_S, 3 * _DAY_S


class Memory(NamedTuple):
    time: float
    kind: str
    #: The character that it is about, if any.
    other: str | None
    #: A sentence in the resident's own voice. It may quote a player, so it is never trusted.
    text: str


class Bond(NamedTuple):
    """How a resident sees another character, who may see it differently."""

    other: str
    #: From -1 to 1.
    affinity: float
    note: str
    #: True if it comes from chat and grouping; False if the operator wrote it.
    inferred: bool


def faded(affinity: float, idle_s: float) -> float:
    halves_s = _FONDNESS_HALVES_S if affinity > 0 else _GRUDGE_HALVES_S
    return float(affinity * 0.5 ** (max(idle_s, 0) / halves_s))
