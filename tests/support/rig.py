"""A simulated worldserver and an engine on one injected clock, joined in process.

The Lua script is the real one, and what it sends passes the same checks as on the HTTP routes.
"""

import json
from urllib.parse import parse_qsl, urlsplit

from bridge.wire import EventBatch, ResultBatch
from reconciler.database import Database
from reconciler.engine.engine import Engine
from reconciler.engine.report.status import condition
from reconciler.engine.state.observe import look
from reconciler.game.rows import Game
from reconciler.plan.desired import DesiredState
from reconciler.shipped import shipped
from reconciler.store import reads
from reconciler.store.store import Store
from simulator import HttpReply, InProcess, Worldserver
from tests.support.empty_store import copy_empty_store
from tests.support.realm_files import from_files

BRISK = "loader: {interval_ms: 20, initial_delay_s: 0}\n"
DRAINING = "loader: {interval_ms: 20, initial_delay_s: 0, surplus: drain}\n"
TICK_S = 0.25


def desired_state(text):
    """`version` and a brisk loader are added unless the text has them."""
    head = "" if "version:" in text else "version: 1\n"
    return DesiredState(from_files(head + ("" if "loader:" in text else BRISK) + text))


class Rig:
    def __init__(self, databases, clock, workdir, *, config=None, script=None, **options):
        self.databases, self.clock = databases, clock
        self.transport = InProcess(self.answer)
        self.world = Worldserver(
            databases,
            now=clock,
            transport=self.transport,
            config={
                "AzerothAI.Url": "http://127.0.0.1:3000",
                "AzerothAI.Token": "bridge-token-for-tests",
                **(config or {}),
            },
            scripts=[script or shipped("ale") / "azerothai_bridge.lua"],
            workdir=workdir,
            **options,
        )
        self.world.start()
        characters = Database(databases.characters_url, "REALMCTL_CHARACTERS_DB")
        self.game = Game(Database(databases.auth_url, "REALMCTL_AUTH_DB"), characters)
        self.store = Store(characters)
        self.engine = self.desired = None
        self._starts = 0

    def close(self):
        self.stop_engine()
        self.game.close()

    def answer(self, request):
        if self.engine is None:
            return None
        url, link = urlsplit(request.url), self.engine.link
        if url.path.endswith("/event"):
            batch = EventBatch.model_validate_json(request.body)
            reply = link.exchange(batch.boot, batch.tick_ms, seq=batch.seq, events=batch.events)
        elif url.path.endswith("/result"):
            batch = ResultBatch.model_validate_json(request.body)
            reply = link.exchange(batch.boot, batch.tick_ms, results=batch.results)
        else:
            query = dict(parse_qsl(url.query))
            reply = link.exchange(query["boot"], float(query["tick_ms"]))
        return HttpReply(200, json.dumps(reply))

    def start_engine(self):
        self._starts += 1
        if self._starts == 1:
            copy_empty_store(self.store)
        engine = Engine(self.game, self.store, now=self.clock, holder=f"test {self._starts}")
        engine.start()
        self.engine = engine
        if self.desired:
            engine.offer(self.desired)
        return engine

    def stop_engine(self):
        if self.engine:
            self.engine.close()
        self.engine = None

    def kill_engine(self):
        """As `kill -9` does: nothing more is written, and the lock goes with the process."""
        if self.engine._control:
            self.engine._control.session.ledger.lock.release()
        self.engine = None

    def declare(self, text):
        self.desired = desired_state(text)
        (self.engine or self.start_engine()).offer(self.desired)

    def apply(self, text, within_s=180):
        self.declare(text)
        self.converge(within_s)

    def tick(self, seconds=TICK_S):
        self.clock.advance(seconds)
        if self.world.running:
            self.world.tick()
        if self.engine:
            self.engine.step()
        assert not self.world.lua_errors

    def run(self, seconds, tick_s=TICK_S):
        for _ in range(round(seconds / tick_s)):
            self.tick(tick_s)

    def until(self, holds, within_s=180):
        deadline = self.clock() + within_s
        while not holds():
            assert self.clock() < deadline, self.engine and self.status["conditions"]
            self.tick()

    def converge(self, within_s=180):
        """Until nothing is left that the engine can do, as `apply` waits."""
        began = self.clock()
        self.until(lambda: self.settled(began) and not self.plan.idle_bots, within_s)
        self.run(1)

    def skip(self, seconds, within_s=300):
        """Jumps ahead, then lets the routine work that is due be done."""
        self.clock.advance(seconds)
        began = self.clock()
        self.until(lambda: self.settled(began) and not self.plan.routine, within_s)

    def settled(self, since):
        """A plan made since then, with the world in view, has no drift and nothing in flight."""
        view = self.engine and self.engine.view
        if not (view and view.current and view.desired is self.desired and view.actual.now > since):
            return False
        return view.actual.observed.live.from_bridge and not (view.plan.actions or self.busy)

    def diff(self, text=None, at=None):
        """What `realmctl diff` would show."""
        actual = look(self.game, self.store, self.clock())
        actual = actual._replace(now=at or actual.now)
        return actual.plan(self.desired if text is None else desired_state(text))

    def journal(self, **only):
        with self.store.reading() as db:
            return reads.journal(db, reads.JournalFilter(after_id=0, **only), 10**7)

    def condition(self, type_):
        return condition(self.status, type_)

    @property
    def busy(self):
        control = self.engine._control
        return control is None or bool(control.session.busy)

    @property
    def status(self):
        return self.engine.view.status

    @property
    def plan(self):
        return self.engine.view.plan

    @property
    def bots(self):
        """The stored inventory, by name."""
        with self.store.reading() as db:
            return {bot.name: bot for bot in reads.bots(db).values()}

    @property
    def online(self):
        return {name for name, player in self.world.players.items() if player.is_bot}

    @property
    def rows(self):
        """The characters table, by guid."""
        return {row["guid"]: dict(row) for row in self.databases.rows("characters")}
