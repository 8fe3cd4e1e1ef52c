"""GM commands by SOAP through the API. A stand-in takes the place of the client, tested apart."""

import threading
from contextlib import contextmanager

import pytest

from reconciler.game.soap import SoapCommandFailed, SoapUnknownOutcome

INFO = {"kind": "soap", "command": "server info", "confirm": True}


class Console:
    def __init__(self, reply):
        self.reply, self.commands = reply, []

    def execute(self, command):
        self.commands.append(command)
        if isinstance(self.reply, Exception):
            raise self.reply
        return self.reply


@contextmanager
def calling_soap(lane):
    stop = threading.Event()
    thread = threading.Thread(target=lane.service.lane.run_soap, args=[stop])
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@pytest.mark.parametrize(
    "reply,state,said",
    [
        ("Connected players: 0", "succeeded", "Connected players: 0"),
        (SoapCommandFailed("Incorrect syntax."), "failed", "Incorrect syntax."),
        (SoapUnknownOutcome("no answer in 30 s"), "unknown", "may or may not have run"),
    ],
)
def test_each_outcome_is_journalled_once(rig, open_lane, reply, state, said):
    console = Console(reply)
    with open_lane(rig, soap=lambda: console) as lane, calling_soap(lane):
        lane.send("key", **INFO)
        done = lane.wait(lane.send("key", **INFO))
    assert done["state"] == state and said in done.get("result", done.get("error"))
    assert [entry.state for entry in rig.journal(kinds=["gm"])] == ["pending", state]
    assert console.commands == ["server info"]


def test_it_needs_settings_and_confirmation(rig, open_lane):
    with open_lane(rig) as lane:
        assert "REALMCTL_SOAP_URL" in lane.send(**INFO).json()["hint"]
    with open_lane(rig, soap=lambda: Console("")) as lane:
        assert lane.send(kind="soap", command="server info").status_code == 428


def test_neither_a_reload_nor_what_has_expired_goes_by_soap(rig, open_lane, clock):
    console = Console("")
    with open_lane(rig, soap=lambda: console) as lane:
        late = lane.send(**INFO)
        clock.advance(61)
        with calling_soap(lane):
            assert "expired" in lane.wait(late)["error"]
            assert lane.do(**INFO | {"command": "reload ale"})["state"] == "succeeded"
    assert not console.commands


def test_a_crash_during_the_call_leaves_it_unknown(rig, open_lane):
    with open_lane(rig, soap=lambda: Console("")) as lane:
        answer = lane.send(**INFO)
    rig.kill_engine()
    with open_lane(rig) as later:
        assert later.wait(answer)["state"] == "unknown"
