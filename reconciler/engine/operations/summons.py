"""Brings a team's member to a human's group, and takes it home again."""

from dataclasses import dataclass
from typing import TypeVar

from reconciler.engine.operations.base import Handler, Send, target_guid
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.ledger import Ledger
from reconciler.engine.state.live import LiveView
from reconciler.engine.state.seating import Seating
from reconciler.model.day import Intent
from reconciler.model.journal import Json, Operation, State
from reconciler.model.realm import Recruiter
from reconciler.model.team_actions import Dismiss, Summon
from reconciler.model.teams import Answers
from reconciler.plan.generate.places import birthplaces
from reconciler.store import state

A = TypeVar("A", Summon, Dismiss)


@dataclass
class _Turn(Handler[A]):
    """Done or failed, the member has had its turn. A repeat after a crash does no harm."""

    recurs = True

    ledger: Ledger
    live: LiveView

    def effects(self, op: Operation, now: float) -> None:
        self._note(op, "")
        self.live.revise_duty(target_guid(op), doing=None, drawn_at=None, errand=None)

    def note_failure(self, op: Operation) -> None:
        if op.state is State.FAILED and op.answer:
            self._note(op, op.answer["error"])

    def _note(self, op: Operation, trouble: str) -> None:
        team, at, answers = op.message["team"], op.context["at"], self.ledger.inventory.answers
        so_far = answers[team].by_key if team in answers and answers[team].at == at else {}
        answers = {**answers, team: Answers(at, {**so_far, op.key: trouble})}
        self.ledger.revise(answers=answers)
        self.ledger.set_state(state.ANSWERS, answers)


@dataclass
class SummonHandler(_Turn[Summon]):
    handles = Summon

    def start(self, action: Summon, batch: Batch) -> Send:
        orders = batch.orders(action.key)
        # For while its human is away. The operator's summons overrules `recruitable_by`.
        conduct = orders.conduct_in(orders.player.zone, Intent.REST)
        conduct = {key: value for key, value in conduct.items() if key != "companion"}
        conduct["recruitable_by"] = Recruiter.ANYONE
        message = {"place": action.place, "raid": action.raid, "conduct": conduct}
        after = {"to": action.summons.to}
        return Send(_about(action, batch) | message, None, after, {"at": action.summons.at})


@dataclass
class DismissHandler(_Turn[Dismiss]):
    handles = Dismiss

    seating: Seating

    def start(self, action: Dismiss, batch: Batch) -> Send:
        orders = batch.orders(action.key)
        zone, points = birthplaces(orders.profile, orders.desired.catalog)
        at = self.seating.promise(action.key, points, Intent.TOWN, orders.seed)
        message = {"point": [at.seat.point.map, at.x, at.y, at.z], "stand": list(at.stand)}
        before, after = {"with": action.summons.to}, {"zone": zone}
        return Send(_about(action, batch) | message, before, after, {"at": action.summons.at})


def _about(action: Summon | Dismiss, batch: Batch) -> Json:
    human = {"guid": action.summons.guid, "name": action.summons.to}
    return {"target": batch.bots[action.key].target, "team": action.team, "human": human}
