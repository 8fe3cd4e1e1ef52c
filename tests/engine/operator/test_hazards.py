"""What needs confirming, and what is never written down."""

import pytest

from reconciler.engine.operator.hazards import hazard, redact, scrub
from reconciler.engine.operator.requests import OperatorRequest


def needs_confirming(**fields):
    return hazard(OperatorRequest.model_validate(fields).root) is not None


DANGEROUS = [
    "account delete bob",
    ".ACCOUNT  Delete bob",
    "!acc del bob",
    "  . acc d bob\r\n",
    "playerbots rndbot reload",
    "pl r reload",
    "playerbots rndbot initialise",
    "reload ale",
    "reload aleX",
    "char erase Zaku",
    "ser shut 0",
]
HARMLESS = ["server info", "announce account delete is off", "account onlinelist", "reload config"]


@pytest.mark.parametrize("command", DANGEROUS + HARMLESS)
def test_a_command_is_judged_alike_on_every_path(command):
    paths = [
        {"kind": "command", "command": command},
        {"kind": "global", "method": "RunCommand", "args": [command]},
        {"kind": "raw", "source": f'RunCommand("{command.strip()}")'},
        {"kind": "raw", "source": "RunCommand(...)", "args": [command]},
    ]
    assert [needs_confirming(**path) for path in paths] == [command in DANGEROUS] * len(paths)


def test_methods_that_crash_or_destroy():
    assert needs_confirming(kind="player", player="Zaku", method="LogoutPlayer")
    assert needs_confirming(kind="global", method="CharDBExecute", args=["DELETE"])
    assert needs_confirming(kind="raw", source="GetPlayerByName('Zaku'):LogoutPlayer()")
    assert not needs_confirming(kind="global", method="SendWorldMessage", args=["reset"])


def test_the_route_sends_nothing_until_it_is_confirmed(lane, rig):
    body = {"kind": "command", "command": "acc del nobody"}
    refused = lane.send("key", **body)
    assert refused.status_code == 428 and "account delete" in refused.json()["message"]
    assert not rig.journal()
    assert lane.wait(lane.send("key", **body, confirm=True))["state"] == "succeeded"


REDACTED = {
    "account create bob hunter2 b@example.org": "account create bob ***",
    ".ACC  Set Pass bob hunter2 hunter2": ".ACC  Set Pass bob ***",
    "account password old hunter2 hunter2": "account password ***",
    "account set 2fa bob JBSWY3DP": "account set 2fa bob ***",
    "acount craete bob hunter2": "acount craete bob ***",
    "x = 1\nRunCommand('account create bob it\"s')": "x = 1\nRunCommand('account create bob ***",
    "account set gmlevel bob 3 -1": "account set gmlevel bob 3 -1",
    "announce account create is open": "announce account create is open",
}


@pytest.mark.parametrize("text,kept", REDACTED.items())
def test_redaction(text, kept):
    assert redact({"args": [text, 1]}) == {"args": [kept, 1]}


def test_an_echoed_password_is_scrubbed():
    command = "acount create bob hunter2"
    assert scrub(f"Command '{command}' is unknown", command) == (
        "Command 'acount create bob ***' is unknown"
    )


def test_a_password_reaches_the_server_and_not_the_store(lane, rig, tmp_path):
    lane.do(kind="hook", family="player", event="command")
    lane.wait(lane.send("key", kind="command", command="account create bob hunter2"))
    lane.do(kind="global", method="RunCommand", args=["account create eve hunter2"])
    rig.run(3)
    assert {"BOB", "EVE"} <= {row["username"] for row in rig.databases.rows("account")}
    assert "account create bob ***" in lane.get("/api/events", "viewer").text
    files = list((tmp_path / "databases").iterdir())
    assert files and not any(b"hunter2" in path.read_bytes() for path in files)
    assert lane.send("key", kind="command", command="account create bob other").status_code == 409
