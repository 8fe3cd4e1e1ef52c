"""A valid realm, and where it came from."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from reconciler.model.problems import Location, Problem, Revision

if TYPE_CHECKING:
    from reconciler.model.realm import Realm

__all__ = ["Artifact", "Locate", "Revision"]


class Locate(Protocol):
    def __call__(self, *path: str | int) -> Location | None:
        """Where a key is written, such as ("identities", "Brannoc"); None if it is not."""


def _nowhere(*path: str | int) -> None:
    """A realm that was read back from the store has no files."""


@dataclass(frozen=True, slots=True)
class Artifact:
    realm: "Realm"
    revision: Revision
    warnings: tuple[Problem, ...] = ()
    locate: Locate = field(default=_nowhere, compare=False, repr=False)
