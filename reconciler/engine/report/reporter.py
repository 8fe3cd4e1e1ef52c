"""Gathers what a running controller knows into its status, and dates each condition's change."""

from dataclasses import replace

from reconciler.engine.loop.pacer import Pacer
from reconciler.engine.loop.session import Session
from reconciler.engine.report.incidents import death_of
from reconciler.engine.report.parties import PartyTally
from reconciler.engine.report.queues import WAIT_ENDED, journal_wait
from reconciler.engine.report.status import Finding, Readings, describe
from reconciler.engine.state.live import LiveView
from reconciler.engine.state.observe import ActualState
from reconciler.engine.transport.link import Link
from reconciler.model.artifact import Revision
from reconciler.model.journal import RECONCILER, Json, State, timestamp
from reconciler.model.plan import Plan
from reconciler.model.world import BOT

_FAULT_SHOWN_S = 3600


class Reporter:
    def __init__(self, holder: str, link: Link, live: LiveView, pacer: Pacer) -> None:
        self.mode = "live"
        self.database: Finding | None = None
        self._holder = holder
        self._link = link
        self._live = live
        self._pacer = pacer
        self._source: tuple[Revision | None, Finding | None] = (None, None)
        self._applied: Revision | None = None
        self._last_seen: float | None = None
        self._fault: tuple[Finding, float] | None = None
        self._since: dict[str, tuple[bool, float]] = {}
        self._described: tuple[object, Json] = (None, {})
        self._parties = PartyTally()

    def source_is(self, attempted: Revision | None, finding: Finding | None) -> None:
        self._source = (attempted or self._source[0], finding)

    @property
    def source(self) -> tuple[Revision | None, Finding | None]:
        return self._source

    def shift_times(self, by: float, pacer: Pacer) -> None:
        self._pacer = pacer
        self._fault = self._fault and (self._fault[0], self._fault[1] + by)

    def notice(self, session: Session, event: Json) -> None:
        if event["kind"] == WAIT_ENDED:
            journal_wait(session, event)
        elif event["kind"] == "protected_died":
            finding = Finding("ProtectedCharacterDied", death_of(event["who"][2]))
            self._fault = (finding, session.now)
            session.outdated = True
        elif "who" in event and not event["who"][6] & BOT:
            # The director answers to where humans are.
            session.outdated |= event["kind"] in ("zone", "map", "group")

    def status(
        self, session: Session | None, plan: Plan | None, actual: ActualState | None, now: float
    ) -> Json:
        if session:
            self._applied = session.ledger.revision
            self._last_seen = session.seen_at
        in_view = session and session.seeing and actual
        operations = session.ledger.operations.values() if session else ()
        planned = [op for op in operations if op.entry.actor == RECONCILER and not op.entry.routine]
        hello, fault = self._live.hello, self._fault
        readings = Readings(
            self.mode,
            applied=self._applied,
            attempted=self._source[0],
            controller=self._holder,
            suspended=session.controls.suspended if session else None,
            source=self._source[1],
            bridge=self.bridge(),
            database=self.database,
            fault=fault[0] if fault and now < fault[1] + _FAULT_SHOWN_S else None,
            in_flight=len(planned),
            unknown=[op.entry.name or op.key for op in planned if op.state is State.UNKNOWN],
            slowdown=self._pacer.slowdown,
            auto_gap_ms=self._pacer.auto_gap_ms,
            tick_ms=self._link.tick_ms if self._link.connected else None,
            hello=hello._asdict() if hello else None,
            last_seen=None if in_view else self._link.heard_at or self._last_seen,
        )
        # Describing counts every action, which is too much to do at every turn.
        key = (readings, id(plan), actual.now if actual else None)
        if key != self._described[0]:
            status = describe(replace(readings, plan=plan, actual=actual), self._parties)
            self._described = (key, self._dated(status, now))
        return self._described[1]

    def _dated(self, status: Json, now: float) -> Json:
        for condition in status["conditions"]:
            last = self._since.get(condition["type"])
            if last is None or last[0] != condition["status"]:
                last = self._since[condition["type"]] = (condition["status"], now)
            condition["since"] = timestamp(last[1])
        return status

    def bridge(self) -> Finding | None:
        if self._link.connected:
            return None if self._live.synced else Finding("Synchronising", "waiting for a snapshot")
        if self._link.refusal:
            return Finding("Refused", self._link.refusal)
        if self._link.heard_at is None:
            return Finding(
                "NeverSeen",
                "the worldserver's Lua bridge has not called: check that the worldserver runs, "
                "that azerothai_bridge.lua is installed and that AzerothAI.Url points here",
            )
        return Finding(
            "Silent", "the worldserver's Lua bridge has stopped calling; nothing is done"
        )
