"""Lets a plan's steps go, each kind at its own pace."""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice

from reconciler.engine.loop.dispatch import Dispatch
from reconciler.engine.loop.nearness import near_humans
from reconciler.engine.loop.pacer import Pacer
from reconciler.engine.loop.session import Session
from reconciler.model.actions import Action, Create
from reconciler.model.journal import RECONCILER, State
from reconciler.model.realm.loader import AUTO, Loader
from reconciler.plan.desired import DesiredState

_UNPACED_PER_TURN = 200
_ROUTINE_IN_FLIGHT = 200
#: If this many dumps have made no row, more won't either.
_UNSEEN_CREATIONS = 10
#: Steps share the server's one line to MySQL with a human's login, mail and auctions.
_PENDING_WITH_HUMANS = 8
#: With `auto`, for a script that is too old to pace itself.
_OLD_SCRIPTS_GAP_MS = 100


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
        session, loader = self._session, desired.realm.loader
        session.link.idle_alone = loader.idle_alone
        heed = self._pacer.follow if loader.interval_ms == AUTO else self._pacer.feel
        heed(session.link.tick_ms, loader.max_world_diff_ms, session.now)
        batch = [*self._urgent(), *self._unpaced(), *self._paced(desired)]
        # Moves and checks cost the server as much as the logins, and nobody is there to miss them.
        filling = loader.interval_ms == AUTO and session.queue.has_paced and not session.live.humans
        self.run(desired, batch if filling else batch + self._due_routine())

    def run(self, desired: DesiredState, batch: list[Action]) -> None:
        if not batch:
            return
        loader = desired.realm.loader
        if loader.interval_ms == AUTO:
            gap_ms, limit_ms = self._pacer.gap_ms(_OLD_SCRIPTS_GAP_MS), loader.max_world_diff_ms
        else:
            gap_ms, limit_ms = self._pacer.gap_ms(loader.interval_ms), None
        Dispatch(self._session, desired, batch, gap_ms, limit_ms).run()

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
        if not session.queue.has_paced:
            return []
        paced = [op for op in session.ledger.operations.values() if "gap_ms" in op.message]
        unseen = sum(op.state is State.UNKNOWN for op in paced)
        pending = len(paced) - unseen

        def next_step() -> Action | None:
            steps = iter(session.queue.next_paced, None)
            pauses = unseen >= _UNSEEN_CREATIONS
            return next((x for x in steps if not (pauses and isinstance(x, Create))), None)

        def next_in_slot() -> Action | None:
            free = self._pacer.has_slot(loader.step_ms, session.now, 2 * hello.poll_s)
            if action := next_step() if free else None:
                self._pacer.take_slot(loader.step_ms, session.now)
            return action

        if loader.interval_ms == AUTO:
            return self._in_window(loader, next_step, pending)
        return self._take(next_in_slot, loader.most_pending - pending)

    def _in_window(
        self, loader: Loader, source: Callable[[], Action | None], pending: int
    ) -> list[Action]:
        session = self._session
        most = loader.most_pending
        if humans := session.live.humans:
            most = min(most, _PENDING_WITH_HUMANS)
            company = frozenset((human.zone, human.level, human.guild) for human in humans)
            session.queue.favour(company, lambda: near_humans(session))
        has_headroom = session.link.tick_ms < loader.max_world_diff_ms / 2
        window = self._pacer.window(pending, has_headroom=has_headroom)
        batch = self._take(source, min(window, most) - pending)
        self._pacer.note_released(len(batch), session.now)
        return batch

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
