"""Gives the script the whole list of protected names."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Send, Subjects
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.live import LiveView
from reconciler.model.actions import Protect
from reconciler.model.journal import Operation


@dataclass
class ProtectHandler(Handler[Protect]):
    handles = Protect
    subjects = Subjects.ANYTHING

    live: LiveView

    def start(self, action: Protect, batch: Batch) -> Send:
        return Send({"names": action.names})

    def effects(self, op: Operation, now: float) -> None:
        self.live.protected = frozenset(op.message["names"])
