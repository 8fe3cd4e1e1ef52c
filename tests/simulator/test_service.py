"""The real-time process and its SOAP port."""

import os
import queue
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from xml.etree import ElementTree

import httpx
import pytest
from dotenv import dotenv_values

from simulator import Databases, SceneError, service

ENVELOPE = (
    '<e:Envelope xmlns:e="http://schemas.xmlsoap.org/soap/envelope/" xmlns:a="urn:AC">'
    "<e:Body><a:executeCommand><command>{}</command></a:executeCommand></e:Body></e:Envelope>"
)
SCRIPT = """RegisterPlayerEvent(42, function(_, _, text, handler)
    if text:sub(1, 4) ~= "lua " then return end
    handler:SendSysMessage(tostring(load("return " .. text:sub(5))())) return false end)"""


@contextmanager
def running(folder, **options):
    script, stop, ready = folder.parent / "script.lua", threading.Event(), queue.Queue()
    script.write_text(SCRIPT)
    with ThreadPoolExecutor() as pool:
        done = pool.submit(
            service.run, folder, script=script, stop=stop, on_ready=ready.put, **options
        )
        done.add_done_callback(lambda _: ready.put(None))
        try:
            yield dotenv_values(ready.get() or done.result())
        finally:
            stop.set()
        done.result()


def soap(env, command, auth=None):
    auth = auth or (env["REALMCTL_SOAP_USER"].lower(), env["REALMCTL_SOAP_PASSWORD"].upper())
    with httpx.Client(trust_env=False) as client:
        reply = client.post(env["REALMCTL_SOAP_URL"], content=ENVELOPE.format(command), auth=auth)
    root = ElementTree.fromstring(reply.content)
    return reply.status_code, root.findtext(".//faultstring") or root.findtext(".//result")


def test_soap_runs_commands_for_an_administrator_alone(tmp_path):
    with running(tmp_path / "sim", config={"AzerothAI.AllowRaw": 1}) as env:
        assert soap(env, "account create Zoë pw") == (200, "Account created: Zoë\r\n")
        assert soap(env, "frobnicate") == (500, "Command 'frobnicate' does not exist\r\n")
        assert soap(env, "") == (500, "Command can not be empty")
        assert soap(env, "lua GetConfigValue'AzerothAI.AllowRaw'") == (200, "1\r\n")
        assert (
            soap(env, "lua GetConfigValue'AzerothAI.Token'")[1].strip() == env["ALE_BRIDGE_TOKEN"]
        )
        assert soap(env, "server info", ("Zoë", "pw")) == (403, "Error 403: HTTP 403 Forbidden")
        assert soap(env, "server info", ("Zoë", "no")) == (401, "Error 401: HTTP 401 Unauthorized")


def test_sim_commands_stage_a_scene(tmp_path):
    with running(tmp_path / "sim", humans=7) as env:
        assert soap(env, "sim zone Zaku 40") == (500, "Zaku is not online\r\n")
        assert soap(env, "sim hit Zaku hard") == (500, "Syntax: sim hit NAME DAMAGE\r\n")
        scene = ("login zaku", "zone Zaku 40", "whisper Zaku Zaku a b", "hit Zaku 25", "lag 5")
        assert {soap(env, f"sim {step}")[0] for step in scene} == {200}
        assert soap(env, "lua GetPlayerByName'Zaku':GetHealth()")[1] == "700\r\n"
        assert "Update time diff: 15ms" in soap(env, "server info")[1]
        assert soap(env, "sim restart")[0] == 200
        assert "Westfall" in soap(env, "pinfo Zaku")[1]
        assert "Characters in world: 0" in soap(env, "server info")[1]


def test_state_and_tokens_last_and_one_simulator_has_the_folder(tmp_path):
    folder = tmp_path / "it's a #folder"
    with running(folder, humans=2) as first:
        with pytest.raises(SceneError, match="another simulator"), running(folder):
            pass
        assert os.name != "posix" or (folder / "realmctl.env").stat().st_mode & 0o777 == 0o600
    with running(folder, humans=2, soap=False) as second:
        assert second == {key: value for key, value in first.items() if "SOAP" not in key}
    databases = Databases.sqlite(folder)
    assert second["REALMCTL_CHARACTERS_DB"] == databases.characters_url
    assert [row["name"] for row in databases.rows("characters")] == ["Zaku", "Mirelle"]


def test_a_fixed_soap_port_is_used_or_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refusal = pytest.raises(SceneError, match=f"SOAP port {port}")
        with refusal, running(tmp_path / "sim", soap_port=port):
            pass
    with running(tmp_path / "sim", soap_port=port) as env:
        assert env["REALMCTL_SOAP_URL"] == f"http://127.0.0.1:{port}/"
        assert soap(env, "server info")[0] == 200


def test_random_bots_are_made_once_and_a_start_with_none_lets_them_go(tmp_path):
    def after_a_run(random_bots):
        with running(tmp_path / "sim", soap=False, random_bots=random_bots):
            pass
        rows = Databases.sqlite(tmp_path / "sim").rows
        assigned = sum(row["account_type"] for row in rows("playerbots_account_type"))
        return len(rows("characters")), len(rows("playerbots_random_bots", event="add")), assigned

    assert after_a_run(12) == after_a_run(12) == after_a_run(None) == (12, 12, 2)
    assert after_a_run(0) == (12, 0, 0)
    assert after_a_run(13) == (13, 13, 3)
