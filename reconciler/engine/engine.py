"""The engine: one thread that owns the state. Others reach it through `link`, `call` and `view`."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, Protocol, TypeVar, runtime_checkable

import structlog

from reconciler.database import DatabaseError
from reconciler.engine.loop import tracking
from reconciler.engine.loop.housekeeping import Housekeeping
from reconciler.engine.loop.intake import Intake
from reconciler.engine.loop.pacer import Pacer
from reconciler.engine.loop.reconciler import Reconciler
from reconciler.engine.loop.session import Session
from reconciler.engine.report.incidents import Incidents
from reconciler.engine.report.reporter import Reporter
from reconciler.engine.report.status import Finding
from reconciler.engine.state.clock import SteadyClock
from reconciler.engine.state.ledger import Ledger
from reconciler.engine.state.live import LiveView
from reconciler.engine.state.observe import ActualState
from reconciler.engine.transport.link import Link
from reconciler.game.rows import Game
from reconciler.model.artifact import Revision
from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Entry, Json, State
from reconciler.model.plan import Plan
from reconciler.model.sighting import Unseen
from reconciler.plan.desired import DesiredState
from reconciler.store import reads, schema, state
from reconciler.store.lock import Lock
from reconciler.store.store import Store, belongs_to, new_realm

T = TypeVar("T")

_RECONNECT_EVERY_S = 2
_BUSY_TURN_S = 0.05
_IDLE_TURN_S = 0.25
_LANDING_S = 3

log = structlog.get_logger()


class Participant(Protocol):
    """Work beside the plan's, such as residents'. It runs on the engine thread and mustn't wait."""

    def turn(self, session: Session, events: Sequence[Json]) -> None: ...


@runtime_checkable
class KeepsTimes(Protocol):
    """A participant with waits of its own. It is told when the machine's clock is set."""

    def shift_times(self, seconds: float, /) -> None: ...


class View(NamedTuple):
    """The last turn's picture. It is replaced, never changed, so any thread may read it."""

    status: Json
    plan: Plan | None = None
    desired: DesiredState | None = None
    actual: ActualState | None = None
    #: False while something has happened that the plan doesn't know of yet.
    current: bool = False
    #: What is enforced. It is not `desired` while that is held.
    in_force: DesiredState | None = None


class _Control(NamedTuple):
    session: Session
    reconciler: Reconciler
    housekeeping: Housekeeping


class Engine:
    def __init__(
        self,
        game: Game,
        store: Store,
        *,
        now: Callable[[], float],
        holder: str,
        monotonic: Callable[[], float] | None = None,
    ) -> None:
        self.game = game
        self.store = store
        self._clock = SteadyClock(now, monotonic)
        self.now: Callable[[], float] = self._clock
        self.link = Link(self.now)
        self.view = View({})
        self.turned_at = now()
        self.participants: list[Participant] = []
        #: Told of each journal entry once it is committed.
        self.listeners: list[Callable[[Entry], None]] = []
        #: Shown the status at each turn.
        self.watchers: list[Callable[[Json], None]] = []
        self.reload_asked = threading.Event()
        self._holder = holder
        self._live = LiveView()
        self._pacer = Pacer()
        self._reporter = Reporter(holder, self.link, self._live, self._pacer)
        self._intake = Intake()
        self._incidents = Incidents(now())
        self._lost: Entry | None = None
        self._control: _Control | None = None
        self._desired: DesiredState | None = None
        self._calls: deque[tuple[Callable[[Session], Any], Future[Any]]] = deque()
        self._reconnect_at = 0.0
        self._has_held = False

    def start(self) -> None:
        """Becomes the realm's controller, or raises."""
        self._reporter.mode = self.game.mode()
        self._take_control()
        self.view = View(self._reporter.status(None, None, None, self.now()))

    def offer(self, desired: DesiredState) -> None:
        """From any thread: enforce this from now on."""
        self._desired = desired
        self._reporter.source_is(desired.artifact.revision, None)
        self.link.wake.set()

    def reject(self, attempted: Revision | None, finding: Finding) -> None:
        """From any thread: the source is wrong or unreachable, so the last good realm stays."""
        self._reporter.source_is(attempted, finding)

    def enforce_last_good(self) -> None:
        with self.store.reading() as db:
            applied, revision = state.applied(db), state.applied_revision(db)
        if applied and revision:
            self._desired = DesiredState.of_applied(applied, revision)

    def call(self, work: Callable[[Session], T]) -> Future[T]:
        """From any thread: runs `work` on the engine's, and answers once that is committed."""
        future: Future[T] = Future()
        self._calls.append((work, future))
        self.link.wake.set()
        return future

    def step(self) -> None:
        if by := self.link.shift_times(self._clock.correct):
            self._shift_times(by)
        self.turned_at = now = self.now()
        try:
            if self._control is None and now >= self._reconnect_at:
                self._take_control()
            if self._control:
                self._turn(self._control, now)
        except RealmctlError as error:
            self._lose_control(error, now)
        if self._control is None:
            status, plan = self._reporter.status(None, None, None, now), self.view.plan
            plan = plan and replace(plan, unseen=Unseen.from_json(status["unknown"]))
            self.view = self.view._replace(status=status, plan=plan)
            self._fail_calls()
        for watcher in self.watchers:
            watcher(self.view.status)

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self.link.wake.clear()
            self.step()
            session = self._control.session if self._control else None
            busy = session and (session.busy or session.queue or session.outdated)
            self.link.wake.wait(_BUSY_TURN_S if busy else _IDLE_TURN_S)

    def land(self) -> None:
        """Starts nothing more, and gives what the script has taken a moment to be seen."""
        self._desired = None
        deadline = self.now() + _LANDING_S
        while self._control and self._control.session.busy and self.now() < deadline:
            self.link.wake.clear()
            self.step()
            self.link.wake.wait(_BUSY_TURN_S)

    def close(self) -> None:
        if self._control is None:
            return
        session, self._control = self._control.session, None
        tracking.withdraw(session, everything_planned=True)
        for name in (state.CONTROLLER, state.HEARTBEAT, state.LIVE):
            session.ledger.set_state(name, None)
        # The next controller then reports a takeover, and recovers as after a crash.
        with suppress(DatabaseError):
            session.ledger.commit()
        session.ledger.lock.release()

    def _shift_times(self, by: float) -> None:
        """The machine's clock was set. Each wait goes on as if it hadn't been, or ends now."""
        log.warning("the clock was set", by_s=round(by))
        self._reconnect_at += by
        self._incidents.watching_since += by
        self._live.shift_times(by)
        # Humans' waits in queues are dated anew by the next `hello`.
        self.link.request_snapshot()
        self._pacer = Pacer()
        self._reporter.shift_times(by, self._pacer)
        for participant in self.participants:
            if isinstance(participant, KeepsTimes):
                participant.shift_times(by)
        if self._control:
            session = self._control.session
            tracking.shift_times(session, by)
            self._control = self._controlling(session)

    def _controlling(self, session: Session) -> _Control:
        return _Control(session, Reconciler(session, self._pacer), Housekeeping(session))

    def _take_control(self) -> None:
        lock = Lock(self.store.database, self._holder)
        try:
            schema.migrate(self.store.database)
            session = self._open_session(lock)
        except BaseException:
            lock.release()
            raise
        self._control = self._controlling(session)
        self._reporter.database = self._lost = None
        self._has_held = True

    def _open_session(self, lock: Lock) -> Session:
        characters, mode = self.game.characters, self._reporter.mode
        with lock.transaction() as db:
            realm = belongs_to(db, self.store.database, characters, mode)
            values = reads.state(db, state.CONTROLLER, state.BRIDGE, state.SIGHTING)
        realm = realm or new_realm(characters, mode)
        ledger = Ledger(lock)
        session = Session(self.game, ledger, self.link, self._live, realm)
        session.now, session.confirmed = self.now(), values.get(state.BRIDGE, {})
        self._live.human_seen_at = self._live.human_seen_at or session.confirmed.get("empty_since")
        session.listeners = self.listeners
        session.last_seen = values.get(state.SIGHTING, {}).get("at")
        self._incidents.load(session)
        ledger.set_state(state.REALM, realm)
        ledger.set_state(state.CONTROLLER, self._holder)
        ledger.set_state(state.LOCK, {"holder": self._holder, "connection": lock.connection_id})
        ledger.set_state(state.LIVE, None)
        if self._lost:
            ledger.record(self._lost)
            ledger.record(session.entry("control", State.SUCCEEDED, "realmctl can act again"))
        last = values.get(state.CONTROLLER)
        if last and not (self._has_held and last == self._holder):
            reason = f"{self._holder} took over from {last}, which did not stop cleanly"
            ledger.record(session.entry("takeover", State.SUCCEEDED, reason))
        tracking.recover(session)
        session.commit()
        return session

    def _lose_control(self, error: RealmctlError, now: float) -> None:
        self.link.withdraw(lambda _: True)
        if self._control:
            log.error("stopped acting", cause=error.message, fix=error.hint)
            session = self._control.session
            self._lost = session.entry("control", State.FAILED, f"stopped acting: {error.message}")
            self._intake.keep_for_next_session(session)
            session.ledger.lock.release()
        self._control, self._reconnect_at = None, now + _RECONNECT_EVERY_S
        reason = "DatabaseUnavailable" if isinstance(error, DatabaseError) else "NotInControl"
        self._reporter.database = Finding(reason, error.one_line)

    def _turn(self, control: _Control, now: float) -> None:
        session, reconciler, housekeeping = control
        session.now, session.proposed = now, self._desired
        if session.proposed is None:
            session.desired = None
        self._take_in(session)
        if housekeeping.read_controls():
            self.reload_asked.set()
        reconciler.turn()
        reporter = self._reporter
        self._incidents.review(session, reconciler.plan, reporter.bridge(), reporter.source)
        self._store_intake(session)
        events = self._intake.hand_on()
        for participant in self.participants:
            participant.turn(session, events)
        session.commit()
        self._serve_calls(session)
        plan, actual = reconciler.plan, reconciler.actual
        status = self._reporter.status(session, plan, actual, now)
        housekeeping.publish(status, actual.observed.live if actual else None)
        housekeeping.tidy()
        session.commit()
        current, in_force = not session.outdated, session.desired or self.view.in_force
        self.view = View(status, plan, reconciler.desired, actual, current, in_force)

    def _take_in(self, session: Session) -> None:
        news = self._intake.take(session)
        if self._live.hello:
            self.link.expect_polls_every(self._live.hello.poll_s)
        self._incidents.notice(session, news)
        for event in news:
            self._reporter.notice(session, event)
        # Whatever ended the last session may end this one too, before its turn is over.
        if self._intake.is_overdue:
            self._store_intake(session)

    def _store_intake(self, session: Session) -> None:
        session.commit()
        self._intake.note_if_stored(session)

    def _serve_calls(self, session: Session) -> None:
        for _ in range(len(self._calls)):
            work, future = self._calls.popleft()
            if not future.set_running_or_notify_cancel():
                continue
            try:
                result = work(session)
                session.commit()
            except RealmctlError as error:
                future.set_exception(error)
                if isinstance(error, DatabaseError):
                    raise
            else:
                future.set_result(result)

    def _fail_calls(self) -> None:
        cause = self._reporter.database.message if self._reporter.database else "it has stopped"
        while self._calls:
            _, future = self._calls.popleft()
            if future.set_running_or_notify_cancel():
                future.set_exception(DatabaseError(f"the controller can't act now: {cause}"))
