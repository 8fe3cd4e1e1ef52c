"""The real script calls `doctor` over a socket, or a running controller that `doctor` asks."""

import http.client
import socket
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from reconciler.store import reads
from simulator import HttpReply
from tests.support.operators_folder import troubles


def examine(rig, operator, edit=bytes):
    """Runs `doctor` while the worldserver turns, with its requests sent to the port."""

    def forward(request):
        connection = http.client.HTTPConnection("127.0.0.1", operator.port, timeout=10)
        path = urlsplit(request.url)._replace(scheme="", netloc="").geturl()
        try:
            connection.request(request.method, path, edit(request.body), dict(request.headers))
            reply = connection.getresponse()
            return HttpReply(reply.status, reply.read())
        except (OSError, http.client.HTTPException):
            return None
        finally:
            connection.close()

    rig.transport.handler = forward
    with ThreadPoolExecutor(1) as thread:
        findings = thread.submit(operator.doctor, wait=60)
        while wait([findings], 0.002).not_done:
            rig.tick()
    rig.transport.handler = rig.answer
    return findings.result()


def test_a_first_call_shows_the_bindings_and_loses_no_event(rig, operator):
    rig.world.add_human("Zaku", online=True)
    rig.world.say("Zaku", "anyone there?")
    for _ in range(2):
        findings = examine(rig, operator)
        assert troubles(findings) == {} and "bindings.present" in findings
    assert not rig.store.exists()
    rig.apply("")
    with rig.store.reading() as db:
        assert "anyone there?" in [event.data.get("text") for event in reads.events(db, 0, 100)]


def test_a_script_that_only_polls_is_asked_for_a_hello(rig, operator):
    rig.apply("")
    rig.stop_engine()
    assert "bindings.present" in examine(rig, operator)


def test_events_that_wait_for_a_service_leave_the_bindings_unknown(rig, operator):
    rig.apply("")
    rig.stop_engine()
    rig.world.add_human("Zaku", online=True)
    rig.run(40)
    assert {"bridge.connected", "bindings.unknown"} < examine(rig, operator).keys()


def test_a_call_disproves_guesses_from_the_files(rig, operator):
    Path("server/etc/modules/mod_ale.conf.dist").unlink()
    (operator.scripts / "azerothai_bridge.lua").unlink()
    assert troubles(examine(rig, operator)) == {}


def test_a_wrong_token(sqlite_databases, make_rig, operator):
    rig = make_rig(sqlite_databases, config={"AzerothAI.Token": "yesterdays-token"})
    findings = examine(rig, operator)
    assert troubles(findings) == {"bridge.wrong_token": "failure"}
    assert "yesterdays" not in str(findings)


def test_a_build_without_the_bindings(sqlite_databases, make_rig, operator):
    rig = make_rig(sqlite_databases, playerbots_bindings=False)
    assert troubles(examine(rig, operator)) == {"bindings.no_playerbots": "failure"}
    rig.apply("")
    rig.run(4)
    assert troubles(operator.doctor()) == {"bindings.no_playerbots": "failure"}


def test_an_old_script(rig, operator, monkeypatch):
    monkeypatch.setattr("realmctl.doctor.lua_bridge.shipped_version", lambda: 1000)
    assert troubles(examine(rig, operator)) == {"bridge.old_version": "failure"}


@pytest.mark.parametrize(
    "code,old,new",
    [
        ("bridge.wrong_protocol", b'"protocol":1', b'"protocol":2'),
        ("bindings.no_armor", b'"armor":true', b'"armor":false'),
    ],
)
def test_a_hello_that_falls_short(rig, operator, code, old, new):
    findings = examine(rig, operator, lambda body: body.replace(old, new))
    assert troubles(findings) == {code: "failure"}


def test_a_batch_as_large_as_the_protocol_allows(rig, operator):
    assert "bindings.present" in examine(rig, operator, lambda body: body.rjust(1 << 20))


def test_no_call_at_all(operator):
    assert troubles(operator.doctor(wait=1)) == {"bridge.never_seen": "failure"}


def test_a_port_that_is_taken(operator):
    with socket.create_server(("127.0.0.1", operator.port)):
        assert troubles(operator.doctor(wait=1)) == {"bridge.cannot_listen": "failure"}


def test_a_running_controller_is_asked(rig, operator):
    rig.world.stop()
    rig.declare("")
    rig.run(4)
    assert troubles(operator.doctor()) == {"bridge.never_seen": "failure"}
    rig.engine.link.refuse("a wrong token")
    rig.run(4)
    assert troubles(operator.doctor()) == {"bridge.wrong_token": "failure"}
    rig.world.start()
    rig.run(8)
    findings = operator.doctor()
    assert troubles(findings) == {} and {"service.running", "bindings.present"} < findings.keys()
    rig.world.stop()
    rig.run(30)
    assert troubles(operator.doctor()) == {"bridge.silent": "failure"}
