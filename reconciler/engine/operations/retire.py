"""Marks an offline identity as retired. Its character is not touched."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Stored, Subjects
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.ledger import Ledger
from reconciler.model.actions import Retire


@dataclass
class RetireHandler(Handler[Retire]):
    handles = Retire
    subjects = Subjects.OFFLINE

    ledger: Ledger

    def start(self, action: Retire, batch: Batch) -> Stored:
        self.ledger.put_bot(batch.bots[action.key]._replace(retired=True))
        self.ledger.put_day(action.key, None)
        return Stored({"retired": False}, {"retired": True})
