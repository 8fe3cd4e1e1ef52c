"""Each test runs on the simulator or, with --real-worldserver, on the one in the settings."""

import os
from pathlib import Path

import pytest

from realmctl.settings import Settings
from reconciler.model.errors import RealmctlError
from tests.support.conformance_servers import Listener, RealRealm, SimulatedRealm
from tests.support.script_calls import Trace


def pytest_addoption(parser):
    group = parser.getgroup("conformance")
    group.addoption(
        "--real-worldserver",
        action="store_true",
        help="run on the test server that realmctl's settings name, not on the simulator",
    )
    group.addoption("--settings", type=Path, help="realmctl's env file (default: ./realmctl.env)")
    group.addoption("--restart-command", help="a shell command that restarts the real worldserver")


@pytest.fixture(scope="session")
def real(pytestconfig):
    """The settings and the listener for a real worldserver; None on the simulator."""
    option = pytestconfig.getoption
    if not option("real_worldserver"):
        if option("settings") or option("restart_command"):
            pytest.exit("add --real-worldserver to confirm that this is a test server", 2)
        yield None
        return
    if hasattr(pytestconfig, "workerinput"):
        pytest.fail("a real worldserver talks to one process: leave out -n")
    try:
        settings = Settings.load(option("settings"), os.environ)
        settings.require_databases()
        listener = Listener(settings)
    except RealmctlError as error:
        pytest.exit(f"{error}; --settings=FILE names an env file", 2)
    except OSError as error:
        pytest.exit(f"can't listen at REALMCTL_LISTEN ({error}); stop `realmctl serve` first", 2)
    with listener:
        yield settings, listener


@pytest.fixture
def realm(real, request, tmp_path, monkeypatch):
    if real:
        realm = RealRealm(*real, request.config.getoption("restart_command"))
    else:
        trace = Trace(tmp_path, monkeypatch)
        databases, clock = map(request.getfixturevalue, ("sqlite_databases", "clock"))
        realm = SimulatedRealm(databases, clock, tmp_path / "server", [trace.script])
    request.addfinalizer(realm.game.close)
    realm.begin()
    yield realm
    reached = None if real else trace.calls(realm)
    realm.end()
    if not real:
        assert (realm.server.fatal, realm.server.lua_errors) == (None, [])
        assert getattr(request.function, "covers", set()) - reached == set()


@pytest.fixture
def restartable(real, pytestconfig):
    if real and not pytestconfig.getoption("restart_command"):
        pytest.skip("it needs --restart-command")


@pytest.fixture
def clients(real, request):
    """The simulated server, for what only a person at a game client can do."""
    if real:
        pytest.skip("it needs a human at a game client")
    return request.getfixturevalue("realm").server
