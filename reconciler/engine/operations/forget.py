"""Drops the record of a character that is gone."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Stored, Subjects
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.ledger import Ledger
from reconciler.model.actions import Forget


@dataclass
class ForgetHandler(Handler[Forget]):
    handles = Forget
    subjects = Subjects.ANYTHING

    ledger: Ledger

    def start(self, action: Forget, batch: Batch) -> Stored:
        bot = batch.bots[action.key]
        self.ledger.remove_bot(bot.key)
        return Stored({**bot.target, "created": bot.created})
