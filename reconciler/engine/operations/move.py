"""Gives a bot its next thing to do, and takes it there."""

from dataclasses import dataclass

from reconciler.engine.operations.base import Aftermath, RoutineHandler, Send, answered, target_guid
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.ledger import Ledger
from reconciler.engine.state.live import LiveView
from reconciler.engine.state.seating import Seating
from reconciler.game.rows import Game
from reconciler.model.actions import Direct
from reconciler.model.day import Intent, Slot
from reconciler.model.dungeons import DUNGEONS
from reconciler.model.in_flight import Duty
from reconciler.model.journal import Json, Operation, State
from reconciler.model.world import Player
from reconciler.plan.routine.orders import Orders

_RETRY_S = 30
#: For one that is walking out of sight, or waiting for its party.
_SOON_S = 10


@dataclass
class MoveHandler(RoutineHandler[Direct]):
    handles = Direct

    game: Game
    ledger: Ledger
    live: LiveView
    seating: Seating

    def start(self, action: Direct, batch: Batch) -> Send:
        orders, (intent, zone) = batch.orders(action.key), action.slot
        landing = self._landing(action, orders) if action.teleport else {}
        return Send(
            {"target": orders.bot.target, **landing, "conduct": orders.conduct(action)},
            {"zone": orders.player.zone},
            {"intent": intent, "zone": zone},
            {"zone": zone, "drawn": action.drawn, "stopgap": action.stopgap},
        )

    def conclude(self, op: Operation, state: State, now: float) -> Aftermath:
        guid, live = target_guid(op), self.live
        duty = live.duties.get(guid, Duty())
        slot = Slot(Intent(op.message["conduct"]["intent"]), op.context["zone"])
        if state is State.SUCCEEDED:
            same_posting = duty.drawn_at and duty.doing and duty.doing.zone == slot.zone
            drawn_at = (duty.drawn_at if same_posting else now) if op.context["drawn"] else None
            # Only told what to do where it stands, it still has the move before it.
            waiting = {} if op.context["stopgap"] else {"deferrals": 0, "retry_at": 0.0}
            live.revise_duty(guid, doing=slot, drawn_at=drawn_at, **waiting)
            # The answer can come before the event, and a leader who seems outside has been beaten.
            if slot.intent is Intent.DUNGEON and "point" in op.message:
                live.revise_player(guid, map=Player.of(answered(op)["who"]).map)
            # `apply` is waiting for a plan in which nobody is idle.
            return Aftermath(replan=duty.doing is None, journal=True)
        soon = "walk" in op.message or slot.intent is Intent.DUNGEON
        retry_at = now + (_SOON_S if soon else _RETRY_S)
        live.revise_duty(guid, deferrals=duty.deferrals + 1, retry_at=retry_at)
        if op.context["stopgap"]:
            live.revise_duty(guid, doing=slot)
        if state is State.FAILED and "point" in op.message:
            live.revise_duty(guid, avoid=duty.avoid | {slot.zone}, errand=None)
            self.ledger.put_day(op.key, None)
        return Aftermath(replan=True)

    def _landing(self, action: Direct, orders: Orders) -> Json:
        zone, camps = action.slot.zone, self.game.spawns.camps if self.game.spawns else {}
        tried = zone if orders.duty.deferrals else None
        walk = orders.walk(tried, camps.get(zone, ()), last=action.in_sight)
        manner = walk or {"in_sight": action.in_sight}
        if action.slot.intent is Intent.DUNGEON:
            dungeon = DUNGEONS[zone]
            return {"point": [dungeon.map, *dungeon.entrance[:3]], **manner}
        points = orders.landing_points(action, camps)
        at = self.seating.promise(action.key, points, action.slot.intent, orders.seed)
        return {"point": [at.seat.point.map, at.x, at.y, at.z], "stand": list(at.stand), **manner}
