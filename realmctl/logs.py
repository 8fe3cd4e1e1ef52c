"""Structured logs on standard error. Nothing that is logged holds a setting's value."""

import logging
import sys
from contextlib import suppress

import structlog

from reconciler.model.journal import RECONCILER, Entry, Json, State
from reconciler.render.table import printable

log = structlog.get_logger()


class _Forward(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        log.log(record.levelno, record.getMessage(), logger=record.name, exc_info=record.exc_info)


class _Unfailing(structlog.PrintLogger):
    """A full disk or a closed pipe costs the line, and not the thread that wrote it."""

    def msg(self, message: str) -> None:
        with suppress(OSError, ValueError):
            super().msg(message)

    log = debug = info = warn = warning = msg
    fatal = failure = err = error = critical = exception = msg


# Only warnings and worse: below that, httpx logs URLs and zeep whole commands.
_FROM_LIBRARIES = _Forward(logging.WARNING)


def configure(*, as_json: bool = False, level: int = logging.INFO) -> None:
    # Not the default tracebacks, which show local variables and so could show a token.
    renderer: structlog.typing.Processor = (
        structlog.processors.JSONRenderer()
        if as_json
        else structlog.dev.ConsoleRenderer(
            colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
        )
    )
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            *([structlog.processors.format_exc_info] if as_json else []),
            renderer,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: _Unfailing(sys.stderr),
    )
    logging.getLogger().addHandler(_FROM_LIBRARIES)


def log_entry(entry: Entry) -> None:
    if entry.state is State.PENDING or (entry.routine and entry.state is State.SUCCEEDED):
        return
    level = logging.INFO if entry.state is State.SUCCEEDED else logging.WARNING
    fields = {
        "actor": None if entry.actor == RECONCILER else entry.actor,
        "name": entry.name,
        "pool": entry.pool,
        "reason": entry.reason,
        "detail": entry.detail,
    }
    log.log(
        level, f"{entry.kind} {entry.state}", **{k: printable(v) for k, v in fields.items() if v}
    )


class ConditionLog:
    """Logs each change of a condition's reason."""

    def __init__(self) -> None:
        self._reasons: dict[str, str] = {}

    def __call__(self, status: Json) -> None:
        for each in status["conditions"]:
            if each["reason"] != self._reasons.get(each["type"], "None"):
                self._reasons[each["type"]] = each["reason"]
                fields = {key: each[key] for key in ("status", "reason", "message")}
                log.info(f"condition {each['type']}", **fields)
