"""Takes an edit into the stored profile, and notes what the character is owed for it."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Stored, Subjects
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.ledger import Ledger
from reconciler.engine.state.live import LiveView
from reconciler.model.actions import Redeclare
from reconciler.plan.desired import parse_declared
from reconciler.plan.generate.profiles import revise_profile


@dataclass
class RedeclareHandler(Handler[Redeclare]):
    handles = Redeclare
    subjects = Subjects.OURS

    ledger: Ledger
    live: LiveView

    def start(self, action: Redeclare, batch: Batch) -> Stored:
        bot, desired = batch.bots[action.key], batch.desired
        profile, before, after = batch.profile(bot.key), parse_declared(bot), desired.written(bot)
        revised = revise_profile(profile, action.blueprint, before, after, desired.catalog)
        self.ledger.changes.profiles[bot.key] = revised.to_json()
        owed, declared = bot.owed | action.owed, desired.declared(bot)
        self.ledger.put_bot(bot._replace(blueprint=action.blueprint, declared=declared, owed=owed))
        if revised != profile:
            self.ledger.put_day(bot.key, None)
            self.live.revise_duty(bot.guid or 0, doing=None)
            # A paused bot gets no routine work, so only pausing it again renews its conduct.
            self.ledger.note_paused(bot.key, paused=False)
        return Stored()
