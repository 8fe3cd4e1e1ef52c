"""What is in `deploy/` for Prometheus and Grafana, against a real Prometheus that scrapes us."""

import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import httpx
import pytest

from tests.support.browser import PATIENCE_S, Site
from tests.support.operators_folder import free_port

DEPLOY = Path(__file__).parents[2] / "deploy"
RULES = DEPLOY / "prometheus" / "realmctl.rules.yml"
REALM = "pools: {alliance: {persistent: 3}}\nzones: {Westfall: {min_bots: 2}}"


def program(name):
    if found := shutil.which(name):
        return found
    reason = f"NO PROMETHEUS, SO THIS TEST DID NOT RUN: put `{name}` on the PATH"
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.mark.parametrize(
    "arguments",
    [
        ("check", "config", DEPLOY / "prometheus" / "prometheus.yml"),
        ("test", "rules", Path(__file__).with_name("alerts.yml")),
    ],
    ids=["the files are valid", "each alert fires when it should"],
)
def test_promtool(arguments):
    ran = subprocess.run([program("promtool"), *arguments], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr


@pytest.fixture
def prometheus(rig, tmp_path):
    """Gives a function that answers a query, and the address that is scraped."""
    command, port = program("prometheus"), free_port()
    rig.start_engine()
    site = Site(rig)
    instance = f"127.0.0.1:{site.port}"
    config = (DEPLOY / "prometheus" / "prometheus.yml").read_text("utf-8")
    config = config.replace("127.0.0.1:3000", instance).replace("15s", "200ms")
    (tmp_path / "prometheus.yml").write_text(config, "utf-8")
    shutil.copy(RULES, tmp_path)
    options = [f"--web.listen-address=127.0.0.1:{port}", "--config.file=prometheus.yml"]
    process = subprocess.Popen(
        [command, *options, "--storage.tsdb.path=data"], cwd=tmp_path, stderr=subprocess.DEVNULL
    )

    def query(text):
        try:
            reply = httpx.get(f"http://127.0.0.1:{port}/api/v1/query", params={"query": text})
        except httpx.TransportError:
            return []
        assert reply.status_code in (200, 503), reply.text
        found = reply.json()["data"]["result"] if reply.is_success else []
        return [float(each["value"][1]) for each in found]

    yield query, instance
    process.kill()
    process.wait()
    site.stop()


def wait_for(holds):
    deadline = time.monotonic() + 2 * PATIENCE_S
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_every_panel_and_rule_finds_its_series_and_an_outage_is_no_zero(rig, prometheus):
    query, instance = prometheus
    rig.world.add_human("Zaku", level=12, online=True)
    rig.world.zone("Zaku", 40)
    rig.apply(REALM)
    wait_for(lambda: sum(query('count_over_time(realmctl_zone_short{zone="Westfall"}[1m])')) > 2)
    wait_for(
        lambda: query("sum(realmctl_zone_online)") == query("sum(realmctl_level_online)") == [4]
    )

    panels = json.loads((DEPLOY / "grafana" / "realmctl.json").read_bytes())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    queries = [x.replace("$instance", instance).replace("$__rate_interval", "1m") for x in queries]
    series = re.findall(r"realmctl_\w+(?:\{.*?\})?", RULES.read_text("utf-8"))
    assert len(queries) > 10 and len(series) > 10
    assert [text for text in (*queries, *series) if not query(text)] == []
    assert query('realmctl_zone_online{zone="Westfall", who="humans"}') == [1]
    assert query('realmctl_level_online{band="10-19", who="humans"}') == [1]

    rig.world.crash()
    rig.until(lambda: rig.status["unknown"])
    wait_for(lambda: query("realmctl_online_unknown") == [1])
    assert query('{__name__=~"realmctl_((zone|level|pool)_online|humans_waiting)"}') == []
