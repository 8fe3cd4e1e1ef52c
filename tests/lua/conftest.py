"""Every test of the script runs on each Lua that mod-ale can be built with."""

import pytest

from tests.support.peer import LUA_VERSIONS, Stage


@pytest.fixture(params=LUA_VERSIONS)
def start(request, sqlite_databases, clock, tmp_path):
    """Starts a worldserver, and afterwards checks that the script did it no harm."""
    stages = []

    def start(**options):
        stage = Stage(sqlite_databases, clock, tmp_path / "server", lua=request.param, **options)
        stage.server.start()
        stages.append(stage)
        return stage

    yield start
    for stage in stages:
        assert stage.server.fatal is None
        assert stage.server.lua_errors == []
        assert [line for line in stage.complaints() if "error in" in line] == []
        assert stage.transport.peak_outstanding <= 1
        assert not stage.server.running or stage.server.duplicates == []


@pytest.fixture
def stage(start):
    stage = start(config={"AzerothAI.AllowRaw": 1, "AzerothAI.PollMs": 100})
    stage.synchronise()
    return stage
