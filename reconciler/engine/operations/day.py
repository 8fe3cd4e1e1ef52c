"""Stores a bot's plan for the day."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Stored
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.ledger import Ledger
from reconciler.model.actions import PlanDay


@dataclass
class DayHandler(Handler[PlanDay]):
    handles = PlanDay

    ledger: Ledger

    def start(self, action: PlanDay, batch: Batch) -> Stored:
        self.ledger.put_day(action.key, batch.orders(action.key).day(action))
        return Stored(journal=False)
