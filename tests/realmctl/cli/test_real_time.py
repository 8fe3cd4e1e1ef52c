"""Real processes, the real Lua script over real HTTP, and real time."""

import signal
import subprocess
from pathlib import Path

import pytest
from dotenv import dotenv_values
from sqlalchemy import create_engine, make_url, text

from tests.support.commands import PATIENCE_S, eventually, free_port

pytestmark = pytest.mark.long

HEAD = "version: 1\nloader: {interval_ms: 10, initial_delay_s: 0, surplus: drain}\n"


def pool(target):
    return f"{HEAD}pools: {{horde: {{persistent: {target}}}}}\n"


@pytest.fixture
def simulate(spawn, monkeypatch):
    """Starts `realmctl sim` with SOAP off, and gives its settings to all that follows."""
    running = []

    def start(*options):
        listen = f"127.0.0.1:{free_port()}"
        process = spawn("sim", "--dir", "sim", "--listen", listen, "--no-soap", *options)
        eventually(Path("sim/realmctl.env").exists)
        settings = dotenv_values("sim/realmctl.env")
        running.append((process, settings))
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        return settings

    yield start
    for process, settings in running:
        assert process.poll() is None and "Lua error" not in process.log.read_text()
        process.kill()
        process.wait()
        urls = [make_url(url) for name, url in settings.items() if name.endswith("_DB")]
        for url in urls if urls[0].host else ():
            execute(url, f"DROP DATABASE {url.database}")


def execute(url, statement):
    engine = create_engine(url)
    with engine.begin() as db:
        result = db.execute(text(statement))
        rows = result.all() if result.returns_rows else None
    engine.dispose()
    return rows


def status(realmctl):
    return realmctl("status", "--format", "json").json


def online(realmctl):
    found = status(realmctl)
    return found["converged"] and found["pools"]["horde/persistent"]["online"]


def test_four_pools_of_250_converge_on_mysql_as_the_diff_named_them(mysql_url, simulate, realmctl):
    settings = simulate("--mysql", mysql_url, "--humans", "3")
    side = "{persistent: 250, temporary: 250}"
    Path("realm.yaml").write_text(f"{HEAD}pools: {{alliance: {side}, horde: {side}}}\n")
    humans = "SELECT * FROM characters WHERE guid <= 3"
    before = execute(settings["REALMCTL_CHARACTERS_DB"], humans)
    diff = realmctl("diff", "realm.yaml", "--format", "json")
    named = {each["name"] for each in diff.json["actions"] if each["kind"] == "create"}
    assert (diff.code, len(named)) == (1, 1000)

    applied = realmctl("apply", "realm.yaml", "--yes", "--timeout", 400)
    assert applied.code == 0 and "1000 create, 1000 login" in applied.err
    assert "Run `realmctl serve`" in applied.err
    assert realmctl("diff", "realm.yaml").code == 0
    rows = execute(settings["REALMCTL_CHARACTERS_DB"], "SELECT name FROM characters WHERE online")
    assert {name for (name,) in rows} == named
    assert execute(settings["REALMCTL_CHARACTERS_DB"], humans) == before


def git(*arguments):
    identity = ["-c", "user.name=Operator", "-c", "user.email=operator@example.org"]
    command = ["git", "-C", "repo", *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.check_output(command, text=True, stderr=subprocess.STDOUT).strip()


def commit(content, subject):
    Path("repo/realm/realm.yaml").write_text(content)
    git("add", ".")
    git("commit", "-m", subject)
    return git("rev-parse", "HEAD")


def test_the_realm_follows_git_and_one_serve_acts_at_a_time(mysql_url, simulate, spawn, realmctl):
    Path("repo/realm").mkdir(parents=True)
    git("init", "--initial-branch", "main")
    first = commit(pool(2), "Start small")
    simulate("--mysql", mysql_url)
    follow = ("serve", "--git", Path("repo").resolve(), "--ref", "main", "--interval", 3600)
    rivals = [spawn(*follow, REALMCTL_LISTEN=f"127.0.0.1:{free_port()}") for _ in range(2)]
    loser = eventually(lambda: next((p for p in rivals if p.poll() is not None), None))
    (winner,) = set(rivals) - {loser}
    assert loser.returncode == 2 and "another controller is active" in loser.log.read_text()
    eventually(lambda: status(realmctl)["controller"])
    latecomer = spawn(*follow)
    assert latecomer.wait(PATIENCE_S) == 2 and f"pid {winner.pid}" in latecomer.log.read_text()
    winner.kill()
    winner.wait()

    service = spawn(*follow)
    eventually(lambda: online(realmctl) == 2)
    grown = commit(pool(5), "Grow the Horde")
    assert realmctl("diff", "repo/realm", "--rev", first).code == 0
    assert realmctl("reload").code == 0
    eventually(lambda: online(realmctl) == 5)
    entries = realmctl("journal", "--revision", grown, "--kind", "create", "--format", "json").lines
    assert len(entries) == 6 and {each["subject"] for each in entries} == {"Grow the Horde"}
    assert "Operator" in entries[0]["author"]
    assert f"pid {winner.pid}" in realmctl("journal", "--kind", "takeover").out

    git("revert", "--no-edit", "HEAD")
    realmctl("reload")
    eventually(lambda: online(realmctl) == 2)
    service.send_signal(signal.SIGTERM)
    assert service.wait(PATIENCE_S) == 0 and status(realmctl)["controller"] is None


def test_serve_follows_a_folder_and_an_interrupted_apply_loses_nothing(simulate, spawn, realmctl):
    Path("realm").mkdir()
    Path("realm/realm.yaml").write_text(pool(6).replace("interval_ms: 10", "interval_ms: 700"))
    settings = simulate()
    wrong = spawn("apply", "--yes", ALE_BRIDGE_TOKEN="another-token-altogether")
    assert wrong.wait(PATIENCE_S) == 2
    assert "set AzerothAI.Token" in wrong.log.read_text()

    applying = spawn("apply", "--yes")
    eventually(lambda: execute(settings["REALMCTL_CHARACTERS_DB"], "SELECT 1 FROM characters"))
    applying.send_signal(signal.SIGINT)
    assert applying.wait(PATIENCE_S) == 2 and "nothing is lost" in applying.log.read_text()

    spawn("serve")
    eventually(lambda: status(realmctl)["controller"])
    Path("realm/realm.yaml").write_text(pool(8))
    eventually(lambda: online(realmctl) == 8)
    assert status(realmctl)["pools"]["horde/persistent"]["saved"] == 8


def test_the_demo_shows_a_diff_applies_it_and_invites_an_edit(spawn):
    demo = spawn("demo", "--stay")
    eventually(lambda: "Ctrl-C" in demo.log.read_text() or demo.poll() is not None)
    demo.send_signal(signal.SIGINT)
    assert demo.wait(PATIENCE_S) == 0
    shown = demo.log.read_text()
    for part in ("+ create  Brannoc", "43 create, 43 login", "SIMULATION", "is as declared"):
        assert part in shown
    assert "edit a file" in shown and "http://127.0.0.1:" in shown
