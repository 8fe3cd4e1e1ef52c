"""What the SOAP client says when the other end is slow, gone, or no worldserver."""

import logging
import socket
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from reconciler.game.soap import Soap, SoapRefused, SoapUnknownOutcome

ANSWER = (
    b'<e:Envelope xmlns:e="http://schemas.xmlsoap.org/soap/envelope/" xmlns:n="urn:AC"><e:Body>'
    b"<n:executeCommandResponse><result>one&#xD;\ntwo&#xD;\n</result></n:executeCommandResponse>"
    b"</e:Body></e:Envelope>"
)


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.wfile.write(self.server.reply)


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.requests, server.reply = [], b"HTTP/1.0 200 OK\r\n\r\n" + ANSWER
        server.soap = Soap(f"http://127.0.0.1:{server.server_port}", "gm", "hunter", 5)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def test_no_proxy_is_used_and_no_envelope_is_logged(server, closed_port, monkeypatch, caplog):
    monkeypatch.setenv("http_proxy", closed_port)
    monkeypatch.setenv("no_proxy", "")
    caplog.set_level(logging.DEBUG)
    assert server.soap.execute("account create a <hunter&") == "one\ntwo"
    assert b"<command>account create a &lt;hunter&amp;</command>" in server.requests[0]
    assert caplog.text and "hunter" not in caplog.text


REPLIES = {
    "dropped": (b"", SoapUnknownOutcome),
    "cut short": (b"HTTP/1.0 200 OK\r\n\r\n" + ANSWER[:-45], SoapUnknownOutcome),
    "empty": (b"HTTP/1.0 202 Accepted\r\n\r\n", SoapUnknownOutcome),
    "a web page": (b"HTTP/1.0 200 OK\r\n\r\n<html/>", SoapUnknownOutcome),
    "a proxy gave up": (b"HTTP/1.0 504 Timeout\r\n\r\n<html/>", SoapUnknownOutcome),
    "another service": (b"HTTP/1.0 404 Not Found\r\n\r\n", SoapRefused),
    "a redirect": (b"HTTP/1.0 307 Moved\r\nLocation: /again\r\n\r\n", SoapRefused),
}


@pytest.mark.parametrize("reply,error", REPLIES.values(), ids=list(REPLIES))
def test_an_odd_reply_is_never_success_and_never_retried(server, reply, error):
    server.reply = reply
    with pytest.raises(error):
        server.soap.execute("server info")
    assert len(server.requests) == 1


def test_a_control_character_is_never_sent(server):
    with pytest.raises(SoapRefused, match="control character"):
        server.soap.execute("say \x00")
    assert not server.requests


def test_a_closed_port_is_refused(closed_port):
    with pytest.raises(SoapRefused, match=r"SOAP\.Enabled"):
        Soap(closed_port, "gm", "hunter", 5).execute("server info")


def test_a_timeout_is_unknown():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        soap = Soap(f"http://127.0.0.1:{silent.getsockname()[1]}", "gm", "hunter", 0.2)
        with pytest.raises(SoapUnknownOutcome, match="no answer"):
            soap.execute("server info")
