"""One turn of the loop: look, judge what was sent, plan if need be, and release work at pace."""

import math
from collections import deque
from collections.abc import Callable
from itertools import islice

from reconciler.engine.loop import revisions
from reconciler.engine.loop.dispatch import Dispatch
from reconciler.engine.loop.pacer import Pacer
from reconciler.engine.loop.remembering import remember_pools
from reconciler.engine.loop.restorer import Restorer
from reconciler.engine.loop.session import Session
from reconciler.engine.loop.tracking import judge_open, withdraw
from reconciler.engine.state.observe import ActualState
from reconciler.model.actions import Acknowledge, Action, Create, Forget
from reconciler.model.journal import RECONCILER, State
from reconciler.model.plan import Plan
from reconciler.plan.desired import DesiredState
from reconciler.plan.safety.holding import in_force

#: Only what others do to the databases is found this way; our own changes are seen at once.
_ROSTER_EVERY_S = 60
_PLAN_EVERY_S = 5
_PLAN_AT_MOST_EVERY_S = 0.25
#: Planning takes longer with more bots and steps; this keeps it to a small share of the time.
_PLANNED_PER_S = 5000
_AT_REST_SLOWER = 2.5
_UNPACED_PER_TURN = 200
_ROUTINE_IN_FLIGHT = 200
#: If this many dumps have made no row, more won't either.
_UNSEEN_CREATIONS = 10


class Reconciler:
    def __init__(self, session: Session, pacer: Pacer) -> None:
        self._session = session
        self._pacer = pacer
        self._restorer = Restorer(session)
        self.plan: Plan | None = None
        self.actual: ActualState | None = None
        self.desired: DesiredState | None = None
        self._routine: deque[Action] = deque()
        self._planned_at = self._read_at = -math.inf
        self._planned_for: object = None
        self._read_for: object = None
        self._arrivals = 0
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
            loader = desired.realm.loader
            self._pacer.feel(session.link.tick_ms, loader.max_world_diff_ms, session.now)
            batch = [*self._urgent(), *self._unpaced(), *self._paced(desired), *self._due_routine()]
            self._run(desired, batch)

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
        idle = not (session.queue or self._routine or session.busy)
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
        self.plan = plan = self.actual.plan(desired)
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
        self._run(enforced, list(session.absences.without_doubtful(records)))
        steps = session.absences.without_doubtful(
            [*(x for x in plan.routine if x.urgent), *plan.actions]
        )
        if waiting := session.backoff.waiting(session.now):
            steps = [x for x in steps if x.step == x.key or x.step not in waiting]
        session.queue.load(steps, in_flight.operations, waiting)
        self._routine = deque(
            x for x in plan.routine if not (x.urgent or isinstance(x, Forget | Acknowledge))
        )

    def _run(self, desired: DesiredState, batch: list[Action]) -> None:
        if batch:
            gap_ms = self._pacer.gap_ms(desired.realm.loader.interval_ms)
            Dispatch(self._session, desired, batch, gap_ms).run()

    def _urgent(self) -> list[Action]:
        now = self._session.now
        batch = self._take(self._session.queue.next_urgent, self._pacer.urgent_allowance(now))
        self._pacer.take_urgent(len(batch), now)
        return batch

    def _unpaced(self) -> list[Action]:
        return self._take(self._session.queue.next_unpaced, _UNPACED_PER_TURN)

    def _paced(self, desired: DesiredState) -> list[Action]:
        session, loader, hello = self._session, desired.realm.loader, self._session.live.hello
        if hello is None or session.now < hello.started_at + loader.initial_delay_s:
            return []
        paced = [op for op in session.ledger.operations.values() if "gap_ms" in op.message]
        unseen = sum(op.state is State.UNKNOWN for op in paced)

        def next_in_pace() -> Action | None:
            while self._pacer.has_slot(loader.interval_ms, session.now, 2 * hello.poll_s):
                action = session.queue.next_paced()
                if isinstance(action, Create) and unseen >= _UNSEEN_CREATIONS:
                    continue
                if action:
                    self._pacer.take_slot(loader.interval_ms, session.now)
                return action
            return None

        return self._take(next_in_pace, loader.max_pending - len(paced) + unseen)

    def _take(self, source: Callable[[], Action | None], most: int) -> list[Action]:
        # One whose bot a resident or routine work has just taken up waits for the next plan.
        free = (x for x in iter(source, None) if self._session.busy.keys().isdisjoint(x.subjects))
        return list(islice(free, max(most, 0)))

    def _due_routine(self) -> list[Action]:
        session, routine = self._session, self._routine
        under_way = sum(op.entry.actor == RECONCILER for op in session.ledger.operations.values())
        online = len(session.live.players)
        allowance = self._pacer.routine_allowance(online, session.now)
        most = min(allowance, _ROUTINE_IN_FLIGHT - under_way)
        batch: list[Action] = []
        taken: set[str] = set()
        while routine and len(batch) < most:
            action = routine.popleft()
            if not any(
                key in taken or key in session.busy or session.queue.has_work_for(key)
                for key in action.subjects
            ):
                batch.append(action)
                taken.update(action.subjects)
        self._pacer.take_routine(len(batch), online, session.now)
        return batch
