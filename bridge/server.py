"""Serves the application on a socket, from a thread of its own."""

import socket
import threading

import uvicorn
from litestar import Litestar

from bridge.connections import MOST_WAITING, impatient_protocol
from reconciler.model.errors import RealmctlError

#: So that a new connection is read before later ones can push it out.
_ACCEPTED_AT_ONCE = MOST_WAITING // 3
_QUEUED = 2048


def listen_on(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise RealmctlError(
            f"can't listen on {host}:{port}: {error.strerror}",
            "stop whatever uses that port, or change REALMCTL_LISTEN and AzerothAI.Url",
        ) from error


class _DeepQueue(socket.socket):
    """asyncio has one number for how many it accepts at once and for how many may queue."""

    def listen(self, backlog: int = _QUEUED, /) -> None:
        super().listen(max(backlog, _QUEUED))


class Server:
    def __init__(self, app: Litestar, listener: socket.socket) -> None:
        self._socket = listener
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            http=impatient_protocol(),
            backlog=_ACCEPTED_AT_ONCE,
            timeout_graceful_shutdown=1,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self, stop: threading.Event) -> None:
        def pass_on_stop() -> None:
            stop.wait()
            self._uvicorn.should_exit = True

        threading.Thread(target=pass_on_stop, daemon=True).start()
        with self._socket, _DeepQueue(fileno=self._socket.dup().detach()) as listener:
            self._uvicorn.run([listener])
