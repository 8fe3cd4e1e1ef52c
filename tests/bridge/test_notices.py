"""What the webhook is told, on a real socket."""

import json
import queue
import threading
from email.utils import formatdate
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
            limit = server.limits.pop(0) if server.limits else None
            self.send_response(429 if limit else server.status)
            if limit:
                self.send_header("Retry-After", limit)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.got, server.status, server.limits = queue.SimpleQueue(), 204, []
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
    assert "@\u200beveryone &lt;@\u200b1&gt; [a]\u200b(b)" in notice["text"]


class Patient(threading.Event):
    """A service that goes on until the notices are out, and whose waits take no time."""

    def __init__(self):
        super().__init__()
        self.waits = []
        self.set()

    def wait(self, timeout):
        self.waits.append(timeout)
        return False


def test_a_rate_limit_is_waited_out(rig, webhook):
    notifier, stop = Notifier(rig.start_engine(), webhook.url), Patient()
    hold(rig, "too many")
    webhook.limits = ["30", "0.5", formatdate(rig.clock() + 60, usegmt=True), "9" * 99, "soon"]
    notifier.run(stop)
    assert stop.waits == [30, 0.5, pytest.approx(60, abs=1), 3600, 2]
    assert webhook.got.qsize() == 6


def test_an_endless_rate_limit_drops_the_notice(rig, webhook):
    notifier = Notifier(rig.start_engine(), webhook.url)
    hold(rig, "too many")
    webhook.limits = ["1"] * 50
    notifier.run(Patient())
    assert webhook.got.qsize() == 6


@pytest.mark.parametrize("limit,slept,posts", [("2", [2], 2), ("60", [], 1)])
def test_a_process_that_ends_waits_out_only_a_short_limit(rig, webhook, limit, slept, posts):
    sleeps, webhook.limits = [], [limit]
    notifier = Notifier(rig.start_engine(), webhook.url, sleeps.append)
    hold(rig, "too many")
    assert (len(deliver(notifier, webhook)), sleeps) == (posts, slept)


def test_a_failure_is_logged_without_the_url(rig, webhook):
    webhook.status = 404
    notifier = Notifier(rig.start_engine(), webhook.url)
    hold(rig, "too many")
    with capture_logs() as logs:
        deliver(notifier, webhook)
    assert [line["cause"] for line in logs] == ["HTTP 404"] and "s3cret" not in str(logs)
