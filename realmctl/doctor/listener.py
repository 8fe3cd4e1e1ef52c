"""Stands in for the service just long enough to hear the Lua bridge.

The script keeps a batch until it is answered with 200, so a batch gets 503 and nothing is lost. A
poll carries nothing; it is asked for a `hello`, and given no operation.
"""

import hmac
import json
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import BaseServer
from typing import cast
from urllib.parse import parse_qsl, urlsplit

from pydantic import ValidationError

from bridge.limits import MAX_BATCH_BYTES
from bridge.wire import EventBatch
from reconciler.model.journal import Json

_ROUTES = "/api/bridge/ale/"
_AFTER_A_POLL_S = 5


@dataclass(slots=True)
class Heard:
    token: str = field(repr=False)
    called: bool = False
    wrong_token: bool = False
    #: What it sent is not this protocol.
    unintelligible: bool = False
    hello: Json | None = None
    #: Waiting longer would tell no more: it repeats a batch that isn't taken.
    finished: bool = False


def listen(listener: socket.socket, token: str, wait_s: float) -> Heard:
    heard, deadline = Heard(token), time.monotonic() + wait_s
    with listener:
        while not heard.finished and (left := deadline - time.monotonic()) > 0:
            listener.settimeout(left)
            was_called = heard.called
            with suppress(OSError):
                connection, address = listener.accept()
                with connection:
                    _Handler(connection, address, cast(BaseServer, heard))
            if heard.called and not was_called:
                deadline = time.monotonic() + _AFTER_A_POLL_S
    return heard


class _Handler(BaseHTTPRequestHandler):
    timeout = 3

    def log_message(self, format: str, *args: object) -> None:
        """The findings say what came."""

    def do_GET(self) -> None:
        if heard := self._admit():
            boot = dict(parse_qsl(urlsplit(self.path).query)).get("boot", "")
            heard.called = True
            reply = {"boot": boot, "ops": [], "resync": True, "more": False}
            self._answer(HTTPStatus.OK, json.dumps(reply))

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        body = self.rfile.read(min(int(length), MAX_BATCH_BYTES) if length.isdecimal() else 0)
        if not (heard := self._admit()):
            return
        heard.called = True
        if self.path == f"{_ROUTES}event":
            heard.finished = True
            try:
                events = cast(list[Json], EventBatch.model_validate_json(body).events)
                heard.hello = next((each for each in events if each["kind"] == "hello"), None)
            except ValidationError:
                heard.unintelligible = True
        self._answer(HTTPStatus.SERVICE_UNAVAILABLE, "this is only `realmctl doctor` listening")

    def _admit(self) -> Heard | None:
        heard, offered = cast(Heard, self.server), self.headers.get("Authorization", "")
        if not self.path.startswith(_ROUTES):
            self._answer(HTTPStatus.NOT_FOUND, "no such route")
        elif not hmac.compare_digest(offered.encode(), f"Bearer {heard.token}".encode()):
            heard.wrong_token = heard.finished = True
            self._answer(HTTPStatus.UNAUTHORIZED, "wrong token")
        else:
            return heard
        return None

    def _answer(self, status: HTTPStatus, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())
