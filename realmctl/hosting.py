"""Runs a controller: the engine, the HTTP bridge and any further task, each on its own thread."""

import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

import structlog

from bridge.access import Tokens
from bridge.app import create_app
from bridge.server import Server, listen_on
from bridge.service import Service
from realmctl.realm import Realm
from realmctl.settings import Settings
from realmctl.soap import soap_client
from reconciler.engine.engine import Engine
from reconciler.engine.notify import Notifier
from reconciler.engine.operator.lane import OperatorLane
from reconciler.engine.residents.scheduler import Residents
from reconciler.engine.watcher import SourceWatcher
from reconciler.model.errors import RealmctlError
from reconciler.source import Source

Task = Callable[[threading.Event], None]

_JOIN_S = 10

log = structlog.get_logger()


class Host:
    def __init__(self, settings: Settings, realm: Realm, command: str) -> None:
        bridge_token, operator_token = settings.require_service()
        tokens = Tokens(
            bridge_token,
            operator_token,
            settings.viewer_token,
            settings.resident_token,
            settings.webhook_secret,
        )
        since = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"
        holder = f"realmctl {command} on {socket.gethostname()}, pid {os.getpid()}, since {since}"
        self.engine = Engine(
            realm.game, realm.store, now=time.time, holder=holder, monotonic=time.monotonic
        )
        lane = OperatorLane(self.engine, soap_client(settings), raw=settings.raw_exec_enabled)
        residents = Residents(self.engine, settings.llm_url, settings.llm_api_key)
        self.service = Service(self.engine, tokens, residents, lane, settings.viewer_whispers)
        self.stop = threading.Event()
        self._settings = settings
        self._threads: list[threading.Thread] = []

    @contextmanager
    def running(self, listener: socket.socket | None = None) -> Iterator[None]:
        """Takes the lock, and serves until the block ends. Raises if a task has died meanwhile."""
        # The bridge outlives the engine's last turns, which still need the script's results.
        stop_serving = threading.Event()
        self.engine.start()
        usual_hook, threading.excepthook = threading.excepthook, self._note_death
        try:
            listener = listener or listen_on(self._settings.listen_host, self._settings.listen_port)
            server = Server(create_app(self.service), listener)
            serving = self._spawn("bridge", server.run, stop_serving)
            if url := self._settings.notify_url:
                self.start("notify", Notifier(self.engine, url).run)
            self.start("soap", self.service.lane.run_soap)
            self.start("engine", self._run_engine)
            try:
                yield
            finally:
                self.stop.set()
                self.engine.link.wake.set()
                for thread in self._threads:
                    thread.join(_JOIN_S)
                stop_serving.set()
                serving.join(_JOIN_S)
        finally:
            threading.excepthook = usual_hook
            self.engine.close()
            self.service.residents.close()
        if dead := self.service.dead_task:
            raise RealmctlError(f"the {dead} task died", "its error is in the log above")

    def follow(self, source: Source) -> None:
        """Goes on unattended: the source is watched, and residents decide."""
        self.engine.participants.append(self.service.residents)
        self.start("source", SourceWatcher(source, self.engine).run)

    def start(self, name: str, task: Task) -> None:
        self._threads.append(self._spawn(name, task, self.stop))

    def _run_engine(self, stop: threading.Event) -> None:
        self.engine.run(stop)
        self.service.lane.closing = True
        self.engine.land()

    def _die(self, task: str, error: BaseException | None) -> None:
        """A controller that lives on without one of its parts looks healthy and isn't."""
        self.service.dead_task = self.service.dead_task or task
        self.stop.set()
        log.error("a task died", task=task, exc_info=error)

    def _note_death(self, death: threading.ExceptHookArgs) -> None:
        """Of a thread that some part has started by itself."""
        self._die(death.thread.name if death.thread else "unnamed", death.exc_value)

    def _spawn(self, name: str, task: Task, stop: threading.Event) -> threading.Thread:
        def supervised() -> None:
            try:
                task(stop)
            except BaseException as error:
                self._die(name, error)
            else:
                if not stop.is_set():
                    self._die(name, None)

        thread = threading.Thread(target=supervised, name=name, daemon=True)
        thread.start()
        return thread
