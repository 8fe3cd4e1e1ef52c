"""Everything that the engine knows while it holds the lock.

It is built from the store alone, and thrown away on any database error. Recovering from an outage
is therefore the same code as starting after a crash, and is run at every start.
"""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace

from reconciler.engine.loop.absences import Absences
from reconciler.engine.loop.approvals import Approvals
from reconciler.engine.loop.backoff import Backoff
from reconciler.engine.loop.work_queue import WorkQueue
from reconciler.engine.operations.batch import Batch
from reconciler.engine.operations.table import Handlers
from reconciler.engine.state.ledger import Ledger
from reconciler.engine.state.live import LiveView
from reconciler.engine.state.observe import live_from_rows, read_roster
from reconciler.engine.state.reservations import Reservations
from reconciler.engine.state.seating import Seating
from reconciler.engine.state.sighting import OUT_OF_TOUCH
from reconciler.engine.state.strays import StrayWatch
from reconciler.engine.transport.link import Link, Parcel
from reconciler.game.rows import Game
from reconciler.model.actions import Action
from reconciler.model.in_flight import InFlight
from reconciler.model.journal import RECONCILER, Entry, Json, Operation, State, stamped
from reconciler.model.sighting import Unseen
from reconciler.model.tracked import Tracked
from reconciler.model.world import Character, Observed, Roster
from reconciler.plan.desired import DesiredState
from reconciler.store.state import Controls

#: An operation that the script hasn't fetched by then is taken back and decided again.
OUTBOX_S = 5
#: How long the script may hold one before it starts it.
TTL_S = 10


class Session:
    def __init__(self, game: Game, ledger: Ledger, link: Link, live: LiveView, realm: Json) -> None:
        self.game = game
        self.ledger = ledger
        self.link = link
        self.live = live
        self.store_id: str = realm["id"]
        self.mode: str = realm["mode"]
        self.now = 0.0
        self.listeners: Sequence[Callable[[Entry], None]] = ()
        #: What the source says. None while only the operator lane is served.
        self.proposed: DesiredState | None = None
        #: The realm in force: the proposed one, unless that is held.
        self.desired: DesiredState | None = None
        self.approvals = Approvals()
        self.absences = Absences()
        self._strays = StrayWatch(game, ledger)
        #: When the store says that the script was last heard.
        self.last_seen: float | None = None
        self.controls = Controls()
        self.stall_id: str | None = None
        #: What the store says that the Lua bridge last confirmed.
        self.confirmed: Json = {}
        self.queue = WorkQueue()
        self.backoff = Backoff()
        self.seating = Seating()
        self.roster = Roster()
        self.characters: Tracked[int, Character] = Tracked()
        self.reservations = Reservations(game, ledger, self.characters, self.store_id, self.commit)
        #: Something happened that the last plan didn't know of.
        self.outdated = True
        #: The open operation about each key.
        self.busy = {key: op for op in ledger.operations.values() for key in op.subjects}
        self._parcels: list[Parcel] = []
        self.handlers = Handlers(self)

    @property
    def seeing(self) -> bool:
        """Unknown is not empty: nothing is concluded or done without a current view."""
        return self.link.connected and self.live.synced

    @property
    def seen_at(self) -> float | None:
        """The last sign that the worldserver ran."""
        return self.link.heard_at or max(self.last_seen or 0, self.roster.alive_at) or None

    def read_roster(self) -> None:
        realm_id = self.live.hello.realm_id if self.live.hello else self.confirmed.get("realm_id")
        roster = read_roster(self.game, self.ledger.inventory, self.store_id, realm_id)
        roster = self._strays.with_doubts(roster, self.now)
        if roster.run != self.reservations.run:
            self.reservations.run, self.reservations.refused_names = roster.run, set()
        # In place, since handlers hold it.
        self.characters.clear()
        self.characters.update(roster.characters)
        self.roster = replace(roster, characters=self.characters)
        self.seating.keep_only(self.ledger.bots)

    def observed(self) -> Observed:
        roster = replace(self.roster, characters=self.characters.snapshot())
        if refused := self.reservations.refused_names:
            roster = replace(roster, forbidden_names={*roster.forbidden_names, *refused})
        if self.seeing:
            return Observed(roster, self.live.look(self.now))
        saved = live_from_rows(self.confirmed, roster, self.ledger.inventory, self.now)
        return Observed(roster, replace(saved, unseen=Unseen(OUT_OF_TOUCH, self.seen_at)))

    def in_flight(self) -> InFlight:
        kinds = {key: op.entry.kind for key, op in self.busy.items()}
        duties = self.live.duties.snapshot() if self.seeing else None
        return InFlight(kinds, dict(self.backoff.by_key), duties)

    def batch(self, actions: Sequence[Action], desired: DesiredState) -> Batch:
        return Batch(actions, desired, self.now, self.game, self.ledger, self.live)

    def entry(self, kind: str, state: State, reason: str, name: str | None = None) -> Entry:
        entry = Entry(self.now, RECONCILER, kind, state, reason, name)
        realm = self.proposed or self.desired
        return stamped(entry, realm.artifact.revision if realm else None)

    def entry_for(self, action: Action, before: Json | None, after: Json | None) -> Entry:
        entry = self.entry(action.kind, State.PENDING, action.reason, action.name)
        return entry._replace(pool=action.pool, before=before, after=after)

    def begin(
        self,
        key: str,
        entry: Entry,
        message: Json,
        context: Json | None = None,
        *,
        operation_id: str | None = None,
        waits_s: float | None = None,
    ) -> Operation:
        """Journals an operation; `commit` sends it. With `waits_s`, any boot may take it till then.

        Routine work is safe to repeat and is seen again by the next plan, so only its outcome is
        journalled: at 20,000 bots the first entry would be most of what the store writes.
        """
        id_ = operation_id or secrets.token_hex(12)
        op = Operation(
            id_,
            key,
            {"id": id_, "ttl_ms": TTL_S * 1000, **message},
            entry._replace(operation=id_),
            boot="" if waits_s else self.live.boot,
            run=self.roster.run,
            context=context or {},
        )
        self.ledger.operations[id_] = op
        self.busy.update(dict.fromkeys(op.subjects, op))
        self.mark_state(op, State.PENDING, journal=not entry.routine)
        self.post(op, waits_s or OUTBOX_S)
        return op

    def post(self, op: Operation, waits_s: float = OUTBOX_S) -> None:
        op.context["posted_at"] = self.now
        poll_s = self.live.hello.poll_s if self.live.hello else 0
        self._parcels.append(Parcel(op.message, op.boot or None, self.now + waits_s + poll_s))

    def mark_state(
        self, op: Operation, state: State, detail: str | None = None, *, journal: bool = True
    ) -> None:
        op.state = state
        if not op.entry.routine:
            self.ledger.changes.operations[op.id] = op
        if journal:
            self.ledger.record(op.entry._replace(time=self.now, state=state, detail=detail))

    def close(
        self, op: Operation, state: State, detail: str | None = None, *, journal: bool = True
    ) -> None:
        op.open = False
        self.mark_state(op, state, detail, journal=journal)
        del self.ledger.operations[op.id]
        for key in op.subjects:
            del self.busy[key]
            self.seating.conclude(key, arrived=state is State.SUCCEEDED)
        # The journal has all of a planned operation. Others may be asked for again by their key.
        if op.entry.actor == RECONCILER and not op.entry.routine:
            self.ledger.changes.operations[op.id] = None

    def drop_departed(self) -> None:
        """Ends all that is still going on about bots that have left the inventory."""
        while self.ledger.departed:
            key = self.ledger.departed.pop()
            self.backoff.forget(key)
            if op := self.busy.get(key):
                self._cancel(op, "its character is gone")

    def _cancel(self, op: Operation, why: str) -> None:
        self.link.withdraw(lambda parcel: parcel.message["id"] == op.id)
        self.close(op, State.FAILED, why)

    def commit(self) -> None:
        """Journal first: after a crash, an open operation is the only sign of what was sent."""
        entries = self.ledger.commit()
        # Its wait begins now. With a slow database, the turn began long ago.
        late_s = self.link.now() - self.now
        for parcel in self._parcels:
            self.link.post(parcel._replace(expires=parcel.expires + late_s))
        self._parcels.clear()
        for entry in entries:
            for listener in self.listeners:
                listener(entry)
