"""What `serve` asks of the place where a realm's files are kept."""

import time
from threading import Event
from typing import Protocol

from reconciler.model.artifact import Artifact
from reconciler.model.errors import RealmctlError

_STOP_CHECK_S = 0.1


class SourceUnreachable(RealmctlError):
    """Nothing was read, which says nothing about what is wanted. It may work next time."""


class Source(Protocol):
    def read(self, known: str | None) -> Artifact | None:
        """None, cheaply, while the revision's id is still `known`.

        Raises InvalidRealm or SourceUnreachable.
        """

    def describe(self) -> str:
        """Where it reads from, with no credentials."""

    def wait(self, stop: Event, wake: Event) -> None:
        """Blocks until a change is likely, or either event is set. Clears `wake`."""


def pause(seconds: float, stop: Event, wake: Event) -> None:
    end = time.monotonic() + seconds
    while not stop.is_set() and (left := end - time.monotonic()) > 0:
        if wake.wait(min(left, _STOP_CHECK_S)):
            return
