"""Records an edit of the zone catalog as applied."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Stored, Subjects
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.ledger import Ledger
from reconciler.model.actions import EditZone
from reconciler.store import state


@dataclass
class ZoneHandler(Handler[EditZone]):
    handles = EditZone
    subjects = Subjects.ANYTHING

    ledger: Ledger

    def start(self, action: EditZone, batch: Batch) -> Stored:
        edits = {**self.ledger.inventory.zones, str(action.zone): action.edit}
        zones = {zone: edit for zone, edit in edits.items() if edit}
        self.ledger.revise(zones=zones)
        self.ledger.set_state(state.ZONES, zones)
        return Stored()
