"""Takes a bot out of the world, which saves it."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Send, Timing, Verdict, target_guid
from reconciler.engine.operations.batch import Batch
from reconciler.engine.operations.evidence import judge_presence
from reconciler.engine.state.ledger import Ledger
from reconciler.engine.state.live import LiveView
from reconciler.model.actions import Logout
from reconciler.model.journal import Operation


@dataclass
class LogoutHandler(Handler[Logout]):
    handles = Logout

    ledger: Ledger
    live: LiveView

    def start(self, action: Logout, batch: Batch) -> Send:
        message = {"target": batch.bots[action.key].target, "spare_grouped": action.spares_grouped}
        if batch.desired.realm.travel.walk:
            message["walk"] = True
        return Send(message, {"online": True}, {"online": False})

    def judge(self, op: Operation, timing: Timing) -> Verdict | None:
        return judge_presence(op, timing, seen=target_guid(op) not in self.live.players)

    def effects(self, op: Operation, now: float) -> None:
        self.ledger.note_paused(op.key, paused=False)
