"""The live view: who is in the world, kept from ALE's events and corrected by its snapshots."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from reconciler.engine.transport.link import GAP
from reconciler.model.hooks import Hook
from reconciler.model.in_flight import Duty
from reconciler.model.journal import Json
from reconciler.model.names import canonical
from reconciler.model.queues import QueueView
from reconciler.model.tracked import Tracked
from reconciler.model.world import BOT, IN_INSTANCE, Live, Player, Visit


class Hello(NamedTuple):
    """What the script said of itself and its worldserver."""

    script: int
    lua: str
    realm_id: int | None
    started_at: float
    poll_s: float
    playerbots: bool
    armor: bool
    raw: bool
    #: The version of mod-realmctl. A script that knows of no module reports none of these.
    module: int | None = None
    bot_calls: str | None = None
    http: str | None = None
    #: The kinds of operation that it takes.
    ops: tuple[str, ...] | None = None
    #: The worldserver's run before this one is known to have ended cleanly.
    after_shutdown: bool = False


class LiveView:
    def __init__(self) -> None:
        self.boot = ""
        self.hello: Hello | None = None
        #: True from the end of a snapshot until events go missing. Until then nothing is known.
        self.synced = False
        self.players: Tracked[int, Player] = Tracked()
        self.duties: Tracked[int, Duty] = Tracked()
        self.protected: frozenset[str] = frozenset()
        self.always_protected: frozenset[str] = frozenset()
        #: This boot, and the earlier ones whose creates it knows the ids of.
        self.remembered_boots: frozenset[str] = frozenset()
        self.hooks: frozenset[Hook] = frozenset()
        #: None for a script that doesn't say which were running when it started.
        self.game_events: frozenset[int] | None = None
        #: Counts snapshots, logins and logouts, so that others can tell that one has come.
        self.snapshots = 0
        self.arrivals = 0
        self.queues = QueueView()
        self._humans: set[int] = set()
        self._visits: dict[int, Visit] = {}
        self.human_seen_at: float | None = None
        self._in_snapshot: set[int] | None = None

    def apply(self, event: Json, now: float) -> None:
        kind = event["kind"]
        if kind == GAP:
            self._lose_track(event["boot"])
        elif kind == "hello":
            self._greet(event, now)
        elif kind == "snapshot":
            self._take_slice(event)
        elif kind == "queues":
            self.queues = QueueView.in_event(event, now)
            self.arrivals += 1
        elif kind == "shutdown":
            self._lose_track(self.boot)
        elif kind in ("game_event_start", "game_event_stop"):
            self._note_game_event(event.get("id"), running=kind == "game_event_start")
        elif kind == "logout":
            self._leave(event["who"][0])
        elif "who" in event:
            self._see(event["who"])
            for member in event.get("with", ()):
                if member[0] in self.players:
                    self._see(member)
            if kind == "login":
                self.duties.pop(event["who"][0], None)
            elif kind == "unsettled":
                self.revise_duty(event["who"][0], doing=None)

    def revise_player(self, guid: int, **fields: Any) -> None:
        if player := self.players.get(guid):
            self.players[guid] = player._replace(**fields)

    def revise_duty(self, guid: int, **fields: Any) -> None:
        if guid in self.players:
            self.duties[guid] = self.duties.get(guid, Duty())._replace(**fields)

    def shift_times(self, by: float) -> None:
        """The machine's clock was set. A duty's times are its fields ending in `at` or `until`."""
        times = [name for name in Duty._fields if name.endswith(("_at", "_until"))]
        for guid, duty in self.duties.items():
            self.revise_duty(guid, **{n: at + by for n in times if (at := getattr(duty, n))})
        self._visits = {zone: each._replace(at=each.at + by) for zone, each in self._visits.items()}
        self.human_seen_at = self.human_seen_at and self.human_seen_at + by
        self.hello = self.hello and self.hello._replace(started_at=self.hello.started_at + by)

    @property
    def humans(self) -> list[Player]:
        return [self.players[guid] for guid in self._humans]

    def has_human_in(self, zone: int) -> bool:
        return any(human.zone == zone for human in self.humans)

    def look(self, now: float) -> Live:
        """A copy that other threads may read."""
        for guid in self._humans:
            human = self.players[guid]
            if not human.flags & IN_INSTANCE:
                self._visits[human.zone] = Visit(now, guid, human.level)
        if self._humans or self.human_seen_at is None:
            self.human_seen_at = now
        return Live(
            self.players.snapshot(),
            self.protected,
            self.always_protected,
            self.hooks,
            dict(self._visits),
            self.human_seen_at,
            can_log_in=self.hello is None or self.hello.playerbots,
            can_protect=self.hello is None or self.hello.armor,
            script=self.hello.script if self.hello else None,
            operations=self.hello.ops if self.hello else None,
            game_events=self.game_events,
            queues=self.queues,
        )

    def _lose_track(self, boot: str) -> None:
        if boot != self.boot:
            self.boot, self.hello = boot, None
        self.synced = False
        self._in_snapshot = None
        # Anyone may have relogged unseen, and a new boot has forgotten every conduct.
        self.duties.clear()

    def _greet(self, said: Json, now: float) -> None:
        self.hello = Hello(
            said["script"],
            said["lua"],
            said.get("realm_id"),
            now - said["uptime_s"],
            said["poll_ms"] / 1000,
            said["playerbots"],
            said["armor"],
            said["raw"],
            said.get("module"),
            said.get("bot_calls"),
            said.get("http"),
            tuple(said["ops"]) if "ops" in said else None,
            bool(said.get("after_shutdown")),
        )
        self.remembered_boots = frozenset(map(str, [self.boot, *said.get("remembers", ())]))
        self.game_events = frozenset(said["game_events"]) if "game_events" in said else None
        self.queues = QueueView.in_event(said, now)
        self.protected = frozenset(said["protected"])
        self.always_protected = frozenset(map(canonical, said["always_protected"]))
        self.hooks = frozenset((family, event) for family, event in said["hooks"])

    def _note_game_event(self, id_: object, *, running: bool) -> None:
        if self.game_events is not None and isinstance(id_, int):
            self.game_events = self.game_events | {id_} if running else self.game_events - {id_}

    def _take_slice(self, part: Json) -> None:
        if part["first"]:
            self._in_snapshot = set()
        for row in part["players"]:
            self._see(row)
        if part["last"] and self._in_snapshot is not None:
            for guid in self.players.keys() - self._in_snapshot:
                self._leave(guid)
            self._in_snapshot = None
            self.synced = self.hello is not None
            self.snapshots += 1

    def _see(self, row: Sequence[Any]) -> None:
        player = Player.of(row)
        self.arrivals += player.guid not in self.players
        self.players[player.guid] = player
        if player.flags & BOT:
            self._humans.discard(player.guid)
        else:
            self._humans.add(player.guid)
        if self._in_snapshot is not None:
            self._in_snapshot.add(player.guid)

    def _leave(self, guid: int) -> None:
        self.arrivals += self.players.pop(guid, None) is not None
        self.duties.pop(guid, None)
        self._humans.discard(guid)
