"""The engine in this process, on an injected clock, with a realm that is already online."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.bench import Bench
from benchmarks.seeding import EVENING, opened, seed
from benchmarks.workloads import write_realm
from bridge.wire import EventBatch, ResultBatch
from realmctl.cli import tune_interpreter
from reconciler.engine.engine import Engine
from reconciler.game.rows import Game
from reconciler.model.journal import Json
from reconciler.model.world import Player
from reconciler.plan.desired import DesiredState
from reconciler.source import load
from reconciler.store.store import Store


class Hosted:
    def __init__(self, game: Game, store: Store, players: list[Player]) -> None:
        self.time = EVENING
        self.players = players
        self.engine = Engine(game, store, now=lambda: self.time, holder="a benchmark")

    def step(self, seconds: float) -> None:
        self.time += seconds
        self.engine.step()

    @property
    def at_rest(self) -> bool:
        view = self.engine.view
        if not (view.plan and view.actual and view.actual.observed.live.from_bridge):
            return False
        return view.plan.converged and not (view.plan.routine or view.actual.in_flight.operations)

    def answer(self, route: str, fields: Json) -> Json:
        """What the HTTP routes do with a request."""
        link, body = self.engine.link, json.dumps(fields)
        batch: Json = {}
        if route == "event":
            batch = {"seq": fields["seq"], "events": EventBatch.model_validate_json(body).events}
        elif route == "result":
            batch = {"results": ResultBatch.model_validate_json(body).results}
        return link.exchange(fields["boot"], float(fields["tick_ms"]), **batch)


@contextmanager
def hosted(bench: Bench, realm: str) -> Iterator[Hosted]:
    databases, desired = bench.databases(), DesiredState(load(write_realm(bench.folder, realm)))
    tune_interpreter()
    players = seed(databases, desired)
    with opened(databases) as (game, store):
        host = Hosted(game, store, players)
        host.engine.start()
        host.engine.offer(desired)
        try:
            yield host
        finally:
            host.engine.close()
