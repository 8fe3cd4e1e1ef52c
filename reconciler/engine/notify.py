"""Tells a webhook (Discord, Slack, Mattermost or any) of revisions, stalls and incidents.

The URL is the webhook's secret, so neither it nor an error that could quote it is logged.
"""

import html
import queue
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import httpx
import structlog

from reconciler.engine.engine import Engine
from reconciler.engine.report.incidents import CRASH, DEATH, SOURCE
from reconciler.engine.report.status import condition
from reconciler.engine.state.sighting import OUTAGE
from reconciler.model.journal import RECONCILER, Entry, Json, State, timestamp

#: A stall that comes and goes is told once in this long.
REPEAT_AFTER_S = 900
_TIMEOUT_S = 5
_RETRY_AFTER_S = (2, 10)
#: How often, and for how long each time, a webhook may ask for a notice to come later.
_MOST_POSTPONEMENTS, _LONGEST_WAIT_S = 5, 3600
#: What a process that is ending still waits for such a webhook, in all.
_LAST_WAIT_S = 5.0
_BACKLOG = 100
_MOST_CHARS = 2000
_LOOK_EVERY_S = 0.2
#: Events, by the kind of the journal's entry.
_INCIDENTS = {OUTAGE: "outage", CRASH: "crash", SOURCE: "source", DEATH: "protected_died"}

log = structlog.get_logger()


class _Failure(NamedTuple):
    cause: str
    retry_after_s: float | None = None


class Notifier:
    def __init__(
        self, engine: Engine, url: str, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._sleep = sleep
        self._last_wait_s = _LAST_WAIT_S
        self._engine = engine
        self._url = url
        self._notices = queue.Queue[Json](_BACKLOG)
        self._accepted: Entry | None = None
        self._stalls_seen: dict[str, float] = {}
        self._told_stall: str | None = None
        engine.listeners.append(self._hear)
        engine.watchers.append(self._watch)

    def run(self, stop: threading.Event) -> None:
        """A background task. Once it is stopping, it goes on only while the webhook answers."""
        while not (stop.is_set() and self._notices.empty()):
            with suppress(queue.Empty):
                if not self._deliver(self._notices.get(timeout=_LOOK_EVERY_S), stop):
                    return

    def _deliver(self, notice: Json, stop: threading.Event) -> bool:
        """Tries until it is taken or given up. False when there is no time left for any other."""
        waits, postponements = iter(_RETRY_AFTER_S), 0
        while failure := self._post(notice):
            if failure.retry_after_s is not None:
                log.warning("a notice must wait", cause=failure.cause, wait_s=failure.retry_after_s)
                # Also after the last try, since the next notice would meet the same limit.
                if not self._wait_out(failure.retry_after_s, stop):
                    return False
                if (postponements := postponements + 1) <= _MOST_POSTPONEMENTS:
                    continue
                waits = iter(())
            log.warning("a notice failed", cause=failure.cause, fix="check REALMCTL_NOTIFY_URL")
            if (wait_s := next(waits, None)) is None:
                break
            if stop.wait(wait_s):
                return False
        return True

    def _wait_out(self, seconds: float, stop: threading.Event) -> bool:
        if not stop.wait(seconds):
            return True
        # `apply` ends as soon as it has something to tell.
        self._last_wait_s -= seconds
        if self._last_wait_s >= 0:
            self._sleep(seconds)
        return self._last_wait_s >= 0

    def _hear(self, entry: Entry) -> None:
        if entry.kind == "revision":
            self._accepted = entry
        elif entry.kind == "hold":
            self._tell("held", entry.revision, entry.reason)
        elif entry.kind in _INCIDENTS and entry.actor == RECONCILER:
            # A crash that is only found out after its outage is told with the end of that.
            if entry.state is State.SUCCEEDED:
                self._tell("resolved", entry.revision, entry.reason)
            elif OUTAGE not in (entry.before or {}):
                self._tell(_INCIDENTS[entry.kind], entry.revision, entry.reason)

    def _watch(self, status: Json) -> None:
        accepted, stalled = self._accepted, condition(status, "Stalled")
        if accepted and status["converged"] and status["revision"] == accepted.revision:
            self._accepted = None
            by = f"{accepted.subject} ({accepted.author})" if accepted.subject else None
            self._tell("applied", accepted.revision, by or "the realm is as declared")
        if stalled["status"] and stalled["reason"] != "HeldForApproval":
            now, last = self._engine.now(), self._stalls_seen.get(stalled["reason"])
            self._stalls_seen[stalled["reason"]] = now
            if last is None or abs(now - last) > REPEAT_AFTER_S:
                self._told_stall = stalled["reason"]
                self._tell("stalled", status["attempted_revision"], stalled["message"])
        elif self._told_stall and not (stalled["status"] or status["unknown"]):
            self._tell("resolved", status["revision"], f"the stall is over ({self._told_stall})")
            self._told_stall = None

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
            "content": re.sub(r"([\\*_~|\[\]<>@#])", r"\\\1", line)[:_MOST_CHARS],
            "allowed_mentions": {"parse": []},
            # Slack and Mattermost read this. Only a zero-width space stops the latter's mentions.
            "text": re.sub(r"[@\]]", "\\g<0>\u200b", html.escape(line[:_MOST_CHARS], quote=False)),
        }
        with suppress(queue.Full):
            self._notices.put_nowait(notice)

    def _post(self, notice: Json) -> _Failure | None:
        try:
            # Streamed and left unread, so that an endless answer costs nothing.
            with httpx.stream("POST", self._url, json=notice, timeout=_TIMEOUT_S) as answer:
                if answer.is_success:
                    return None
                asked = _seconds(answer.headers.get("Retry-After", ""), self._engine.now())
                return _Failure(f"HTTP {answer.status_code}", asked)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            return _Failure(type(error).__name__)


def _seconds(retry_after: str, now: float) -> float | None:
    """The header holds seconds, which Discord gives with a fraction, or a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after):
        return min(float(retry_after), _LONGEST_WAIT_S)
    with suppress(ValueError, OverflowError):
        return min(max(parsedate_to_datetime(retry_after).timestamp() - now, 0), _LONGEST_WAIT_S)
    return None
