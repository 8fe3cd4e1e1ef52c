"""The real Lua script's time in a world tick, under the real engine's work, and its armor check."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from lupa.lua52 import LuaRuntime

from benchmarks import workloads
from benchmarks.bench import Bench, Figure, p99, require
from benchmarks.hosted import Hosted, hosted
from benchmarks.peer import zone_at
from benchmarks.seeding import MIDNIGHT
from reconciler.model.journal import Json
from reconciler.model.world import Player
from reconciler.shipped import shipped

ONLINE, TICK_MS = 5000, 50
_PHASE_S, _SNAPSHOT_EVERY_S, _HITS = 150, 60, 1_000_000
_LOADER = "loader: {interval_ms: auto, idle_alone: true}"


def measure(bench: Bench) -> Iterator[Figure]:
    with hosted(bench, workloads.pools(ONLINE, workloads.PARTIES_AND_QUEUES, _LOADER)) as host:
        world = _World(host, _load(bench.folder, host.players, _classes(host)))
        phases = {"after a start": world.run(_PHASE_S), "in a quiet hour": world.run(_PHASE_S)}
        host.time = MIDNIGHT
        phases["after midnight"] = world.run(_PHASE_S)
        require(min(world.done[kind] for kind in ("direct", "outfit")) > ONLINE, f"{world.done}")
        require(world.done["party"], "no party was formed")
    for when, ticks in phases.items():
        yield Figure(f"Lua time in a tick {when}: p99", p99(ticks), "ms", 1.5, 0.5)
    ticks = [tick for each in phases.values() for tick in each]
    yield Figure("Lua time in a tick: mean", sum(ticks) / len(ticks), "ms")
    yield Figure("the first tick, which finds everyone online", ticks[0], "ms")
    yield Figure("the longest other tick", max(ticks[1:]), "ms")
    (few_s, _), (many_s, allocated) = (_hits(bench, host.players, n) for n in (1, ONLINE - 1))
    yield Figure("armor check on someone unprotected", many_s / _HITS * 1e9, "ns")
    yield Figure("that with 4,999 protected, over 1 protected", many_s / few_s, "×", 2)
    yield Figure("allocated by a million checks", allocated, "bytes", 0)


class _World:
    def __init__(self, host: Hosted, ale: Any) -> None:
        self.done: Counter[str] = Counter()
        self._host, self._ale, self._reply = host, ale, ""

    def run(self, seconds: int) -> list[float]:
        ticks = []
        for elapsed_ms in range(0, seconds * 1000, TICK_MS):
            if elapsed_ms % (_SNAPSHOT_EVERY_S * 1000) == 0:
                self._host.engine.link.request_snapshot()
            took, url, body = self._ale.tick(TICK_MS, self._reply)
            ticks.append(took * 1000)
            if url:
                self._answer(url, body)
            self._host.step(TICK_MS / 1000)
        require(not self._ale.complaints, self._ale.complaints)
        return ticks

    def _answer(self, url: str, body: str) -> None:
        parts = urlsplit(url)
        fields: Json = json.loads(body) if body else dict(parse_qsl(parts.query))
        # A leader waits for its party, and a member can be on its way to it.
        failures = [x for x in fields.get("results", ()) if x.get("code", "busy") != "busy"]
        require(not failures, f"the script answered {failures[:1]}")
        reply = self._host.answer(parts.path.rpartition("/")[2], fields)
        self.done.update(op["kind"] for op in reply["ops"])
        for point in (op["point"] for op in reply["ops"] if op.get("point")):
            self._ale.locate(point[1], zone_at(point))
        self._reply = json.dumps(reply, separators=(",", ":"))


def _classes(host: Hosted) -> dict[int, int]:
    rows = host.engine.game.by_guid([player.guid for player in host.players])
    return {guid: row.class_id for guid, row in rows.items()}


def _load(folder: Path, players: list[Player], classes: dict[int, int]) -> Any:
    rows = json.dumps([[*player[:6], classes.get(player.guid, 1)] for player in players])
    lua = LuaRuntime()
    stand_in = Path(__file__).with_name("ale.lua").read_text("utf-8")
    ale = lua.execute(stand_in, rows.replace("[", "{").replace("]", "}"), str(folder))
    lua.execute((shipped("ale") / "azerothai_bridge.lua").read_text("utf-8"))
    return ale


def _hits(bench: Bench, players: list[Player], protected: int) -> tuple[float, float]:
    names = "\n".join(player.name for player in players[:protected])
    (bench.folder / "azerothai_1_protected.txt").write_text(names, "utf-8")
    ale = _load(bench.folder, players, {})
    ale.tick(TICK_MS, "")
    require(ale.is_armored(protected), "the protected list was not read")
    return min((float(took), float(grown)) for took, grown in (ale.hits(_HITS) for _ in range(3)))
