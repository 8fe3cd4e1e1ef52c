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
from reconciler.plan.routine.orders import walk_into


@dataclass
class LoginHandler(Handler[Login]):
    handles = Login
    subjects = Subjects.OFFLINE

    ledger: Ledger
    live: LiveView

    def start(self, action: Login, batch: Batch) -> Send:
        bot = batch.bots[action.key]
        row = batch.rows[bot.guid or 0]
        watched = row.zone if self.live.has_human_in(row.zone) else None
        message = {"target": bot.target, **walk_into(batch.desired, bot, row.level, watched)}
        return Send(message, {"online": False}, {"online": True})

    def judge(self, op: Operation, timing: Timing) -> Verdict | None:
        player = self.live.players.get(target_guid(op))
        # Until the script answers, the bot has no AI yet.
        complete = op.answer or timing.beyond_answer
        return judge_presence(op, timing, seen=bool(player and player.flags & BOT and complete))

    def effects(self, op: Operation, now: float) -> None:
        self.ledger.note_paused(op.key, paused=False)
