"""ALE's HTTP client: one worker, a queue of 16, and no callback after a transport error."""

import http.client
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote, urlsplit

from simulator.errors import ServerDown

CAPACITY = 17
CONNECT_TIMEOUT_S = 3
READ_TIMEOUT_S = 5


@dataclass(frozen=True, slots=True)
class HttpRequest:
    method: str
    url: str
    headers: Mapping[str, str]
    body: bytes


@dataclass(frozen=True, slots=True)
class HttpReply:
    """`delay` is how many seconds the reply takes. Past 5 it never arrives."""

    status: int
    body: bytes | str = b""
    delay: float = 0.0
    headers: Mapping[str, str] = field(default_factory=dict)


Handler = Callable[[HttpRequest], HttpReply | None]
Outcome = HttpReply | None


def _follow(handler: Handler, request: HttpRequest) -> Outcome:
    reply = handler(request)
    if reply and reply.status == 301:
        location = {name.lower(): value for name, value in reply.headers.items()}.get("location")
        reply = handler(replace(request, url=location)) if location else None
        if reply is None:
            raise ServerDown("the target of a 301 redirect did not answer")
    return reply


class Transport(ABC):
    """`outstanding` counts the running and queued requests; `peak_outstanding` is its record."""

    def __init__(self) -> None:
        self.peak_outstanding = 0
        self._queue: deque[tuple[HttpRequest, Any]] = deque()

    @property
    def outstanding(self) -> int:
        return len(self._queue)

    def send(self, request: HttpRequest, callback: Any) -> None:
        self._queue.append((request, callback))
        self.peak_outstanding = max(self.peak_outstanding, self.outstanding)
        if self.outstanding > CAPACITY:
            raise ServerDown("the world thread hangs: ALE's HTTP queue is full")

    @abstractmethod
    def work(self, ms: int) -> None:
        """Let the worker take the next request, if it is free."""

    @abstractmethod
    def finished(self, ms: int) -> Iterator[tuple[Outcome, Any]]:
        """The requests that have ended, with their callbacks."""

    def next_due(self) -> int | None:
        """When a request will end, if that is known."""
        return None

    def reset(self) -> None:
        """Forget everything, as the death of the process does."""
        self._queue.clear()


class InProcess(Transport):
    """Calls `handler` at the end of the tick that sent a request, and Lua back in a later one.

    The handler returns None for a refused or dropped connection. Tests may replace `.handler`.
    """

    def __init__(self, handler: Handler) -> None:
        super().__init__()
        self.handler = handler
        self._running: tuple[int, Outcome] | None = None

    def work(self, ms: int) -> None:
        if self._queue and not self._running:
            reply = _follow(self.handler, self._queue[0][0])
            delay = reply.delay if reply else 0
            ends = ms + round(min(delay, READ_TIMEOUT_S) * 1000)
            self._running = ends, None if delay > READ_TIMEOUT_S else reply

    def finished(self, ms: int) -> Iterator[tuple[Outcome, Any]]:
        # What a callback sends is answered in a later tick.
        for _ in range(self.outstanding):
            self.work(ms)
            if not self._running or self._running[0] > ms:
                return
            reply, self._running = self._running[1], None
            yield reply, self._queue.popleft()[1]

    def next_due(self) -> int | None:
        return self._running[0] if self._running else 0 if self._queue else None

    def reset(self) -> None:
        super().reset()
        self._running = None


def _fetch(request: HttpRequest) -> Outcome:
    try:
        url = urlsplit(request.url)
        if url.scheme != "http" or not url.hostname:
            return None
        connection = http.client.HTTPConnection(url.hostname, url.port, CONNECT_TIMEOUT_S)
        target = quote(f"{url.path or '/'}?{url.query}".rstrip("?"), safe="/?&=:%@")
        try:
            connection.connect()
            connection.sock.settimeout(READ_TIMEOUT_S)
            connection.request(request.method, target, request.body or None, request.headers)
            response = connection.getresponse()
            return HttpReply(response.status, response.read(), 0, dict(response.getheaders()))
        finally:
            connection.close()
    except (OSError, ValueError, http.client.HTTPException):
        return None


class RealHttp(Transport):
    """Real connections from one worker thread, with ALE's timeouts, in real time."""

    def __init__(self) -> None:
        super().__init__()
        self._worker = ThreadPoolExecutor(1, "ale-http")
        self._futures: deque[Future[Outcome]] = deque()

    def send(self, request: HttpRequest, callback: Any) -> None:
        super().send(request, callback)
        self._futures.append(self._worker.submit(_follow, _fetch, request))

    def work(self, ms: int) -> None:
        """The thread needs no prompting."""

    def finished(self, ms: int) -> Iterator[tuple[Outcome, Any]]:
        while self._futures and self._futures[0].done():
            yield self._futures.popleft().result(), self._queue.popleft()[1]

    def reset(self) -> None:
        super().reset()
        while self._futures:
            self._futures.pop().cancel()
