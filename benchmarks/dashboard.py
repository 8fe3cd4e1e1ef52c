"""The dashboard's map with 5,000 online: what a refresh costs the service, and the browser."""

import time
from collections.abc import Iterator
from importlib import import_module
from statistics import median

from benchmarks import workloads
from benchmarks.bench import Bench, Figure, require
from benchmarks.hosted import hosted
from benchmarks.peer import Peer

_ONLINE = 5_000
_REFRESHES = 10
#: So that the engine comes to rest.
_RARE_CHECKS = "maintenance: {interval_s: 604800}"
_VIEWS = {"the world": "map", "a continent": "map?region=kalimdor", "as planned": "map?hour=9"}


def measure(bench: Bench) -> Iterator[Figure]:
    support = import_module("tests.support.browser")
    with (
        hosted(bench, workloads.pools(_ONLINE, _RARE_CHECKS)) as host,
        support.chromium() as browser,
    ):
        peer = Peer(host.players, host.answer)
        while not host.at_rest:
            peer.exchange()
            while peer.has_more:
                peer.exchange()
            host.step(1)
        site = support.Site(host)
        try:
            tab = support.Tab(browser, site).sign_in("viewer")
            require("5,000 characters" in tab.open("map").inner_text("main"), "the map lacks bots")
            meter = tab.context.new_cdp_session(tab.page)
            meter.send("Performance.enable", {"timeDomain": "threadTicks"})

            def busy_s() -> float:
                metrics = meter.send("Performance.getMetrics")["metrics"]
                return float(next(x["value"] for x in metrics if x["name"] == "TaskDuration"))

            for what, address in _VIEWS.items():
                page, served, drawn = tab.open(address), [], []
                for _ in range(_REFRESHES):
                    began, was_busy = time.process_time(), busy_s()
                    with page.expect_request_finished(lambda asked: "/map" in asked.url):
                        tab.refresh()
                    page.wait_for_timeout(300)
                    served.append(time.process_time() - began)
                    drawn.append(busy_s() - was_busy)
                for who, costs in (("service", served), ("page", drawn)):
                    text = f"map of 5,000, {what}: the {who}'s CPU time"
                    yield Figure(text, median(costs) * 1000, "ms", 200, 50)
        finally:
            site.stop()
