"""Brings a bot into the world."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Send, Subjects, Timing, Verdict, target_guid
from reconciler.engine.operations.batch import Batch
from reconciler.engine.operations.evidence import judge_presence
from reconciler.engine.state.ledger import Ledger
from reconciler.engine.state.live import LiveView
from reconciler.model.actions import Login
from reconciler.model.journal import Operation
from reconciler.model.world import BOT


@dataclass
class LoginHandler(Handler[Login]):
    handles = Login
    subjects = Subjects.OFFLINE

    ledger: Ledger
    live: LiveView

    def start(self, action: Login, batch: Batch) -> Send:
        return Send({"target": batch.bots[action.key].target}, {"online": False}, {"online": True})

    def judge(self, op: Operation, timing: Timing) -> Verdict | None:
        player = self.live.players.get(target_guid(op))
        # Until the script answers, the bot has no AI yet.
        complete = op.answer or timing.beyond_answer
        return judge_presence(op, timing, seen=bool(player and player.flags & BOT and complete))

    def effects(self, op: Operation, now: float) -> None:
        self.ledger.note_paused(op.key, paused=False)
