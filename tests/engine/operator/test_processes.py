"""`gm`, `ale` and a real `serve` process, against `realmctl sim` in real time."""

import io
import json
import signal
import socket
import sys
from functools import partial

import httpx
import pytest

from realmctl.settings import Settings
from tests.support.commands import eventually, free_port

PASSWORD = "hunter2"


@pytest.fixture
def env_file(spawn, tmp_path):
    spawn("sim", "--dir", tmp_path, "--listen", f"127.0.0.1:{free_port()}")
    eventually((tmp_path / "realmctl.env").exists)
    return tmp_path / "realmctl.env"


@pytest.fixture
def typing(monkeypatch):
    return lambda text: monkeypatch.setattr(sys, "stdin", io.StringIO(text))


@pytest.fixture
def journal(realmctl):
    return lambda *only: realmctl("journal", "--format=json", *only).lines


def test_gm_with_no_service(env_file, realmctl, journal, typing, monkeypatch):
    typing("n\n")
    assert realmctl("gm", "server info").code == 2 and not journal()
    typing("y\n")
    ran = realmctl("gm", "server", "info")
    asked, done = journal()
    assert ran.code == 0 and "Connected players" in ran.out
    assert (asked["state"], asked["reason"]) == ("pending", "server info")
    assert done["actor"].startswith("cli") and "Connected players" in done["after"]["result"]

    gm = partial(realmctl, "gm", "--yes")
    ran = gm(f"acount create bob {PASSWORD}", "--format=json")
    assert (ran.code, ran.json["state"]) == (2, "failed") and "does not exist" in ran.err
    assert PASSWORD not in f"{ran}{journal()}"

    with socket.create_server(("127.0.0.1", 0)) as mute:
        monkeypatch.setenv("REALMCTL_SOAP_URL", f"http://127.0.0.1:{mute.getsockname()[1]}/")
        ran = gm("--timeout=1", "server info")
    assert ran.code == 2 and ran.err.startswith("unknown:")
    assert [entry["state"] for entry in journal("-n2")] == ["pending", "unknown"]

    # The port is closed now, so the command has certainly not run, and can go the other way.
    ran = gm("server info")
    assert ran.code == 0 and "worldserver's log" in ran.out and "through the Lua bridge" in ran.err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
def test_a_service_carries_the_lane_logs_no_secret_and_stops_cleanly(
    env_file, realmctl, spawn, journal, typing, tmp_path
):
    settings, realm = Settings.load(env_file, {}), tmp_path / "realm.yaml"
    realm.write_text(
        "version: 1\nloader: {interval_ms: 20, initial_delay_s: 0}\n"
        # Pinned, since its day could otherwise have it between maps, where no lookup finds it.
        "identities: {Brannoc: {race: dwarf, class: warrior, level: 12, zone: Loch Modan}}\n"
    )
    notify = f"http://127.0.0.1:{free_port()}/webhook-s3cret"
    service = spawn("serve", realm, "--format=json", REALMCTL_NOTIFY_URL=notify)
    eventually(lambda: "serving" in service.log.read_text())
    # A new script calls at once; this one has met silence, and would wait 15 s.
    realmctl("gm", "--yes", "sim restart")
    eventually(lambda: "a notice failed" in service.log.read_text())

    assert realmctl("ale", "player", "brannoc", "GetLevel")[:2] == (0, "12\n")
    assert realmctl("ale", "player", "Brannoc", "ModifyMoney", "-5").code == 0
    typing("n\n")
    assert "nothing was done" in realmctl("ale", "player", "Brannoc", "LogoutPlayer").err
    assert "ALE_RAW_EXEC_ENABLED" in realmctl("ale", "raw", "return 1").err
    assert realmctl("ale", "command", f"account create eve {PASSWORD}").code == 0
    assert journal("--kind=gm", "-n1")[0]["actor"].endswith(" via api:operator")

    headers = {"Authorization": f"Bearer {settings.operator_token}"}
    with httpx.Client(base_url=settings.url, headers=headers, trust_env=False) as http:
        body = {"kind": "soap", "command": f"account create ann {PASSWORD}", "confirm": True}
        id_ = http.post("/api/ale/operator", json=body).json()["id"]
        assert "ann" in eventually(lambda: http.get(f"/api/operations/{id_}").json().get("result"))
    with socket.create_connection((settings.listen_host, settings.listen_port)) as stray:
        stray.sendall(b"not HTTP, which uvicorn logs\r\n\r\n")
        stray.recv(1)

    service.send_signal(signal.SIGTERM)
    assert service.wait(30) == 0
    text = service.log.read_text()
    lines = [json.loads(line) for line in text.splitlines()]
    assert lines[-1]["event"] == "stopped" and f"{settings.url}/" in [x.get("url") for x in lines]
    secrets = (settings.bridge_token, settings.operator_token, settings.soap_password)
    assert "account create eve ***" in text
    assert not [each for each in (*secrets, PASSWORD, "s3cret") if each in text]
    assert realmctl("status", "--format=json").json["controller"] is None
