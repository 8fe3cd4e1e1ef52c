"""A controller doesn't outlive any of its parts."""

import pytest

from bridge.server import listen_on
from realmctl.hosting import Host
from realmctl.realm import Realm
from realmctl.settings import Settings
from reconciler.model.errors import RealmctlError
from tests.support.http import TOKENS


@pytest.mark.parametrize("task", [lambda stop: None, lambda stop: 1 / 0], ids=["ends", "raises"])
def test_a_task_that_dies_fails_the_health_check_and_the_service(rig, task):
    settings = Settings(bridge_token=TOKENS["bridge"], operator_token=TOKENS["operator"])
    host = Host(settings, Realm(rig.game, rig.store), "test")
    with pytest.raises(RealmctlError, match="source task"), host.running(listen_on("127.0.0.1", 0)):
        host.start("source", task)
        assert host.stop.wait(30) and host.service.dead_task == "source"
