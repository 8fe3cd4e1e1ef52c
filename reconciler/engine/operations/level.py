"""Records the level that a bot has reached by itself."""

from dataclasses import dataclass, replace

from reconciler.engine.operations.base import Handler, Stored
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.ledger import Ledger
from reconciler.model.actions import (
    NoteLevel,
)


@dataclass
class LevelHandler(Handler[NoteLevel]):
    handles = NoteLevel

    ledger: Ledger

    def start(self, action: NoteLevel, batch: Batch) -> Stored:
        profile = replace(batch.profile(action.key), level=action.level)
        self.ledger.put_profile(batch.bots[action.key], profile)
        return Stored(journal=False, replan=False)
