"""Feeds the engine from a source, on a thread of its own, so that no fetch or parse delays it."""

import threading

import structlog

from reconciler.database import DatabaseError
from reconciler.engine.engine import Engine
from reconciler.engine.report.status import Finding
from reconciler.model.problems import InvalidRealm
from reconciler.plan.desired import DesiredState
from reconciler.source import Source, SourceUnreachable

log = structlog.get_logger()


class SourceWatcher:
    def __init__(self, source: Source, engine: Engine) -> None:
        self._source = source
        self._engine = engine
        self._known: str | None = None
        self._reported: Finding | None = None
        self._has_realm = False

    def check(self) -> None:
        try:
            artifact = self._source.read(self._known)
        except InvalidRealm as error:
            self._known = error.revision.id if error.revision else None
            finding = Finding("Invalid", str(error))
            self._engine.reject(error.revision, finding)
            self._keep_last_good(finding)
        except SourceUnreachable as error:
            # Once it is back, even the same revision has to be read, to clear the condition.
            self._known = None
            finding = Finding("Unreachable", str(error))
            self._engine.reject(None, finding)
            self._keep_last_good(finding)
        else:
            if artifact:
                self._known, self._reported, self._has_realm = artifact.revision.id, None, True
                log.info("read a revision", revision=artifact.revision.id)
                self._engine.offer(DesiredState(artifact))

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self.check()
            self._source.wait(stop, self._engine.reload_asked)

    def _keep_last_good(self, finding: Finding) -> None:
        if finding != self._reported:
            self._reported = finding
            log.error("keeping the last good revision", cause=finding.message)
        if not self._has_realm:
            try:
                self._engine.enforce_last_good()
                self._has_realm = True
            except DatabaseError:
                # The engine reports that. The same revision is read again, for another try.
                self._known = None
