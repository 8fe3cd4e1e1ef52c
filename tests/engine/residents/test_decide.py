"""`realmctl decide`, through a service and without one."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from types import SimpleNamespace

import pytest

from bridge.server import Server, listen_on
from realmctl.cli import run
from tests.support.http import TOKENS, Api
from tests.support.residents import WITH_MODEL, Village


@pytest.fixture
def village(rig, model, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    settings = {
        "REALMCTL_AUTH_DB": rig.databases.auth_url,
        "REALMCTL_CHARACTERS_DB": rig.databases.characters_url,
        "ALE_BRIDGE_TOKEN": TOKENS["bridge"],
        "ALE_OPERATOR_TOKEN": TOKENS["operator"],
        "LLM_URL": model.url,
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    model.content = {"intent": "say", "text": "Fine weather."}
    return Village(rig, WITH_MODEL, model.url)


@pytest.fixture
def through_service(village, monkeypatch):
    rig, stop, listener = village.rig, threading.Event(), listen_on("127.0.0.1", 0)
    monkeypatch.setenv("REALMCTL_URL", f"http://127.0.0.1:{listener.getsockname()[1]}")
    monkeypatch.setattr("realmctl.realm.time", SimpleNamespace(time=rig.clock))
    server = Server(Api(rig, residents=village.residents).app, listener)

    def command(*arguments):
        status = threads.submit(run, ["decide", *arguments])
        while not wait([status], 0.01).done:
            rig.engine.step()
        village.run(4)
        return status.result()

    with ThreadPoolExecutor(2) as threads:
        threads.submit(server.run, stop)
        yield command
        stop.set()


def test_the_service_carries_out_a_decision_but_not_a_dry_run(
    village, model, through_service, capsys
):
    assert through_service("brannoc", "--dry-run", "--show-prompt") == 0
    shown = capsys.readouterr().out
    assert model.requests[0]["messages"][1]["content"] in shown
    assert shown.endswith('Brannoc says "Fine weather."  [ollama tiny]\nNothing was done.\n')
    assert village.journal() == []

    assert through_service("Brannoc", "--format", "json") == 0
    assert json.loads(capsys.readouterr().out)["done"]
    assert village.said("Brannoc") == [("say", "Fine weather.")]

    model.content = {"intent": "fly"}
    assert through_service("Brannoc") == 2
    assert "No decision for Brannoc" in capsys.readouterr().out

    village.rig.engine.participants.clear()
    assert through_service("Brannoc") == 2
    assert "only under `realmctl serve`" in capsys.readouterr().err


def test_without_a_service_the_decision_is_only_shown(village, capsys):
    village.rig.stop_engine()
    journal = village.rig.journal()
    capsys.readouterr()

    assert run(["decide", "Brannoc", "--show-prompt"]) == 0
    shown = capsys.readouterr()
    assert "Ran the forge at Thelsamar" in shown.out
    assert shown.out.endswith('says "Fine weather."  [ollama tiny]\nNothing was done.\n')
    assert "No service answers" in shown.err
    assert village.rig.journal() == journal

    assert run(["decide", "Zaku"]) == 2
    assert "'Zaku' is not a resident" in capsys.readouterr().err
