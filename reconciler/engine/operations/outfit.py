"""Gives an online bot what it is owed: its level, spec, gear and basics."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Send, target_guid
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.ledger import Ledger
from reconciler.engine.state.live import LiveView
from reconciler.model.actions import Outfit
from reconciler.model.journal import Operation


@dataclass
class OutfitHandler(Handler[Outfit]):
    handles = Outfit

    ledger: Ledger
    live: LiveView

    def start(self, action: Outfit, batch: Batch) -> Send:
        orders = batch.orders(action.key)
        message = {
            "target": orders.bot.target,
            "build": orders.build(),
            "apply": orders.owed_parts(),
        }
        return Send(message, context={"owed": sorted(orders.bot.owed)})

    def effects(self, op: Operation, now: float) -> None:
        bot, guid = self.ledger.bots[op.key], target_guid(op)
        self.ledger.put_bot(bot._replace(owed=bot.owed - frozenset(op.context["owed"])))
        if "level" in op.message["apply"]:
            self.live.revise_player(guid, level=op.message["build"]["level"])
        # A new spec resets its strategies.
        self.live.revise_duty(guid, doing=None, checked_at=now)
