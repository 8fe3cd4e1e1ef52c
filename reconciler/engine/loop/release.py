"""Lets a plan's steps go, each kind at its own pace."""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice

from reconciler.engine.loop.dispatch import Dispatch
from reconciler.engine.loop.pacer import Pacer
from reconciler.engine.loop.session import Session
from reconciler.model.actions import Action, Create
from reconciler.model.journal import RECONCILER, State
from reconciler.plan.desired import DesiredState

_UNPACED_PER_TURN = 200
_ROUTINE_IN_FLIGHT = 200
#: If this many dumps have made no row, more won't either.
_UNSEEN_CREATIONS = 10


class Release:
    def __init__(self, session: Session, pacer: Pacer) -> None:
        self._session = session
        self._pacer = pacer
        self._routine: deque[Action] = deque()

    @property
    def has_routine(self) -> bool:
        return bool(self._routine)

    def load_routine(self, actions: Iterable[Action]) -> None:
        self._routine = deque(actions)

    def turn(self, desired: DesiredState) -> None:
        session = self._session
        self._pacer.feel(session.link.tick_ms, desired.realm.loader.max_world_diff_ms, session.now)
        batch = [*self._urgent(), *self._unpaced(), *self._paced(desired), *self._due_routine()]
        self.run(desired, batch)

    def run(self, desired: DesiredState, batch: list[Action]) -> None:
        if batch:
            gap_ms = self._pacer.gap_ms(desired.realm.loader.step_ms)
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
            while self._pacer.has_slot(loader.step_ms, session.now, 2 * hello.poll_s):
                action = session.queue.next_paced()
                if isinstance(action, Create) and unseen >= _UNSEEN_CREATIONS:
                    continue
                if action:
                    self._pacer.take_slot(loader.step_ms, session.now)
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
