"""A character's backup."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from reconciler.model.actions import Action


class Loss(StrEnum):
    """What was about to happen to the character."""

    ERASED = "erased"
    RETIRED = "retired"
    LEVELS = "de-levelled"
    #: A restore put a backup in its place.
    REPLACED = "replaced"


class Backup(NamedTuple):
    id: str
    time: float
    name: str
    key: str
    pool: str | None
    loss: Loss
    level: int
    #: The creation date of the character that it is of, by which a namesake is told from it.
    created: int
    #: When it was last restored.
    restored: float | None = None


@dataclass(frozen=True, slots=True)
class BackUp(Action):
    """Saves an online bot, whose rows lag by many minutes, and then backs it up."""

    kind = "backup"
    needs = "save"
