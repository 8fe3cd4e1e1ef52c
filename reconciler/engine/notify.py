"""Tells a Discord or generic webhook when a revision is applied, held or stalled.

The URL is the webhook's secret, so neither it nor an error that could quote it is logged.
"""

import queue
import re
import threading
from contextlib import suppress

import httpx
import structlog

from reconciler.engine.engine import Engine
from reconciler.engine.status import condition
from reconciler.model.journal import Entry, Json, timestamp

#: A stall that comes and goes is told once in this long.
REPEAT_AFTER_S = 900
_TIMEOUT_S = 5
_RETRY_AFTER_S = (2, 10)
_BACKLOG = 100
_DISCORD_CHARS = 2000
_LOOK_EVERY_S = 0.2

log = structlog.get_logger()


class Notifier:
    def __init__(self, engine: Engine, url: str) -> None:
        self._engine = engine
        self._url = url
        self._notices = queue.Queue[Json](_BACKLOG)
        self._accepted: Entry | None = None
        self._stalls_seen: dict[str, float] = {}
        engine.listeners.append(self._hear)
        engine.watchers.append(self._watch)

    def run(self, stop: threading.Event) -> None:
        """A background task. Once it is stopping, it goes on only while the webhook answers."""
        while not (stop.is_set() and self._notices.empty()):
            with suppress(queue.Empty):
                notice = self._notices.get(timeout=_LOOK_EVERY_S)
                waits = iter(_RETRY_AFTER_S)
                while failure := self._post(notice):
                    log.warning("a notice failed", cause=failure, fix="check REALMCTL_NOTIFY_URL")
                    if (wait_s := next(waits, None)) is None:
                        break
                    if stop.wait(wait_s):
                        return

    def _hear(self, entry: Entry) -> None:
        if entry.kind == "revision":
            self._accepted = entry
        elif entry.kind == "hold":
            self._tell("held", entry.revision, entry.reason)

    def _watch(self, status: Json) -> None:
        accepted, stalled = self._accepted, condition(status, "Stalled")
        if accepted and status["converged"] and status["revision"] == accepted.revision:
            self._accepted = None
            by = f"{accepted.subject} ({accepted.author})" if accepted.subject else None
            self._tell("applied", accepted.revision, by or "the realm is as declared")
        if stalled["status"] and stalled["reason"] != "HeldForApproval":
            now, last = self._engine.now(), self._stalls_seen.get(stalled["reason"])
            self._stalls_seen[stalled["reason"]] = now
            if last is None or now - last > REPEAT_AFTER_S:
                self._tell("stalled", status["attempted_revision"], stalled["message"])

    def _tell(self, event: str, revision: str | None, message: str) -> None:
        mode = self._engine.view.status["mode"]
        line = f"realmctl ({mode}) {event} {(revision or '')[:12]}".strip() + f": {message}"
        notice = {
            "event": event,
            "mode": mode,
            "revision": revision,
            "message": message,
            "time": timestamp(self._engine.now()),
            # Discord reads these two and ignores the rest. A commit's subject is anyone's text.
            "content": re.sub(r"([\\*_~|\[\]<>@#])", r"\\\1", line)[:_DISCORD_CHARS],
            "allowed_mentions": {"parse": []},
        }
        with suppress(queue.Full):
            self._notices.put_nowait(notice)

    def _post(self, notice: Json) -> str | None:
        """Why it failed."""
        try:
            # Streamed and left unread, so that an endless answer costs nothing.
            with httpx.stream("POST", self._url, json=notice, timeout=_TIMEOUT_S) as answer:
                return None if answer.is_success else f"HTTP {answer.status_code}"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            return type(error).__name__
