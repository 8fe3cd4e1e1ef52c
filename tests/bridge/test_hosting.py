"""A controller doesn't outlive any of its parts, and outlives its log and idle callers."""

import errno
import io
import socket
import sys
import threading
from contextlib import ExitStack

import httpx
import pytest
import structlog

from bridge import connections
from bridge.server import listen_on
from realmctl import logs
from realmctl.hosting import Host
from realmctl.realm import Realm
from realmctl.settings import Settings
from reconciler.model.errors import RealmctlError
from tests.support.empty_store import copy_empty_store
from tests.support.http import TOKENS

TASKS = {
    "ends": lambda stop: None,
    "raises": lambda stop: 1 / 0,
    "starts one that raises": lambda stop: (
        threading.Thread(target=lambda: 1 / 0, name="source").start(),
        stop.wait(),
    ),
}


@pytest.fixture
def host(rig):
    copy_empty_store(rig.store)
    settings = Settings(bridge_token=TOKENS["bridge"], operator_token=TOKENS["operator"])
    return Host(settings, Realm(rig.game, rig.store), "test")


@pytest.mark.parametrize("task", TASKS.values(), ids=list(TASKS))
def test_a_task_that_dies_fails_the_health_check_and_the_service(host, task):
    with pytest.raises(RealmctlError, match="source task"), host.running(listen_on("127.0.0.1", 0)):
        host.start("source", task)
        assert host.stop.wait(30) and host.service.dead_task == "source"


def test_a_log_that_can_t_be_written_costs_only_its_lines(rig, monkeypatch):
    class Disk(io.StringIO):
        full = True

        def write(self, line):
            if self.full:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(line)

    monkeypatch.setattr(sys, "stderr", disk := Disk())
    logs.configure()
    try:
        rig.start_engine().listeners.append(logs.log_entry)
        rig.apply("pools: {horde: {persistent: 1}}")
        disk.full = False
        rig.apply("pools: {horde: {persistent: 2}}")
    finally:
        structlog.reset_defaults()
    assert disk.getvalue().count("login succeeded") == 1


def test_idle_connections_make_room_for_the_poll_and_time_out(host, monkeypatch):
    monkeypatch.setattr(connections, "MOST_WAITING", 10)
    listener = listen_on("127.0.0.1", 0)
    address = listener.getsockname()
    poll = "http://{}:{}/api/bridge/ale/poll?protocol=1&boot=a".format(*address)
    with host.running(listener), ExitStack() as stack:

        def connect():
            return stack.enter_context(socket.create_connection(address, timeout=30))

        idle = [connect() for _ in range(30)]
        bearer = {"Authorization": f"Bearer {TOKENS['bridge']}"}
        assert httpx.get(poll, headers=bearer, timeout=30, trust_env=False).status_code == 200
        assert [each.recv(1) for each in idle[:20]] == [b""] * 20
        monkeypatch.setattr(connections, "REQUEST_WITHIN_S", 0.05)
        silent, halting = connect(), connect()
        halting.sendall(b"GET /healthz HTTP/1.1\r\nHo")
        assert silent.recv(1) == halting.recv(1) == b""
