"""Journals what goes wrong without any step of ours: when it begins, and when it is over.

Those that are open are stored with their entries, so each is told once, across restarts too.
"""

from collections.abc import Sequence

from reconciler.engine.loop.session import Session
from reconciler.engine.report.status import Finding
from reconciler.engine.state.sighting import OUTAGE
from reconciler.model.actions import Login, Logout
from reconciler.model.artifact import Revision
from reconciler.model.journal import Json, State, stamped
from reconciler.model.plan import Plan
from reconciler.model.world import BOT, DEAD
from reconciler.store import reads, state

#: With OUTAGE, the kinds of the journal entries that begin one as failed, and end it as succeeded.
CRASH, SOURCE, DEATH = "crash", "source", "fault"

#: A script that nobody has answered tries every 15 s.
_FIRST_CALL_WITHIN_S = 60
_LOGOUTS_NAMED = 20
_MOST_CHARS = 2000
_CRASHED = "the worldserver started again without having shut down, so it crashed or was killed"


class Incidents:
    def __init__(self, now: float) -> None:
        self.watching_since = now
        self._open: dict[str, Json] = {}
        #: The worldserver run that was last in view, and whether it has said goodbye.
        self._run: int | None = None
        self._shut_down = False

    def load(self, session: Session) -> None:
        with session.ledger.lock.transaction() as db:
            self._open = reads.state(db, state.INCIDENTS).get(state.INCIDENTS, {})
        if outage := self._open.get(OUTAGE):
            self._run, self._shut_down = outage["run"], outage["shut_down"]

    def notice(self, session: Session, events: Sequence[Json]) -> None:
        leaving = []
        for event in events:
            if event["kind"] == "shutdown":
                self._shut_down = True
            elif event["kind"] == "protected_died":
                name = event["who"][2]
                self._begin(session, DEATH, death_of(name), name, guid=event["who"][0])
            elif event["kind"] == "logout" and event["who"][6] & BOT:
                leaving.append(event["who"])
        if not self._shut_down:
            _note_unplanned(session, leaving)

    def review(
        self,
        session: Session,
        plan: Plan | None,
        bridge: Finding | None,
        source: tuple[Revision | None, Finding | None],
    ) -> None:
        if session.seeing:
            self._review_world(session, plan)
        elif bridge and not session.link.connected and OUTAGE not in self._open:
            self._review_silence(session, bridge)
        self._review_source(session, *source)

    def _review_silence(self, session: Session, bridge: Finding) -> None:
        if session.link.heard_at is None:
            if session.now - self.watching_since < _FIRST_CALL_WITHIN_S:
                return
            message = bridge.message
        elif self._shut_down:
            message = "the worldserver has shut down"
        elif session.link.refusal:
            message = bridge.message
        else:
            message = "the worldserver fell silent: it has crashed, hangs, or can't reach realmctl"
        self._begin(session, OUTAGE, message, run=self._run, shut_down=self._shut_down)

    def _review_world(self, session: Session, plan: Plan | None) -> None:
        restarted = self._run is not None and session.roster.run > self._run
        hello = session.live.hello
        crashed = restarted and not (self._shut_down or (hello and hello.after_shutdown))
        self._run, self._shut_down = session.roster.run, False
        if outage := self._open.get(OUTAGE):
            if crashed:
                entry = session.entry(CRASH, State.FAILED, _CRASHED)
                session.ledger.record(entry._replace(before={OUTAGE: outage["since"]}))
            self._end(session, OUTAGE, "the worldserver is back" + "; it had crashed" * crashed)
        elif crashed:
            self._begin(session, CRASH, _CRASHED)
        elif CRASH in self._open and plan and not any(isinstance(x, Login) for x in plan.actions):
            self._end(session, CRASH, "the bots are back after the crash")
        for key, death in [each for each in self._open.items() if "guid" in each[1]]:
            player = session.live.players.get(death["guid"])
            if player and not player.flags & DEAD:
                self._end(session, key, f"{player.name} is alive again")

    def _review_source(
        self, session: Session, attempted: Revision | None, finding: Finding | None
    ) -> None:
        if finding is None:
            if attempted and SOURCE in self._open:
                self._end(session, SOURCE, "the realm's files can be read again")
        elif session.ledger.revision:
            revision = attempted if finding.reason == "Invalid" else None
            about = [finding.reason, revision and revision.id]
            if self._open.get(SOURCE, {}).get("about") != about:
                lead = f"the realm's files are {finding.reason.lower()}, so the last good ones stay"
                message = f"{lead}: {finding.message}"[:_MOST_CHARS]
                self._begin(session, SOURCE, message, revision=revision, about=about)

    def _begin(
        self,
        session: Session,
        kind: str,
        message: str,
        name: str | None = None,
        revision: Revision | None = None,
        **facts: object,
    ) -> None:
        session.ledger.record(stamped(session.entry(kind, State.FAILED, message, name), revision))
        self._open[f"{kind}:{name}" if name else kind] = {"since": session.now, **facts}
        session.ledger.set_state(state.INCIDENTS, dict(self._open))

    def _end(self, session: Session, key: str, message: str) -> None:
        del self._open[key]
        session.ledger.record(session.entry(key.partition(":")[0], State.SUCCEEDED, message))
        session.ledger.set_state(state.INCIDENTS, dict(self._open))


def death_of(name: str) -> str:
    return f"{name} is protected and died all the same, by a path that has no hook"


def _note_unplanned(session: Session, players: Sequence[Sequence[int]]) -> None:
    ledger, reason = session.ledger, "it left the world, and no step of realmctl's asked for that"
    bots = [
        ledger.bots[key]
        for guid, account, *_ in players
        for key in ledger.keys_on.get(account, ())
        if ledger.bots[key].guid == guid
        and not (key in session.busy and session.busy[key].message["kind"] == Logout.needs)
    ]
    entry = session.entry("unplanned_logout", State.FAILED, reason)
    for bot in bots[:_LOGOUTS_NAMED]:
        ledger.record(entry._replace(name=bot.name, pool=bot.pool))
    if len(bots) > _LOGOUTS_NAMED:
        ledger.record(entry._replace(reason=f"so did {len(bots) - _LOGOUTS_NAMED} more at once"))
