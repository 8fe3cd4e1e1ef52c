"""Has the server save an online bot, and backs it up once its rows show that save."""

from dataclasses import dataclass

from reconciler.engine.operations.base import (
    Handler,
    Send,
    Timing,
    Verdict,
    answered,
    refusal,
    target_guid,
)
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.ledger import Ledger
from reconciler.engine.state.live import LiveView
from reconciler.engine.state.safekeeping import NoBackup, back_up
from reconciler.game.character_rows import saved_at
from reconciler.game.rows import Game
from reconciler.model.backup import BackUp, Loss
from reconciler.model.journal import Operation, State

#: A row is stamped with the time at which its tick began.
_TICK_S = 2


@dataclass
class BackUpHandler(Handler[BackUp]):
    handles = BackUp
    recurs = True

    game: Game
    ledger: Ledger
    live: LiveView

    def start(self, action: BackUp, batch: Batch) -> Send:
        return Send({"target": batch.bots[action.key].target})

    def judge(self, op: Operation, timing: Timing) -> Verdict | None:
        if refused := refusal(op):
            return refused
        asked_at = answered(op).get("at")
        if asked_at is None or saved_at(self.game.characters, target_guid(op)) < asked_at - _TICK_S:
            unseen = Verdict(State.DEFERRED, "its save was not seen, so there is no backup yet")
            return unseen if timing.beyond_answer else None
        try:
            bot = self.ledger.bots[op.key]
            backup = back_up(self.game, self.ledger, bot, Loss.LEVELS, op.entry.time)
        except NoBackup as error:
            return Verdict(State.FAILED, error.one_line)
        op.entry = op.entry._replace(after={"backup": backup.id, "level": backup.level})
        return Verdict(State.SUCCEEDED)

    def note_failure(self, op: Operation) -> None:
        # A check has no backoff, so one that this stood in for would be back at once.
        self.live.revise_duty(target_guid(op), checked_at=op.entry.time)
