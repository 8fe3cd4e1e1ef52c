"""Closes connections that ask nothing, so that there is always room for the Lua script's poll.

uvicorn only times one out between a response and the next byte.
"""

import asyncio
from typing import ClassVar

from uvicorn.protocols.http.h11_impl import H11Protocol

#: For a whole request to arrive, from the connection's start or its last response.
REQUEST_WITHIN_S = 15.0
#: Well under the 512 sockets that Windows can wait on, and the 1,024 files that Linux allows.
MOST_WAITING = 200


def impatient_protocol() -> type[H11Protocol]:
    """A class for one server, since its connections share a line."""

    class Impatient(H11Protocol):
        #: The longest-waiting first.
        waiting: ClassVar[dict["Impatient", asyncio.TimerHandle]] = {}

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._wait()

        def data_received(self, data: bytes) -> None:
            super().data_received(data)
            self._note_request()

        def on_response_complete(self) -> None:
            self._wait()
            super().on_response_complete()
            self._note_request()

        def connection_lost(self, exc: Exception | None) -> None:
            self._stop_waiting()
            super().connection_lost(exc)

        def _note_request(self) -> None:
            if self.cycle and not (self.cycle.more_body or self.cycle.response_complete):
                self._stop_waiting()

        def _wait(self) -> None:
            self._stop_waiting()
            self.waiting[self] = self.loop.call_later(REQUEST_WITHIN_S, self._give_up)
            if len(self.waiting) > MOST_WAITING:
                next(iter(self.waiting))._give_up()

        def _stop_waiting(self) -> None:
            if timer := self.waiting.pop(self, None):
                timer.cancel()

        def _give_up(self) -> None:
            self._stop_waiting()
            self.transport.abort()

    return Impatient
