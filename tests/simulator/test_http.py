"""ALE's one HTTP worker."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from simulator import HttpReply, RealHttp, ServerDown

GET = "L = L or {} HttpRequest('GET', '%s', function(s, b) L[#L + 1] = {s, b, GetCurrTime()} end)"


def test_a_request_carries_its_bytes_and_a_reply_ends_at_nul(realm):
    seen = []
    realm.transport.handler = lambda request: seen.append(request) or HttpReply(401, b"a\0b")
    realm.lua(r"HttpRequest('POST', 'http://realm/', 'Zoë\255', 'a/b', {N = 5}, print)")
    realm.run()
    assert seen[0].body == "Zoë".encode() + b"\xff"
    assert (seen[0].headers["N"], seen[0].headers["Content-Type"]) == ("5", "a/b")
    assert realm.log[-1].startswith("401\ta\t")


def test_only_a_reply_within_five_seconds_calls_back_and_others_queue_behind_it(realm):
    replies = [None, HttpReply(200, "late", delay=7), HttpReply(200, "slow", delay=4.5)]
    realm.transport.handler = lambda _: replies.pop(0)
    for _ in range(3):
        realm.lua(GET % "http://realm/")
    realm.run(12, step=0.5)
    assert realm.lua("return L") == [[200, "slow", 10_000]]
    assert (realm.transport.peak_outstanding, realm.transport.outstanding) == (3, 0)


def test_a_reply_keeps_its_time_when_the_clock_jumps(realm):
    realm.transport.handler = lambda _: HttpReply(200, "ok", delay=2)
    realm.lua(GET % "http://realm/")
    realm.tick()
    realm.run(600, step=600)
    assert realm.lua("return L") == [[200, "ok", 2000]]


def test_seventeen_requests_fit(realm):
    realm.transport.handler = lambda _: HttpReply(200)
    for _ in range(17):
        realm.lua(GET % "http://realm/")
    realm.run()
    assert realm.lua("return #L") == 17


def test_a_reload_with_a_request_in_flight_aborts(realm):
    realm.transport.handler = lambda _: HttpReply(200, delay=0.05)
    realm.lua(GET % "http://realm/" + " ReloadALE()")
    with pytest.raises(ServerDown, match="reloaded"):
        realm.run()


def test_a_redirect_to_nothing_aborts(realm):
    moved = HttpReply(301, headers={"Location": "http://realm/gone"})
    realm.transport.handler = lambda request: None if "gone" in request.url else moved
    realm.lua(GET % "http://realm/")
    with pytest.raises(ServerDown, match="301"):
        realm.run()


class Echo(BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(b"HTTP/1.0 404 Not Found\r\n\r\n" + self.path.encode())


def test_real_http_answers_after_a_refused_connection(make_realm):
    realm = make_realm(transport=RealHttp())
    with HTTPServer(("127.0.0.1", 0), Echo) as peer, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        answering = threading.Thread(target=peer.handle_request, daemon=True)
        answering.start()
        realm.lua(GET % f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        realm.lua(GET % f"http://127.0.0.1:{peer.server_port}/poll?b=x y+z")
        while realm.transport.outstanding:
            realm.tick()
    assert realm.lua("return L") == [[404, "/poll?b=x%20y%2Bz", 0]]
