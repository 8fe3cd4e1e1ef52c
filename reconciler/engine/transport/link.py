"""Where the HTTP routes and the engine thread meet: an outbox and an inbox, both in memory.

The routes never wait on MySQL, because ALE's one HTTP worker serves every script on the realm.
"""

import math
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from reconciler.model.journal import Json

#: Longer than the script's 15 s watchdog, so that one lost reply isn't an outage.
SILENT_AFTER_S = 20
#: The script decodes a reply within one world tick, so the shorter those are, the less it gets.
OPS_PER_REPLY = 32
_FEWEST_PER_REPLY = 6
_OPS_PER_S = 130
#: After `hello`, the engine has its first work ready within this, and a whole poll would be lost.
_EAGER_S = 1.5
#: Beyond this the engine is stuck, and a snapshot is cheaper than the backlog.
INBOX_LIMIT = 100_000

#: Put among the events where some are missing, or another boot's begin.
GAP = "gap"
#: Added to each event: when it arrived, by the engine's clock.
HEARD_AT = "heard_at"
#: The script is not told that these have arrived until their journal entries are stored.
JOURNALLED = ("protected_died",)


class Parcel(NamedTuple):
    """An operation that is already journalled, waiting for the script to ask."""

    message: Json
    #: None: whichever boot asks.
    boot: str | None
    expires: float


@dataclass(slots=True)
class Inbox:
    events: list[Json] = field(default_factory=list)
    results: list[Json] = field(default_factory=list)
    #: The boot that took each operation.
    fetched: dict[str, str] = field(default_factory=dict)


def _weight(op: Json) -> float:
    """A step at the automatic pace is quickly decoded, and then waits for a tick that has room."""
    return 0.25 if "max_tick_ms" in op else 1


class Link:
    def __init__(self, now: Callable[[], float]) -> None:
        self.now = now
        self._mutex = threading.Lock()
        self._outbox: dict[str, Parcel] = {}
        self._inbox = Inbox()
        self._unstored: list[Json] = []
        self._boot: str | None = None
        self._past_boots: deque[str] = deque(maxlen=8)
        self._next_seq: int | None = None
        self._resync = False
        self._reply_size = OPS_PER_REPLY
        self._more = False
        self._greeted_at = -math.inf
        self._silent_after = float(SILENT_AFTER_S)
        self.wake = threading.Event()
        self.heard_at: float | None = None
        #: Since when the script has been heard without a break.
        self.steady_since = 0.0
        self.tick_ms = 0.0
        #: Told to the script in each reply. While it is None, the script keeps what it last heard.
        self.idle_alone: bool | None = None
        #: Why the last request was turned away, until one is accepted.
        self.refusal: str | None = None

    @property
    def connected(self) -> bool:
        return self.heard_at is not None and self.now() - self.heard_at <= self._silent_after

    @property
    def all_is_stored(self) -> bool:
        """Of the events that are `JOURNALLED`."""
        return not self._unstored

    def expect_polls_every(self, seconds: float) -> None:
        self._silent_after = SILENT_AFTER_S + seconds

    def exchange(
        self,
        boot: str,
        tick_ms: float,
        *,
        seq: int = 0,
        events: Sequence[Json] = (),
        results: Sequence[Json] = (),
    ) -> Json:
        """Takes one request of the script's, and gives the reply."""
        with self._mutex:
            if boot in self._past_boots and self.connected:
                return {"boot": boot, "ops": [], "resync": False, "more": False}
            self._fit_replies()
            self._hear(boot, tick_ms)
            if events:
                self._take_events(seq, events)
            self._inbox.results += results
            ops = self._hand_out(boot)
            if events or results or ops:
                self.wake.set()
            self._more = sum(map(_weight, ops)) >= self._reply_size
            more = self._more or 0 <= self.now() - self._greeted_at < _EAGER_S
            reply = {"boot": boot, "ops": ops, "resync": self._resync, "more": more}
            return reply if self.idle_alone is None else reply | {"idle_alone": self.idle_alone}

    def deposit(self, boot: str, tick_ms: float, seq: int, events: Sequence[Json]) -> None:
        """Takes a batch ahead of `exchange`, which then knows its events by their numbers."""
        with self._mutex:
            if not (boot in self._past_boots and self.connected):
                self._hear(boot, tick_ms)
                self._take_events(seq, events)
                self.wake.set()

    def note_stored(self, events: Sequence[Json]) -> None:
        if self._unstored:
            stored = set(map(id, events))
            with self._mutex:
                self._unstored = [event for event in self._unstored if id(event) not in stored]

    def shift_times(self, step_clock: Callable[[], float]) -> float:
        """No request is heard between the clock's step and this. Gives that step."""
        with self._mutex:
            if by := step_clock():
                self.heard_at = self.heard_at and self.heard_at + by
                self.steady_since += by
                self._outbox = {
                    k: p._replace(expires=p.expires + by) for k, p in self._outbox.items()
                }
                for event in self._inbox.events:
                    event[HEARD_AT] += by
            return by

    def refuse(self, why: str) -> None:
        self.refusal = why

    def request_snapshot(self) -> None:
        self._resync = True

    def post(self, parcel: Parcel) -> None:
        with self._mutex:
            self._outbox[parcel.message["id"]] = parcel

    def withdraw(self, unwanted: Callable[[Parcel], bool]) -> list[str]:
        """Takes back operations that the script has certainly not seen, and gives their ids."""
        with self._mutex:
            ids = [id_ for id_, parcel in self._outbox.items() if unwanted(parcel)]
            for id_ in ids:
                del self._outbox[id_]
            return ids

    def collect(self) -> Inbox:
        with self._mutex:
            inbox, self._inbox = self._inbox, Inbox()
            return inbox

    def _fit_replies(self) -> None:
        """Told of `more`, the script asks again as soon as it can, which shows how soon that is."""
        if self._more and self.heard_at is not None:
            fitting = round((self.now() - self.heard_at) * _OPS_PER_S)
            self._reply_size = min(max(fitting, _FEWEST_PER_REPLY), OPS_PER_REPLY)

    def _hear(self, boot: str, tick_ms: float) -> None:
        if not self.connected:
            self.steady_since = self.now()
            self.wake.set()
        self.heard_at = self.now()
        self.tick_ms = tick_ms
        self.refusal = None
        if boot != self._boot:
            if self._boot is not None:
                self._past_boots.append(self._boot)
            if boot in self._past_boots:
                self._past_boots.remove(boot)
            self._boot, self._next_seq = boot, None
            self._note_gap()

    def _take_events(self, seq: int, events: Sequence[Json]) -> None:
        if len(self._inbox.events) > INBOX_LIMIT:
            self._inbox.events = [e for e in self._inbox.events if e["kind"] in JOURNALLED]
            self._note_gap()
        if self._next_seq is not None and seq > self._next_seq:
            self._note_gap()
        start = max(seq, self._next_seq or 0)
        stamp = {HEARD_AT: self.now()}
        new = [event | stamp for event in events[start - seq :]]
        self._unstored += [event for event in new if event["kind"] in JOURNALLED]
        self._inbox.events += new
        self._next_seq = start + len(new)
        if any(event["kind"] == "hello" for event in new):
            self._resync, self._greeted_at = False, self.now()

    def _note_gap(self) -> None:
        self._inbox.events.append({"kind": GAP, "boot": self._boot, HEARD_AT: self.now()})
        self._resync = True

    def _hand_out(self, boot: str) -> list[Json]:
        now = self.now()
        due = (p for p in self._outbox.values() if p.boot in (None, boot) and p.expires >= now)
        ops: list[Json] = []
        room = float(self._reply_size)
        while room > 0 and (parcel := next(due, None)):
            ops.append(parcel.message)
            room -= _weight(parcel.message)
        for op in ops:
            del self._outbox[op["id"]]
            self._inbox.fetched[op["id"]] = boot
        return ops
