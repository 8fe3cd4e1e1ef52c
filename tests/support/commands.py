"""The `realmctl` command as an operator runs it: in this process, or as a real one."""

import json
import os
import socket
import subprocess
import sys
import time
from typing import NamedTuple

import pytest

from realmctl import cli

PATIENCE_S = 120
TOKENS = {
    "ALE_BRIDGE_TOKEN": "bridge-token-for-tests",
    "ALE_OPERATOR_TOKEN": "operator-token-for-tests",
}


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(look):
    """For what real processes do in real time."""
    deadline = time.monotonic() + PATIENCE_S
    while not (seen := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return seen


@pytest.fixture
def realmctl(capsys, monkeypatch, tmp_path):
    """Runs a command here, in an empty folder, with none of this machine's settings."""
    monkeypatch.chdir(tmp_path)
    for name in os.environ:
        if name.startswith(("REALMCTL_", "ALE_", "LLM_")) and not name.startswith("REALMCTL_TEST"):
            monkeypatch.delenv(name)

    def run(*arguments):
        capsys.readouterr()
        code = cli.run([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return run


@pytest.fixture
def on_rig(rig, realmctl, monkeypatch):
    """`realmctl`, pointed at the rig's databases and on its clock."""
    settings = {
        "REALMCTL_AUTH_DB": rig.databases.auth_url,
        "REALMCTL_CHARACTERS_DB": rig.databases.characters_url,
        "REALMCTL_LISTEN": f"127.0.0.1:{free_port()}",
        **TOKENS,
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(time, "time", rig.clock)
    return realmctl


@pytest.fixture
def spawn(realmctl, tmp_path):
    """Starts a real `realmctl` process. What it prints is in the file `process.log`."""
    started = []

    def start(*arguments, **settings):
        log = tmp_path / f"process{len(started)}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [sys.executable, "-m", "realmctl", *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=os.environ | settings,
            )
        process.log = log
        started.append(process)
        return process

    yield start
    for process in reversed(started):
        process.kill()
        process.wait()
