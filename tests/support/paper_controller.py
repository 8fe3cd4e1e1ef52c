"""A realm on paper whose holds, approvals and sums are kept by the engine's own code."""

import json
from dataclasses import replace
from functools import cache

from reconciler.engine.loop import revisions
from reconciler.engine.loop.approvals import Approvals
from reconciler.model.in_flight import InFlight
from reconciler.model.inventory import Inventory
from reconciler.model.journal import RECONCILER, Entry
from reconciler.model.world import Live, Observed, Roster
from reconciler.plan.desired import DesiredState
from reconciler.plan.planner import plan
from reconciler.plan.safety.holding import in_force
from reconciler.store import state
from tests.support.paper_realm import PaperRealm
from tests.support.realm_files import from_files


@cache
def realm_from(text):
    return DesiredState(from_files(text))


class PaperController:
    """It stands in for a session and its ledger."""

    def __init__(self, text=None):
        self.world, self.up = PaperRealm(), True
        self.ledger, self.inventory, self.revision, self.stored = self, Inventory(), None, {}
        self.controls, self.approvals = state.Controls(), Approvals()
        if text is not None:
            self.push(text)
            self.wait(7200)

    @property
    def now(self):
        return self.world.now

    def push(self, text):
        self.proposed = realm_from(text)
        return self.work()

    def diff(self, text=None):
        world = self.world
        inventory = replace(
            self.inventory,
            bots=world.bots,
            ordinals=world.ordinals,
            zones=world.zones,
            pool_memory=world.pool_memory,
            approvals=self.controls.approvals,
        )
        seen = Observed(
            Roster(world.characters, run=world.run), Live(world.players, world.protected)
        )
        desired = self.proposed if text is None else realm_from(text)
        return plan(desired, seen, inventory, InFlight(), self.now)

    def work(self):
        """Gives the first plan."""
        plans = []
        while not plans or (self.up and plans[-1].actions and len(plans) < 4):
            plans.append(last := self.diff())
            self.in_force = in_force(self.proposed, self.inventory.applied, last)
            revisions.note_proposal(self, self.proposed, last)
            if self.up:
                if not last.hold:
                    revisions.accept(self, self.proposed, last)
                self.world.carry_out(self.in_force, last)
        return plans[0]

    def approve(self, id_):
        self.controls = self.controls._replace(approvals=self.controls.approvals | {id_})

    def wait(self, seconds):
        self.world.now += seconds
        return self.work()

    def stop_worldserver(self):
        self.up, self.world.players = False, {}

    def start_worldserver(self):
        self.up = True
        return self.work()

    def restart(self):
        recent = state._recent(json.loads(json.dumps(self.stored.get(state.RECENT))))
        self.revise(recent=recent, held=self.stored.get(state.HELD))
        self.approvals = Approvals()
        return self.work()

    def revise(self, **fields):
        self.inventory = replace(self.inventory, **fields)

    def set_state(self, name, value):
        self.stored[name] = value

    def entry(self, kind, outcome, reason):
        return Entry(self.now, RECONCILER, kind, outcome, reason)

    def record(self, entry):
        pass
