"""SOAP's faults each have their own fix, and Ollama is only ever asked what it has."""

import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from simulator.console import CommandReply
from simulator.soap import SoapServer
from tests.support.operators_folder import free_port, troubles


@contextmanager
def serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}"
        server.shutdown()


SOAP_CASES = {
    "soap.works": ("ok", {}, ""),
    "soap.no_login": ("warning", {"REALMCTL_SOAP_USER": None}, "REALMCTL_SOAP_USER"),
    "soap.bad_login": ("failure", {"REALMCTL_SOAP_PASSWORD": "hunter3"}, "REALMCTL_SOAP_PASSWORD"),
    "soap.low_level": ("failure", {"REALMCTL_SOAP_USER": "helper"}, "set gmlevel helper 3 -1"),
}


@pytest.mark.parametrize("code", SOAP_CASES)
def test_soap_logins(rig, operator, code):
    level, changes, fix = SOAP_CASES[code]
    rig.world.add_account("admin", "hunter2", gm_level=3)
    rig.world.add_account("helper", "hunter2", gm_level=2)
    commands = []
    port = SoapServer(
        0, rig.databases, lambda text: commands.append(text) or CommandReply(True, ".")
    )
    operator.conf["SOAP.Enabled"] = 1
    with serving(port) as url:
        login = {"REALMCTL_SOAP_USER": "admin", "REALMCTL_SOAP_PASSWORD": "hunter2"}
        operator.env |= {"REALMCTL_SOAP_URL": url} | login | changes
        findings = operator.doctor()
    assert findings[code]["level"] == level and fix in (findings[code]["fix"] or "")
    assert commands == ["server info"] * (level == "ok") and "hunter" not in str(findings)


def test_soap_that_is_off_refuses_or_hangs(operator, monkeypatch):
    assert "SOAP.Enabled = 1" in operator.doctor()["soap.off"]["fix"]
    port = free_port()
    operator.env |= {
        "REALMCTL_SOAP_URL": f"http://127.0.0.1:{port}",
        "REALMCTL_SOAP_USER": "admin",
        "REALMCTL_SOAP_PASSWORD": "hunter2",
    }
    assert troubles(operator.doctor()) == {"soap.off": "failure"}
    operator.conf["SOAP.Enabled"] = 1
    assert troubles(operator.doctor()) == {"soap.refused": "failure"}
    monkeypatch.setattr("realmctl.doctor.services.TIMEOUT_S", 0.1)
    with socket.create_server(("127.0.0.1", port)):
        assert troubles(operator.doctor()) == {"soap.no_answer": "failure"}


OLLAMA_CASES = {
    "ollama.works": b'{"models": [{"name": "tiny:latest"}]}',
    "ollama.no_model": b'{"models": [{"name": "tiny:7b"}]}',
    "ollama.not_ollama": b"<html>",
}


@pytest.mark.parametrize("code", OLLAMA_CASES)
def test_ollama_is_asked_only_if_the_realm_uses_it(operator, code):
    asked = []

    class Ollama(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(OLLAMA_CASES[code])

        def log_request(self, *_):
            asked.append((self.command, self.path))

    with serving(HTTPServer(("127.0.0.1", 0), Ollama)) as operator.env["LLM_URL"]:
        operator.doctor()
        operator.declare("residents: {provider: ollama, model: tiny}")
        assert code in operator.doctor() and asked == [("GET", "/api/tags")]


def test_ollama_that_is_not_set_or_not_there(operator):
    operator.declare("residents: {provider: ollama}")
    assert troubles(operator.doctor()) == {"ollama.unset": "failure"}
    operator.env["LLM_URL"] = f"http://me:hunter2@127.0.0.1:{free_port()}"
    findings = operator.doctor()
    assert troubles(findings) == {"ollama.unreachable": "failure"} and "hunter" not in str(findings)
