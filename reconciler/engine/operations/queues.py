"""Calls a bot up for a queue, puts it in, and takes it out. Each has succeeded once that shows."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Handler, Send, Subjects, Timing, Verdict, target_guid
from reconciler.engine.operations.batch import Batch
from reconciler.engine.operations.evidence import judge_presence
from reconciler.engine.state.live import LiveView
from reconciler.model.day import Intent
from reconciler.model.journal import Json, Operation
from reconciler.model.queue_actions import CallUp, Discharge, Enlist
from reconciler.model.queues import battleground


@dataclass
class CallUpHandler(Handler[CallUp]):
    handles = CallUp
    subjects = Subjects.OFFLINE

    live: LiveView

    def start(self, action: CallUp, batch: Batch) -> Send:
        return Send({"target": batch.bots[action.key].target}, {"online": False}, {"online": True})

    def judge(self, op: Operation, timing: Timing) -> Verdict | None:
        # Until the script answers, the bot has no AI yet.
        complete = op.answer or timing.beyond_answer
        seen = complete and self.live.queues.post_of(target_guid(op))
        return judge_presence(op, timing, seen=bool(seen))


@dataclass
class EnlistHandler(Handler[Enlist]):
    handles = Enlist
    recurs = True

    live: LiveView

    def start(self, action: Enlist, batch: Batch) -> Send:
        orders = batch.orders(action.key)
        message: Json = {"target": orders.bot.target, "humans": list(action.humans)}
        if batch.desired.maintains(orders.bot):
            message["build"] = orders.build()
        if action.battleground:
            after = {"queue": battleground(action.battleground).name}
            return Send(message | {"battleground": action.battleground}, after=after)
        message |= {
            "role": action.role,
            "dungeons": list(action.dungeons),
            "replaces": action.replaces,
            "instead_of": action.instead_of,
            "upkeep": orders.conduct_in(orders.player.zone, Intent.REST).get("upkeep"),
        }
        return Send(message, after={"queue": "dungeon", "role": action.role or ""})

    def judge(self, op: Operation, timing: Timing) -> Verdict | None:
        post = self.live.queues.post_of(target_guid(op))
        return judge_presence(op, timing, seen=bool(post and post.state != "idle"))


@dataclass
class DischargeHandler(Handler[Discharge]):
    handles = Discharge
    recurs = True

    live: LiveView

    def start(self, action: Discharge, batch: Batch) -> Send:
        return Send({"target": batch.bots[action.key].target, "unfit": action.unfit})

    def judge(self, op: Operation, timing: Timing) -> Verdict | None:
        post = self.live.queues.post_of(target_guid(op))
        return judge_presence(op, timing, seen=post is None or post.state == "idle")
