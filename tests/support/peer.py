"""A scripted stand-in for realmctl's side of docs/protocol.md, and a stage to try the bridge on."""

import itertools
import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from simulator import HttpReply, InProcess, Worldserver

SCRIPT = Path(__file__).parents[2] / "ale" / "azerothai_bridge.lua"
LUA_VERSIONS = ["lua51", "lua52", "lua53", "lua54", "luajit21"]
URL, TOKEN = "http://127.0.0.1:3000", "bridge-token-for-tests"
MAX_BODY = 1 << 20
GUID, ACCOUNT, NAME, LEVEL, MAP, ZONE, FLAGS, GUILD = range(8)


class Peer:
    """The handler of an `InProcess` transport. It fails on any request that breaks the protocol.

    `events` holds each event once, `results` every result as it came, and `players` the rows that
    follow from the events. While `down`, nothing is answered. `interfere(route)` may give an
    `HttpReply` to send in place of taking the request.
    """

    def __init__(self):
        self.boot = None
        self.resync = False
        self.down = False
        self.interfere = lambda route: None
        self.ops_per_reply = 32
        self.standing = {}
        self.requests, self.events, self.results, self.outbox = [], [], [], []
        self.players = {}
        self.synced = False
        self._next_seq = None
        self._in_snapshot = set()
        self._ids = itertools.count(1)

    def queue(self, kind, **fields):
        op = {"id": f"op-{next(self._ids)}", "kind": kind, "ttl_ms": 10_000, **fields}
        self.outbox.append(op)
        return op["id"]

    def result(self, op_id):
        return next((result for result in self.results if result["id"] == op_id), None)

    def of(self, kind):
        return [event for event in self.events if event["kind"] == kind]

    def restart(self):
        """Forget the script, as a new realmctl process does."""
        self.boot = None

    def __call__(self, request):
        url = urlsplit(request.url)
        route = url.path.removeprefix("/api/bridge/ale/")
        assert len(request.body) <= MAX_BODY
        message = json.loads(request.body.decode()) if request.body else dict(parse_qsl(url.query))
        self.requests.append((route, message))
        if self.down:
            return None
        if route not in ("event", "result", "poll"):
            return HttpReply(404)
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return HttpReply(401)
        assert request.method == ("GET" if route == "poll" else "POST")
        assert int(message["protocol"]) == 1
        return self.interfere(route) or self._take(message)

    def _take(self, message):
        if message["boot"] != self.boot:
            self.boot, self._next_seq = message["boot"], None
            self.resync, self.synced = True, False
        if "events" in message:
            self._take_events(message["seq"], message["events"])
        self.results += message.get("results", [])
        ops, self.outbox = self.outbox[: self.ops_per_reply], self.outbox[self.ops_per_reply :]
        reply = {"boot": self.boot, "ops": ops, "resync": self.resync, "more": bool(self.outbox)}
        return HttpReply(200, json.dumps(reply | self.standing))

    def _take_events(self, seq, events):
        if self._next_seq is not None and seq > self._next_seq:
            self.resync, self.synced = True, False
        start = max(seq, self._next_seq or 0)
        self._next_seq = max(start, seq + len(events))
        for event in events[start - seq :]:
            self.events.append(event)
            self._follow(event)

    def _follow(self, event):
        rows = event.get("players") or ([event["who"]] if "who" in event else [])
        if event.get("first"):
            self._in_snapshot = set()
        for row in [*rows, *event.get("with", [])]:
            self.players[row[GUID]] = row
            self._in_snapshot.add(row[GUID])
        if event["kind"] == "hello":
            self.resync = False
        elif event["kind"] == "logout":
            del self.players[event["who"][GUID]]
        elif event.get("last"):
            self.players = {g: row for g, row in self.players.items() if g in self._in_snapshot}
            self.synced = not self.resync


class Stage:
    """A simulated worldserver that runs the real script against a `Peer`."""

    def __init__(self, databases, clock, workdir, *, config=(), scripts=(), **options):
        self.clock, self.peer = clock, Peer()
        self.transport = InProcess(self.peer)
        self.server = Worldserver(
            databases,
            now=clock,
            transport=self.transport,
            config={"AzerothAI.Url": URL, "AzerothAI.Token": TOKEN, **dict(config)},
            scripts=[SCRIPT, *scripts],
            workdir=workdir,
            **options,
        )
        self._account = None

    def tick(self, seconds=0.05):
        self.clock.advance(seconds)
        self.server.tick()

    def run(self, seconds, step=0.05):
        for _ in range(round(seconds / step)):
            self.tick(step)

    def until(self, condition, within=20, step=0.05):
        for _ in range(round(within / step)):
            if outcome := condition():
                return outcome
            self.tick(step)
        raise AssertionError(
            f"it did not happen within {within} s; the log: {self.server.log[-5:]}"
        )

    def synchronise(self):
        self.until(lambda: self.peer.synced)

    def do(self, kind, **fields):
        """Send an operation, and give its result once its events have come too."""
        op_id = self.peer.queue(kind, **fields)
        result = self.until(lambda: self.peer.result(op_id))
        self.run(0.15)
        return result

    def ok(self, kind, **fields):
        result = self.do(kind, **fields)
        assert result["ok"], result
        return result["value"]

    def refusal(self, kind, **fields):
        return self.do(kind, **fields).get("code")

    def events_of(self, action):
        """The events that follow from calling `action`."""
        self.run(0.2)
        before = len(self.peer.events)
        action()
        self.run(0.3)
        return self.peer.events[before:]

    def saved_bot(self, name, **kind):
        """Make an offline character, and give it as an operation's target."""
        self._account = self._account or self.server.add_account("RCBOT1")
        guid = self.server.add_character(name, self._account, **kind)
        return {"guid": guid, "account": self._account, "name": name}

    def bot(self, name, **kind):
        target = self.saved_bot(name, **kind)
        self.ok("login", target=target)
        return target

    def reload(self):
        boot = self.peer.boot
        self.ok("reload")
        self.until(lambda: self.peer.boot != boot and self.peer.synced)

    def complaints(self):
        return [line for line in self.server.log if line.startswith("[realmctl]")]
