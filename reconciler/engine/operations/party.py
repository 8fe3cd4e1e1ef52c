"""Makes a party, lets a bot go from one, and keeps the store's record of it.

The record is written once the group exists. A crash before that leaves a party that only the script
knows of, and the next plan ends it.
"""

from dataclasses import dataclass

from reconciler.engine.operations.base import (
    Aftermath,
    Handler,
    RoutineHandler,
    Send,
    Stored,
    Subjects,
    answered,
    target_guid,
)
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.ledger import Ledger
from reconciler.engine.state.live import LiveView
from reconciler.model.journal import Operation, State
from reconciler.model.parties import STORED_AS, ForgetParty, FormParty, LeaveParty, Party
from reconciler.model.world import IN_PARTY

_RETRY_S = 15


@dataclass
class FormPartyHandler(RoutineHandler[FormParty]):
    handles = FormParty

    ledger: Ledger
    live: LiveView

    def start(self, action: FormParty, batch: Batch) -> Send:
        party, members = action.party, [batch.bots[key] for key in action.subjects]
        orders = batch.orders(action.key)
        message = {
            "members": [bot.target for bot in members],
            "lasts_s": round(party.ends - batch.now),
            **orders.walk(orders.player.zone),
        }
        after = {"members": [bot.name for bot in members], **party.goal._asdict()}
        return Send(message, None, after, {"party": party})

    def conclude(self, op: Operation, state: State, now: float) -> Aftermath:
        party: Party = op.context["party"]
        if state is State.SUCCEEDED:
            _store(self.ledger, party.id, party._replace(began=now))
        else:
            for member in op.message["members"]:
                self.live.revise_duty(member["guid"], alone_until=now + _RETRY_S)
        return Aftermath(replan=True, journal=state is State.SUCCEEDED)


@dataclass
class LeavePartyHandler(RoutineHandler[LeaveParty]):
    handles = LeaveParty

    ledger: Ledger
    live: LiveView

    def start(self, action: LeaveParty, batch: Batch) -> Send:
        orders = batch.orders(action.key)
        message = {"target": orders.bot.target, **orders.way_out(action.dungeon)}
        context = {"party": action.party, "alone_until": action.alone_until}
        return Send(message, {"party": action.party}, {"party": None}, context)

    def conclude(self, op: Operation, state: State, now: float) -> Aftermath:
        guid, live = target_guid(op), self.live
        if state is not State.SUCCEEDED:
            live.revise_duty(guid, retry_at=now + _RETRY_S)
            return Aftermath(replan=True)
        if party := self.ledger.inventory.parties.get(op.context["party"]):
            rest = tuple(member for member in party.members if member.key != op.key)
            _store(self.ledger, party.id, party._replace(members=rest) if rest else None)
        if player := live.players.get(guid):
            live.revise_player(guid, flags=player.flags & ~IN_PARTY)
        live.revise_duty(guid, alone_until=op.context["alone_until"], drawn_at=None, deferrals=0)
        # One that was not moved may be in its own day's zone already, and can carry on there.
        if not answered(op).get("brought_out"):
            live.revise_duty(guid, doing=None)
        return Aftermath(replan=True, journal=True)


@dataclass
class ForgetPartyHandler(Handler[ForgetParty]):
    handles = ForgetParty
    subjects = Subjects.ANYTHING

    ledger: Ledger

    def start(self, action: ForgetParty, batch: Batch) -> Stored:
        _store(self.ledger, action.party, None)
        return Stored(journal=False)


def _store(ledger: Ledger, id_: str, party: Party | None) -> None:
    # A new mapping, since other threads may be reading the old one.
    others = {key: each for key, each in ledger.inventory.parties.items() if key != id_}
    ledger.revise(parties=others | {id_: party} if party else others)
    ledger.set_state(STORED_AS + id_, party)
