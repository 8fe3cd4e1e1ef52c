"""The two worldservers that the conformance suite runs on."""

import json
import secrets
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from reconciler.database import Database
from reconciler.game.accounts import account_name
from reconciler.game.rows import Game
from simulator import HttpReply, HttpRequest
from simulator.soap import ADMINISTRATOR, SoapServer
from tests.client import Client, sign_in
from tests.support.conformance import PERSONS_MARK, Realm, UniquePeer
from tests.support.conformance_humans import RealHuman, SimulatedHuman
from tests.support.peer import TOKEN

RESTART_WITHIN_S = 600


def _game(auth_url, characters_url):
    return Game(
        Database(auth_url, "REALMCTL_AUTH_DB"), Database(characters_url, "REALMCTL_CHARACTERS_DB")
    )


class SimulatedRealm(Realm):
    def __init__(self, databases, clock, workdir, scripts=(), *, module=True):
        """With the module it is the build of May 2026; without, mod-ale has the bot calls."""
        config = {"AzerothAI.AllowRaw": 1, "AzerothAI.PollMs": 50}
        build = {"module": module, "playerbots_bindings": not module}
        super().__init__(databases, clock, workdir, config=config, scripts=scripts, **build)
        self.peer = self.transport.handler = UniquePeer()
        self.game, self.now = _game(databases.auth_url, databases.characters_url), clock
        self.token = TOKEN
        self.server.start()

    def restart(self):
        self.server.restart()

    def play(self, character):
        return SimulatedHuman(self, character.saved)

    def close(self):
        self.game.close()

    @contextmanager
    def soap_login(self):
        password = secrets.token_hex(8)
        self.server.add_account("GM", password, gm_level=ADMINISTRATOR)
        with SoapServer(0, self.server.databases, self.server.command) as port:
            threading.Thread(target=port.serve_forever, args=[0.01], daemon=True).start()
            try:
                yield f"http://127.0.0.1:{port.server_address[1]}/", "GM", password
            finally:
                port.shutdown()


class Listener(HTTPServer):
    """realmctl's port, served on the test's own thread while it waits."""

    def __init__(self, settings):
        super().__init__((settings.listen_host, settings.listen_port), _Handler)
        self.token, _ = settings.require_service()
        self.peer = None

    def answer(self, method, path, authorization, body):
        if authorization != f"Bearer {self.token}":
            return HttpReply(401, "")
        reply = self.peer(HttpRequest(method, path, {"Authorization": f"Bearer {TOKEN}"}, body))
        if reply and reply.status == 200:
            # `more` has the script ask again at once, whatever its AzerothAI.PollMs is.
            return HttpReply(200, json.dumps(json.loads(reply.body) | {"more": True}))
        return reply

    def handle_error(self, request, client_address):
        """A request that breaks the protocol fails the test."""
        raise


class _Handler(BaseHTTPRequestHandler):
    timeout = 5

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.answer(self.command, self.path, self.headers["Authorization"], body)
        if reply:
            content = reply.body.encode()
            self.send_response(reply.status)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST

    def log_message(self, *arguments):
        """Fifty requests a second would bury a failure's output."""


class RealRealm(Realm):
    now = staticmethod(time.time)

    def __init__(self, settings, listener, world_address, restart_command):
        self.settings, self._listener, self._restart_command = settings, listener, restart_command
        self.peer = listener.peer = UniquePeer()
        self.game, self.token = _game(*settings.require_databases()[:2]), listener.token
        self._world_address, self._clients = world_address, ExitStack()

    def connect(self, name, **options):
        """A game client that is signed in to that account."""
        if not self._world_address:
            pytest.skip("it needs --world-address")
        account = sign_in(self.game.auth, name, **{"mark": PERSONS_MARK, **options})
        realm_id = self.hello["realm_id"]
        client = Client(self._world_address, account, realm_id=realm_id, idle=self.tick)
        return self._clients.enter_context(client)

    def play(self, character):
        """A person logs in to the character, whoever's it is."""
        name = account_name(self.game.auth, character.saved.account)
        mark = self.mark if name == self._bots_account else PERSONS_MARK
        return RealHuman(self, character.saved, self.connect(name, mark=mark))

    def close(self):
        self._clients.close()
        self.game.close()

    def tick(self, seconds=0.05):
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            self._listener.timeout = left
            self._listener.handle_request()

    def synchronise(self):
        # A script that has had no answer for a while waits up to 30 s before it asks again.
        deadline = self.now() + 45
        while not self.peer.synced:
            if self.now() > deadline:
                pytest.exit("the Lua bridge has not called; `realmctl doctor` finds the cause", 2)
            self.tick()

    def restart(self):
        with subprocess.Popen(self._restart_command, shell=True) as process:
            self.until(lambda: process.poll() is not None, within=RESTART_WITHIN_S)
        assert process.returncode == 0, "--restart-command failed"

    @contextmanager
    def soap_login(self):
        login = self.settings.soap_url, self.settings.soap_user, self.settings.soap_password
        if not all(login):
            pytest.skip("it needs the REALMCTL_SOAP_* settings")
        yield login
