"""Brings a protected character back to life, whoever's it is."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Send, Subjects
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.live import LiveView
from reconciler.model.actions import Resurrect
from reconciler.model.journal import Operation
from reconciler.model.world import DEAD


@dataclass
class ResurrectHandler(Handler[Resurrect]):
    handles = Resurrect
    subjects = Subjects.ANYTHING
    recurs = True

    live: LiveView

    def start(self, action: Resurrect, batch: Batch) -> Send:
        return Send({"name": action.name}, {"dead": True}, {"dead": False})

    def effects(self, op: Operation, now: float) -> None:
        name = op.message["name"]
        for dead in [each for each in self.live.players.values() if each.name == name]:
            self.live.revise_player(dead.guid, flags=dead.flags & ~DEAD)
