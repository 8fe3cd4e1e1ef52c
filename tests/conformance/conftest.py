"""Each test runs on the simulator or, with --real-worldserver, on the one in the settings."""

import os
from pathlib import Path

import pytest

from realmctl.settings import Settings
from realmctl.setup.addresses import local_host, parse_listen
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
    group.addoption(
        "--world-address",
        metavar="HOST:PORT",
        help="where game clients reach it (default: from the settings' worldserver.conf)",
    )


def world_address(given, server):
    if given:
        return parse_listen(given, "--world-address")
    if server and not server.container:
        host = local_host(server.config.text("BindIP", "0.0.0.0"))
        return host, server.config.integer("WorldServerPort", 8085)
    return None


@pytest.fixture(scope="session")
def real(pytestconfig):
    """The settings, the listener and the game port of a real worldserver; None on the simulator."""
    option = pytestconfig.getoption
    if not option("real_worldserver"):
        if any(map(option, ("settings", "restart_command", "world_address"))):
            pytest.exit("add --real-worldserver to confirm that this is a test server", 2)
        yield None
        return
    if hasattr(pytestconfig, "workerinput"):
        pytest.fail("a real worldserver talks to one process: leave out -n")
    try:
        settings = Settings.load(option("settings"), os.environ)
        settings.require_databases()
        address = world_address(option("world_address"), settings.server)
        listener = Listener(settings)
    except RealmctlError as error:
        pytest.exit(f"{error}; --settings=FILE names an env file", 2)
    except OSError as error:
        pytest.exit(f"can't listen at REALMCTL_LISTEN ({error}); stop `realmctl serve` first", 2)
    with listener:
        yield settings, listener, address


@pytest.fixture
def realm(real, request, tmp_path, monkeypatch):
    if real:
        realm = RealRealm(*real, request.config.getoption("restart_command"))
    else:
        trace = Trace(tmp_path, monkeypatch)
        databases, clock = map(request.getfixturevalue, ("sqlite_databases", "clock"))
        module = "without_module" not in request.fixturenames
        if "either_build" in request.fixturenames:
            module = request.getfixturevalue("either_build") == "module"
        realm = SimulatedRealm(databases, clock, tmp_path / "server", [trace.script], module=module)
    request.addfinalizer(realm.close)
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
def real_only(real):
    """Ask for it before `realm`."""
    if not real:
        pytest.skip("it needs a real worldserver, for the game client")


@pytest.fixture
def without_module():
    """The simulator then has mod-ale's own calls. A real worldserver is as it was built."""


@pytest.fixture(params=["module", "mod-ale"])
def either_build(request):
    return request.param
