"""One turn of the loop: look, judge what was sent, plan if need be, and release work at pace."""

import math

from reconciler.engine.loop import revisions
from reconciler.engine.loop.pacer import Pacer
from reconciler.engine.loop.release import Release
from reconciler.engine.loop.remembering import remember_pools
from reconciler.engine.loop.restorer import Restorer
from reconciler.engine.loop.session import Session
from reconciler.engine.loop.tracking import judge_open, withdraw
from reconciler.engine.state.observe import ActualState
from reconciler.model.actions import Acknowledge, Forget
from reconciler.model.plan import Plan
from reconciler.plan.carryover import Carryover
from reconciler.plan.desired import DesiredState
from reconciler.plan.safety.holding import in_force

#: Only what others do to the databases is found this way; our own changes are seen at once.
_ROSTER_EVERY_S = 60
_PLAN_EVERY_S = 5
_PLAN_AT_MOST_EVERY_S = 0.25
#: Planning takes longer with more bots and steps; this keeps it to a small share of the time.
_PLANNED_PER_S = 5000
_AT_REST_SLOWER = 2.5


class Reconciler:
    def __init__(self, session: Session, pacer: Pacer) -> None:
        self._session = session
        self._release = Release(session, pacer)
        self._restorer = Restorer(session)
        self.plan: Plan | None = None
        self.actual: ActualState | None = None
        self.desired: DesiredState | None = None
        self._planned_at = self._read_at = -math.inf
        self._planned_for: object = None
        self._read_for: object = None
        self._arrivals = 0
        self._carryover = Carryover()
        self._boot = session.live.boot

    def turn(self) -> None:
        session = self._session
        withdraw(session, everything_planned=bool(session.controls.suspended))
        self._look()
        judge_open(session)
        self._restorer.turn()
        proposed = session.proposed
        if proposed is None:
            return
        # The simulator has no creatures.
        if session.game.spawns and session.mode == "live":
            session.game.spawns.read_if_due(session.now)
        if self._plan_is_due(proposed):
            self._replan(proposed)
        if self._acting and (desired := session.desired):
            self._release.turn(desired)

    @property
    def _acting(self) -> bool:
        session, plan = self._session, self.plan
        sound = plan and not (plan.stall or plan.unseen)
        return bool(sound and session.seeing and not session.controls.suspended)

    def _look(self) -> None:
        session = self._session
        if session.live.boot != self._boot or session.proposed is not self.desired:
            self._boot = session.live.boot
            session.backoff.clear()
        # Guids are reused after a restart, so a snapshot is only good beside rows as new as it.
        occasion = (session.live.snapshots, session.seeing, session.proposed)
        due_at = min(self._read_at + _ROSTER_EVERY_S, session.absences.next_reading(self._read_at))
        if occasion != self._read_for or session.now >= due_at:
            self._read_for, self._read_at = occasion, session.now
            # Each reading is planned from scratch, so nothing that was kept outlives a minute.
            self._carryover = Carryover()
            session.read_roster()
            session.outdated |= session.reservations.bind(list(session.ledger.bots.values()))
            self._planned_for = None

    def _plan_is_due(self, desired: DesiredState) -> bool:
        session = self._session
        if self.plan is None or self._planned_for != session.controls:
            return True
        age = session.now - self._planned_at
        cost = (len(session.ledger.bots) + len(self.plan.actions)) / _PLANNED_PER_S
        if not session.outdated and session.live.arrivals == self._arrivals:
            return age >= max(_PLAN_EVERY_S, _AT_REST_SLOWER * cost)
        idle = not (session.queue or self._release.has_routine or session.busy)
        return age >= _PLAN_AT_MOST_EVERY_S + (0 if idle and session.outdated else cost)

    def _replan(self, desired: DesiredState) -> None:
        session, ledger = self._session, self._session.ledger
        if desired is not self.desired:
            withdraw(session, everything_planned=True)
        ledger.revise(approvals=session.controls.approvals, summons=session.controls.summons)
        in_flight = session.in_flight()
        self.actual = ActualState(
            session.mode, session.observed(), ledger.frozen(), in_flight, session.now
        )
        self.plan = plan = self.actual.plan(desired, self._carryover)
        self.desired = desired
        self._planned_at, self._planned_for = session.now, session.controls
        self._arrivals, session.outdated = session.live.arrivals, False
        session.desired = enforced = in_force(desired, ledger.inventory.applied, plan)
        session.absences.note(plan, self._read_at, session.now)
        revisions.note_stall(session, plan)
        revisions.note_proposal(session, desired, plan)
        if not self._acting:
            return
        if not plan.hold:
            revisions.accept(session, desired, plan)
        remember_pools(ledger, plan)
        # What the plan took as forgotten must be, before anything else is done under those keys.
        records = [x for x in plan.routine if isinstance(x, Forget | Acknowledge)]
        self._release.run(enforced, list(session.absences.without_doubtful(records)))
        steps = session.absences.without_doubtful(
            [*(x for x in plan.routine if x.urgent), *plan.actions]
        )
        if waiting := session.backoff.waiting(session.now):
            steps = [x for x in steps if x.step == x.key or x.step not in waiting]
        session.queue.load(steps, in_flight.operations, waiting)
        self._release.load_routine(
            x for x in plan.routine if not (x.urgent or isinstance(x, Forget | Acknowledge))
        )
