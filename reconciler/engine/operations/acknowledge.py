"""Records an account that carries our mark but was missing from the store."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Stored, Subjects
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.ledger import Ledger
from reconciler.model.actions import Acknowledge
from reconciler.model.inventory import Account


@dataclass
class AcknowledgeHandler(Handler[Acknowledge]):
    handles = Acknowledge
    subjects = Subjects.ANYTHING

    ledger: Ledger

    def start(self, action: Acknowledge, batch: Batch) -> Stored:
        # What is on it was made by a store that we don't have, so it takes no new character.
        self.ledger.put_account(Account(action.name, action.account, None))
        return Stored(after={"account": action.account})
