"""Makes an identity stand still, or lets it go on."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Send, target_guid
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.ledger import Ledger
from reconciler.engine.state.live import LiveView
from reconciler.model.actions import Pause
from reconciler.model.journal import Operation
from reconciler.model.world import PAUSED
from reconciler.plan.routine.orders import PAUSED_INTENT


@dataclass
class PauseHandler(Handler[Pause]):
    handles = Pause

    ledger: Ledger
    live: LiveView

    def start(self, action: Pause, batch: Batch) -> Send:
        orders = batch.orders(action.key)
        return Send({"target": orders.bot.target, "conduct": orders.conduct(action)})

    def effects(self, op: Operation, now: float) -> None:
        guid, paused = target_guid(op), op.message["conduct"]["intent"] == PAUSED_INTENT
        self.ledger.note_paused(op.key, paused=paused)
        if player := self.live.players.get(guid):
            self.live.revise_player(guid, flags=player.flags & ~PAUSED | PAUSED * paused)
        self.live.revise_duty(guid, doing=None, drawn_at=None)
