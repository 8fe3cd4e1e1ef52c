"""The worldserver's SOAP port: one connection at a time, with gSOAP's replies and faults."""

import base64
import os
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from simulator import accounts
from simulator.console import CommandReply
from simulator.databases import Databases

ADMINISTRATOR = 3
_ENVELOPE = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<SOAP-ENV:Envelope'
    ' xmlns:SOAP-ENV="http://schemas.xmlsoap.org/soap/envelope/"'
    ' xmlns:SOAP-ENC="http://schemas.xmlsoap.org/soap/encoding/"'
    ' xmlns:xsi="http://www.w3.org/1999/XMLSchema-instance"'
    ' xmlns:xsd="http://www.w3.org/1999/XMLSchema" xmlns:ns1="urn:AC">'
    "<SOAP-ENV:Body>{}</SOAP-ENV:Body></SOAP-ENV:Envelope>\r\n"
)
_UNKNOWN_METHOD = (
    "Method 'ns1:executeCommand' not implemented: method name or namespace not recognized"
)


def _text(text: str) -> str:
    return escape(text, {"\r": "&#xD;"})


class SoapServer(TCPServer):
    """`execute` runs a command, or gives None if the server went down over it."""

    # On Windows this would let two servers share a port.
    allow_reuse_address = os.name == "posix"
    request_queue_size = 100

    def __init__(
        self, port: int, databases: Databases, execute: Callable[[str], CommandReply | None]
    ) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.databases, self.execute = databases, execute

    def gm_level(self, authorization: str) -> int | None:
        """None for a login that is missing or wrong."""
        try:
            login = base64.b64decode(authorization.removeprefix("Basic ")).decode()
        except ValueError:
            return None
        name, _, password = login.partition(":")
        for row in self.databases.rows("account", username=accounts.upper(name)):
            if row["verifier"] == accounts.verifier(name, password, row["salt"]):
                access = self.databases.rows("account_access", id=row["id"])
                return max((int(grant["gmlevel"]) for grant in access), default=0)
        return None


class _Handler(BaseHTTPRequestHandler):
    server: SoapServer
    protocol_version = "HTTP/1.1"
    timeout = 5

    def log_message(self, format: str, *arguments: object) -> None:
        """The real port logs no requests."""

    def do_GET(self) -> None:
        self._fault(405, "HTTP GET method not implemented")

    def do_POST(self) -> None:
        self.close_connection = True
        try:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            call = ElementTree.fromstring(body).find("{*}Body/{urn:AC}executeCommand")
        except (ValueError, ElementTree.ParseError):
            return
        level = self.server.gm_level(self.headers.get("Authorization", ""))
        if call is None:
            self._fault(500, _UNKNOWN_METHOD)
        elif level is None:
            self._fault(401, "Error 401: HTTP 401 Unauthorized")
        elif level < ADMINISTRATOR:
            self._fault(403, "Error 403: HTTP 403 Forbidden")
        elif not (command := call.findtext("{*}command")):
            self._fault(500, "Command can not be empty", "The supplied command was an empty string")
        elif reply := self.server.execute(command):
            if reply.ok:
                name = "ns1:executeCommandResponse"
                self._send(200, f"<{name}><result>{_text(reply.text)}</result></{name}>")
            else:
                self._fault(500, reply.text, reply.text)

    def _fault(self, status: int, text: str, detail: str = "") -> None:
        # The core passes `detail` on as raw XML, so a `<` in it spoils the reply.
        self._send(
            status,
            "<SOAP-ENV:Fault><faultcode>SOAP-ENV:Client</faultcode>"
            f"<faultstring>{_text(text)}</faultstring>"
            f"{f'<detail>{detail}</detail>' if detail else ''}</SOAP-ENV:Fault>",
        )

    def _send(self, status: int, content: str) -> None:
        body = _ENVELOPE.format(content).encode(errors="surrogateescape")
        head = [
            f"HTTP/1.1 {status} {HTTPStatus(status).phrase}",
            *(['WWW-Authenticate: Basic realm="gSOAP Web Service"'] if status == 401 else []),
            "Server: gSOAP/2.8",
            "X-Frame-Options: SAMEORIGIN",
            "Content-Type: text/xml; charset=utf-8",
            f"Content-Length: {len(body)}",
            "Connection: close",
        ]
        self.close_connection = True
        self.wfile.write("\r\n".join([*head, "", ""]).encode() + body)
