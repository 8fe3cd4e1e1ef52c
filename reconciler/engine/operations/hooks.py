"""Gives the script the whole list of further ALE hooks to report."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Send, Subjects
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.live import LiveView
from reconciler.model.actions import Subscribe
from reconciler.model.journal import Operation


@dataclass
class HooksHandler(Handler[Subscribe]):
    handles = Subscribe
    subjects = Subjects.ANYTHING

    live: LiveView

    def start(self, action: Subscribe, batch: Batch) -> Send:
        return Send({"hooks": action.hooks})

    def effects(self, op: Operation, now: float) -> None:
        self.live.hooks = frozenset((family, event) for family, event in op.message["hooks"])
