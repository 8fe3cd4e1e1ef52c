"""What a character is made from: all that a plan decides about it before it exists."""

from typing import NamedTuple


class Blueprint(NamedTuple):
    name: str
    race: int
    class_id: int
    gender: int
    level: int
    spec: int
    #: Its looks, profile and days all derive from this.
    seed: int
    recipe: str | None = None
