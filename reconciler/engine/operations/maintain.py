"""Checks an online bot against its build, and repairs what differs."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Aftermath, RoutineHandler, Send, answered, target_guid
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.live import LiveView
from reconciler.model.actions import Maintain
from reconciler.model.journal import Operation, State
from reconciler.model.world import Player


@dataclass
class MaintainHandler(RoutineHandler[Maintain]):
    handles = Maintain

    live: LiveView

    def start(self, action: Maintain, batch: Batch) -> Send:
        orders = batch.orders(action.key)
        return Send({"target": orders.bot.target, "build": orders.build(), "apply": ["repair"]})

    def conclude(self, op: Operation, state: State, now: float) -> Aftermath:
        guid, value = target_guid(op), answered(op)
        # Whatever came of it, the next check is the next attempt.
        self.live.revise_duty(guid, checked_at=now)
        if repaired := value.get("repaired"):
            op.entry = op.entry._replace(after={"repaired": repaired})
            if "who" in value:
                self.live.revise_player(guid, level=Player.of(value["who"]).level)
        return Aftermath(journal=bool(repaired))
