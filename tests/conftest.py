"""Fixtures that every area shares: the clock, a MySQL server and a simulated realm's databases."""

import os
import shutil
import uuid

import pytest

from simulator import Databases
from tests.support.clock import Clock
from tests.support.mysql import MysqlServer
from tests.support.rig import Rig

pytest_plugins = ["tests.support.economies"]


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def mysql_url():
    """A server's URL, with no database. Each xdist worker that needs one starts its own."""
    if url := os.environ.get("REALMCTL_TEST_MYSQL_URL"):
        yield url
    else:
        with MysqlServer() as server:
            yield server.url


@pytest.fixture
def mysql_databases(mysql_url):
    databases = Databases.mysql(mysql_url, f"test_{uuid.uuid4().hex[:12]}")
    yield databases
    databases.drop()


@pytest.fixture(scope="session")
def empty_databases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty_databases")
    Databases.sqlite(folder).close()
    return folder


@pytest.fixture
def sqlite_databases(empty_databases, tmp_path):
    databases = Databases.sqlite(shutil.copytree(empty_databases, tmp_path / "databases"))
    yield databases
    databases.close()


@pytest.fixture(params=["sqlite", "mysql"])
def databases(request):
    return request.getfixturevalue(f"{request.param}_databases")


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if reasons := [report.longrepr[2] for report in skipped if "NO MYSQL" in str(report.longrepr)]:
        terminalreporter.write_line(f"{len(reasons)} × {reasons[0]}", red=True, bold=True)


@pytest.fixture
def make_rig(clock, tmp_path):
    """Ask for the databases' fixture before this one, so that they outlive the rig."""
    rigs = []

    def make(databases, **options):
        rigs.append(Rig(databases, clock, tmp_path / f"worldserver{len(rigs)}", **options))
        return rigs[-1]

    yield make
    for each in rigs:
        each.close()


@pytest.fixture
def rig(sqlite_databases, make_rig):
    return make_rig(sqlite_databases)


@pytest.fixture
def mysql_rig(mysql_databases, make_rig):
    return make_rig(mysql_databases)
