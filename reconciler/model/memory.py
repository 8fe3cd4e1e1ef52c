"""What a resident remembers, and how it sees others."""

from typing import NamedTuple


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
