"""1,000 new bots through a real `serve`, the real Lua script and the simulator, in real time."""

import time
from collections.abc import Iterator

from benchmarks import processes, workloads
from benchmarks.bench import Bench, Figure, require
from reconciler.shipped import shipped
from simulator import RealHttp, Worldserver

BOTS, INTERVAL_MS = 1000, 100
#: A creation and a login each take a slot, and the first slot needs no wait.
_FLOOR_S = (2 * BOTS - 1) * INTERVAL_MS / 1000


def measure(bench: Bench) -> Iterator[Figure]:
    databases = bench.databases()
    settings = processes.settings_for(databases)
    loader = f"loader: {{interval_ms: {INTERVAL_MS}, initial_delay_s: 0}}"
    workloads.write_realm(bench.folder, workloads.pools(BOTS, loader))
    server = Worldserver(
        databases,
        now=time.time,
        transport=RealHttp(),
        config={
            "AzerothAI.Url": f"http://{settings['REALMCTL_LISTEN']}",
            "AzerothAI.Token": processes.BRIDGE_TOKEN,
        },
        scripts=[shipped("ale") / "azerothai_bridge.lua"],
        workdir=bench.folder / "worldserver",
    )
    with processes.running([processes.REALMCTL, "serve"], bench.folder, settings) as process:
        processes.await_log(process, bench.folder, "read a revision")
        server.start()
        # The script's first request leaves in the first tick.
        began = time.perf_counter()
        while len(server.world.players) < BOTS:
            server.tick()
            require(not server.lua_errors, f"the script failed: {server.lua_errors}")
            require(time.perf_counter() < began + 3 * _FLOOR_S, "the bots did not all come online")
            time.sleep(server.world.diff_ms / 1000)
        took = time.perf_counter() - began
        server.stop()
    yield Figure("1,000 new bots online after", took, "s")
    yield Figure("over the floor that the pace sets", took / _FLOOR_S, "×", 1.15, 1.02)
