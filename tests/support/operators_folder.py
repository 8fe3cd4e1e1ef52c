"""An operator's folder beside a simulated server, and the commands run in it."""

import io
import json
import socket
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest
from sqlalchemy import inspect

from realmctl import cli
from realmctl.settings import NAMES
from realmctl.setup.bridge_script import install
from tests.support.rig import BRISK
from tests.support.server_files import write

BRIDGE_TOKEN, OPERATOR_TOKEN = "bridge-token-for-tests", "operator-token-for-tests"
RANDOM_BOTS_OFF = {
    "AiPlayerbot.RandomBotAutologin": 0,
    "AiPlayerbot.MinRandomBots": 0,
    "AiPlayerbot.MaxRandomBots": 0,
}


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err

    @property
    def json(self):
        return json.loads(self.out)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Operator:
    """`env` and `conf` are written out before each command; None leaves a line out."""

    def __init__(self, databases, monkeypatch):
        self.databases, self._monkeypatch, self.port = databases, monkeypatch, free_port()
        self.env = {
            "REALMCTL_AUTH_DB": databases.auth_url,
            "REALMCTL_CHARACTERS_DB": databases.characters_url,
            "REALMCTL_WORLD_DB": databases.world_url,
            "REALMCTL_PLAYERBOTS_DB": databases.playerbots_url,
            "REALMCTL_WORLDSERVER_CONF": "server/etc/worldserver.conf",
            "REALMCTL_LISTEN": f"127.0.0.1:{self.port}",
            "ALE_BRIDGE_TOKEN": BRIDGE_TOKEN,
            "ALE_OPERATOR_TOKEN": OPERATOR_TOKEN,
        }
        self.conf = {
            "AzerothAI.Url": f"http://127.0.0.1:{self.port}",
            "AzerothAI.Token": BRIDGE_TOKEN,
            "ALE.AutoReload": 0,
            "AiPlayerbot.CommandServerPort": 0,
        }
        self.scripts = Path("server/bin/lua_scripts")
        install(self.scripts)
        for module in ("mod_ale", "playerbots"):
            write(Path(f"server/etc/modules/{module}.conf.dist"), "")
        self.declare("")

    def declare(self, text):
        write(Path("realm/realm.yaml"), f"version: 1\n{BRISK}{text}")

    def run(self, *arguments, answers=""):
        write(Path("realmctl.env"), _lines(self.env, "{}='{}'\n"))
        write(Path("server/etc/worldserver.conf"), _lines(self.conf, "{} = {}\n"))
        return self.run_as_saved(*arguments, answers=answers)

    def run_as_saved(self, *arguments, answers=""):
        self._monkeypatch.setattr("sys.stdin", io.StringIO(answers))
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            status = cli.run(list(arguments))
        assert "Traceback" not in err.getvalue(), err.getvalue()
        return Ran(status, out.getvalue(), err.getvalue())

    def doctor(self, wait=0):
        """The findings, by code."""
        ran = self.run("doctor", "--wait", str(wait), "--format", "json")
        findings = ran.json["findings"]
        assert ran.status == (2 if any(each["level"] == "failure" for each in findings) else 0)
        assert BRIDGE_TOKEN not in ran.text and OPERATOR_TOKEN not in ran.text
        return {each["code"]: each for each in findings}


def troubles(findings):
    """The level of each warning and failure, but for SOAP being off, as it is by default."""
    found = {code: each["level"] for code, each in findings.items() if each["fix"]}
    return {
        code: level for code, level in found.items() if (code, level) != ("soap.off", "warning")
    }


def _lines(values, form):
    return "".join(form.format(key, value) for key, value in values.items() if value is not None)


@pytest.fixture
def make_operator(tmp_path, monkeypatch, clock):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("time.time", clock)
    for name in NAMES:
        monkeypatch.delenv(name, raising=False)
    return lambda databases: Operator(databases, monkeypatch)


@pytest.fixture
def operator(sqlite_databases, make_operator):
    return make_operator(sqlite_databases)


def switch_random_bots_off(rig, operator):
    """Restarts with random bots off, after which Playerbots has cleared its claims."""
    operator.conf |= RANDOM_BOTS_OFF
    rig.world.config.update(RANDOM_BOTS_OFF)
    rig.world.restart()
    rig.run(1)


def everything_in(databases, *, but=None):
    """Every row of every table whose name doesn't start with `but`."""
    found = {}
    for engine in databases.engines.values():
        with engine.connect() as db:
            for table in inspect(db).get_table_names():
                if not (but and table.startswith(but)):
                    found[table] = db.exec_driver_sql(f"SELECT * FROM `{table}`").all()
    return found
