"""Puts an online bot in its declared guild."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Send, answered, target_guid
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.live import LiveView
from reconciler.model.actions import JoinGuild
from reconciler.model.journal import Operation
from reconciler.model.world import Player


@dataclass
class GuildHandler(Handler[JoinGuild]):
    handles = JoinGuild

    live: LiveView

    def start(self, action: JoinGuild, batch: Batch) -> Send:
        return Send({"target": batch.bots[action.key].target, "guild": action.guild})

    def effects(self, op: Operation, now: float) -> None:
        if who := answered(op).get("who"):
            self.live.revise_player(target_guid(op), guild=Player.of(who).guild)
