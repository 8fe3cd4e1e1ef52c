"""What the webhook is told, on a real socket."""

import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from structlog.testing import capture_logs

from reconciler.engine.notify import Notifier
from reconciler.model.journal import Entry, State

BRANNOC = "identities: {Brannoc: {race: dwarf, class: warrior, state: %s}}"


@pytest.fixture
def webhook():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.got.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.got, server.status = queue.SimpleQueue(), 204
        server.url = f"http://127.0.0.1:{server.server_port}/api/webhooks/1/s3cret"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def deliver(notifier, webhook):
    stop = threading.Event()
    stop.set()
    notifier.run(stop)
    return [webhook.got.get() for _ in range(webhook.got.qsize())]


def test_applied_held_and_stalled_are_each_told_once(rig, webhook):
    rig.world.add_human("Zaku")
    notifier = Notifier(rig.start_engine(), webhook.url)
    rig.apply(BRANNOC % "online")
    for text in (BRANNOC % "deleted", "identities: {Zaku: {race: orc, class: rogue}}"):
        rig.declare(text)
        rig.run(12, 0.5)
    assert webhook.got.empty(), "the engine's thread must not post"
    applied, held, stalled = deliver(notifier, webhook)
    assert (applied["event"], applied["mode"]) == ("applied", "simulation")
    assert held["event"] == "held" and "realmctl approve" in held["content"]
    assert stalled["event"] == "stalled" and "Zaku" in stalled["message"]


def hold(rig, reason):
    entry = Entry(0, "reconciler", "hold", State.DEFERRED, reason)
    rig.engine.call(lambda session: session.ledger.record(entry))
    rig.tick()


def test_users_text_pings_nobody(rig, webhook):
    notifier = Notifier(rig.start_engine(), webhook.url)
    hold(rig, "@everyone <@1> [a](b)" + "x" * 3000)
    [notice] = deliver(notifier, webhook)
    assert notice["allowed_mentions"] == {"parse": []}
    assert r"\@everyone \<\@1\> \[a\]" in notice["content"] and len(notice["content"]) == 2000


def test_a_failure_is_logged_without_the_url(rig, webhook):
    webhook.status = 404
    notifier = Notifier(rig.start_engine(), webhook.url)
    hold(rig, "too many")
    with capture_logs() as logs:
        deliver(notifier, webhook)
    assert [line["cause"] for line in logs] == ["HTTP 404"] and "s3cret" not in str(logs)
