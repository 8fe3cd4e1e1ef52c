"""Hosts the bridge for a command that works beside the plan, and waits on the worldserver."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from realmctl import logs
from realmctl.hosting import Host
from realmctl.realm import Realm
from realmctl.settings import Settings
from realmctl.signals import stopping_on_signals
from realmctl.terminal import tell
from reconciler.engine.loop.session import Session
from reconciler.engine.report.status import condition
from reconciler.model.errors import RealmctlError

T = TypeVar("T")

LOOK_EVERY_S = 0.1
#: After a silence the script calls every 15 s.
_HEARD_WITHIN_S = 35
_PATIENCE_S = 3
_CALL_S = 60


class Attendant:
    def __init__(self, host: Host, how_to_go_on: str) -> None:
        self.engine, self._stop, self._hint = host.engine, host.stop, how_to_go_on

    def call(self, work: Callable[[Session], T]) -> T:
        return self.engine.call(work).result(_CALL_S)

    def pause(self) -> None:
        if self._stop.wait(LOOK_EVERY_S):
            raise RealmctlError("interrupted", self._hint)

    def sees_the_world(self, within_s: float = _HEARD_WITHIN_S) -> bool:
        began, told = time.monotonic(), False
        while not self.call(lambda session: session.seeing):
            bridge = condition(self.engine.view.status, "BridgeConnected")
            if bridge["reason"] == "Refused":
                raise RealmctlError(bridge["message"])
            waited = time.monotonic() - began
            if waited > within_s:
                return False
            if waited > _PATIENCE_S and not told:
                told = True
                tell("Waiting for the worldserver's Lua bridge.")
            self.pause()
        return True


@contextmanager
def attending(
    settings: Settings, realm: Realm, command: str, how_to_go_on: str
) -> Iterator[Attendant]:
    """The engine is offered no realm, so it plans nothing."""
    logs.configure(level=logging.WARNING)
    host = Host(settings, realm, command)
    with stopping_on_signals(host.stop), host.running():
        yield Attendant(host, how_to_go_on)
