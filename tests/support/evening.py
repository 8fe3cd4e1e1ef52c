"""An operator's commands and a running service, beside a real worldserver and its players."""

import json
import os
import shlex
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import httpx

from realmctl.settings import Settings
from realmctl.setup.addresses import local_host
from reconciler.database import Database
from reconciler.game.rows import Game
from tests.client import Client, sign_in
from tests.support.commands import Ran
from tests.support.conformance import HUMAN, WARRIOR, fresh_name

HEAD = """
version: 1
loader: {interval_ms: auto, idle_alone: true, initial_delay_s: 0, surplus: drain}
guards: {max_logout_percent: 100, max_deletes: 9}
"""


def wait_for(look, within_s=60, every_s=0.5):
    deadline = time.monotonic() + within_s
    while not (seen := look()):
        assert time.monotonic() < deadline, f"it did not happen within {within_s} s"
        time.sleep(every_s)
    return seen


class Evening:
    def __init__(self, env_file, folder):
        installed = os.environ.get("REALMCTL_TEST_PROGRAM")
        program = [installed] if installed else [sys.executable, "-m", "realmctl"]
        self._command, self.folder = [*program, "--env-file", str(env_file)], folder
        self.settings = Settings.load(env_file, {})
        auth, characters = self.settings.require_databases()[:2]
        self.game = Game(Database(auth, "auth"), Database(characters, "characters"))
        self.service, self.people = None, ExitStack()
        (folder / "realm").mkdir()

    def close(self):
        self.stop_service()
        self.game.close()

    def run(self, *arguments):
        done = subprocess.run(
            [*self._command, *map(str, arguments)], cwd=self.folder, capture_output=True, text=True
        )
        return Ran(done.returncode, done.stdout, done.stderr)

    def ok(self, *arguments):
        ran = self.run(*arguments)
        assert ran.code == 0, ran.out + ran.err
        return ran

    def get(self, route):
        token = {"Authorization": f"Bearer {self.settings.operator_token}"}
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.settings.url}/api/{route}", headers=token).json()
        return {}

    def characters(self):
        return list(self.game.roster("", None).characters.values())

    def gm(self, command):
        return self.ok("gm", "--yes", command).out

    def call(self, name, method, *arguments):
        """The first value of one of ALE's methods of that player."""
        ran = self.ok(
            "ale", "player", name, method, *map(json.dumps, arguments), "--format", "json"
        )
        return next(iter(ran.json["result"]), None)

    def write(self, realm):
        (self.folder / "realm/realm.yaml").write_text(HEAD + realm)

    def serve(self, realm):
        """Waits until the service has made that realm true."""
        self.write(realm)
        if self.service is None:
            with (self.folder / "serve.log").open("a") as log:
                self.service = subprocess.Popen(
                    [*self._command, "serve"], cwd=self.folder, stdout=log, stderr=log
                )
        revision = self.run("diff", "--format", "json").json["revision"]

        def is_true():
            status = self.get("status")
            return status.get("revision") == revision and status["converged"]

        wait_for(is_true, 400, 1)

    def stop_service(self, *, kill=False):
        if self.service:
            self.service.kill() if kill else self.service.terminate()
            self.service.wait()
        self.service = None

    def crash_worldserver(self):
        subprocess.run(shlex.split(os.environ["REALMCTL_TEST_CRASH"]), check=True)

    def person(self, level=1, race=HUMAN, class_id=WARRIOR):
        """At a new character, in the world. Its name is `name`."""
        name, config = fresh_name(), self.settings.server.config
        address = local_host(config.text("BindIP", "")), config.integer("WorldServerPort", 8085)
        account = sign_in(self.game.auth, name)
        client = Client(address, account, realm_id=config.integer("RealmID", 1))
        self.people.callback(self._leave, client)
        client.name = name
        client.create(name, race, class_id)
        client.login(name)
        if level > 1:
            self.gm(f"character level {name} {level}")
        return client

    def bring(self, person, to):
        """To that character's side."""
        place = self.ok("ale", "player", to, "GetLocation", "--format", "json").json["result"]
        self.call(person.name, "Teleport", self.call(to, "GetMapId"), *place)
        return person.around.player(to)

    def _leave(self, client):
        self.run("gm", "--yes", f"kick {client.name}")
        client.close()
