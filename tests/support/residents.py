"""A rig with residents and a human in it, and a stand-in for a model's server."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from reconciler.engine.residents.scheduler import Residents
from reconciler.store.memories import recall, relationships_of

IDENTITIES = """
identities:
  Brannoc:
    race: dwarf
    class: warrior
    level: 60
    vocation: smith
    origin: Thelsamar
    background: Ran the forge at Thelsamar until the troggs came.
    personality: {sociability: 0.9, aggression: 0.1}
    zone: Loch Modan
    relationships:
      Zaku: {affinity: 0.8, note: owes him his life}
  Ysolwen: {race: night elf, class: druid, level: 34}
"""
#: No unprompted decision falls within a short test.
ON_REQUEST = "residents: {cadence_s: 86400}\n"
WITH_MODEL = "residents: {provider: ollama, model: tiny, cadence_s: 86400}\n"


class Village:
    """Brannoc and Ysolwen are online residents; Zaku and Mira are humans far from them."""

    def __init__(self, rig, text=ON_REQUEST, llm_url=None, key=None):
        self.rig, self.world = rig, rig.world
        for name in ("Zaku", "Mira"):
            self.world.add_human(name, online=True, level=30)
        rig.apply(IDENTITIES + text)
        self.attend(llm_url, key)

    def attend(self, llm_url=None, key=None):
        """It takes a moment for the script to hear that someone will answer."""
        self.residents = Residents(self.rig.engine, llm_url, key)
        self.rig.engine.participants.append(self.residents)
        self.run(1.5)

    def run(self, seconds, tick_s=0.25):
        """The clock stands still while a model thinks."""
        for _ in range(round(seconds / tick_s)):
            self.rig.tick(tick_s)
            finish_thinking()

    def whisper(self, text, speaker="Zaku", to="Brannoc"):
        """The replies."""
        heard = self.world.player(speaker).heard
        heard.clear()
        self.world.whisper(speaker, to, text)
        self.run(4)
        return [each.text for each in heard]

    def chat(self, text, mode="party", speaker="Zaku"):
        """What bots then said there, as (name, text)."""
        bots = [self.world.player(name) for name in self.rig.online]
        for bot in bots:
            bot.said.clear()
        self.world.say(speaker, text, mode)
        self.run(4)
        return [(bot.name, each.text) for bot in bots for each in bot.said if each.mode == mode]

    def recruit(self, *names, leader="Zaku"):
        assert all(self.world.invite(leader, name) for name in names)
        self.run(2)

    def affinity(self, name, other="Mira"):
        return self.bonds(name)[other].affinity

    def bring(self, name, to):
        self.world.move(name, self.world.player(to).position)

    def said(self, name):
        return [(each.mode, each.text) for each in self.world.player(name).said]

    def memories(self, name):
        with self.rig.store.reading() as db:
            return recall(db, name, 10_000)[::-1]

    def bonds(self, name):
        with self.rig.store.reading() as db:
            written = self.rig.desired.identities[name].relationships
            bonds = relationships_of(db, name, written, self.rig.clock())
        return {bond.other: bond for bond in bonds}

    def journal(self):
        return [each for each in self.rig.journal() if each.actor.startswith("resident:")]

    def decide(self, name, dry_run=True):
        asked = self.rig.engine.call(lambda s: self.residents.decide(s, name, dry_run=dry_run))
        self.run(1)
        return asked.result(0).result(0)

    def prompt(self, name):
        return "\n".join(message["content"] for message in self.decide(name)["prompt"])


def finish_thinking():
    for thread in threading.enumerate():
        if thread.name == "resident":
            thread.join()


class FakeOllama(ThreadingHTTPServer):
    """Its replies have the fields of ChatResponse in Ollama's api/types.go."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.content = {"intent": "whisper", "text": "Aye."}
        #: A status and a body, in place of the reply.
        self.raw = None
        #: Clear it to hold every reply back.
        self.released = threading.Event()
        self.released.set()
        self.asked = threading.Semaphore(0)

    def reply(self, _request):
        content = self.content if isinstance(self.content, str) else json.dumps(self.content)
        message = {"role": "assistant", "content": content}
        body = {"message": message, "done": True, "prompt_eval_count": 90, "eval_count": 10}
        return self.raw or (200, json.dumps(body).encode())


class FakeCompletions(FakeOllama):
    """Its replies have the fields of ChatCompletion in OpenAI's published API."""

    def __init__(self):
        super().__init__()
        #: Gives a reply in place of the usual one, for a request that this server won't take.
        self.objection = lambda request: None
        self.finish_reason = "stop"

    def reply(self, request):
        content = json.dumps(self.content) if isinstance(self.content, dict) else self.content
        message = {"role": "assistant", "content": content, "refusal": None}
        choices = [{"index": 0, "message": message, "finish_reason": self.finish_reason}]
        usage = {"prompt_tokens": 90, "completion_tokens": 10, "total_tokens": 100}
        body = {"object": "chat.completion", "choices": choices, "usage": usage}
        return self.raw or self.objection(request) or (200, json.dumps(body).encode())


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append({"path": self.path, "headers": dict(self.headers)})
        self._send(*self.server.raw)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": dict(self.headers), **body})
        self.server.asked.release()
        self.server.released.wait()
        self._send(*self.server.reply(body))

    def _send(self, status, reply, *headers):
        self.send_response(status)
        for name, value in headers:
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass


def _serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        finish_thinking()
        server.shutdown()


@pytest.fixture
def model():
    yield from _serving(FakeOllama())


@pytest.fixture
def completions():
    yield from _serving(FakeCompletions())


@pytest.fixture
def village(rig):
    return Village(rig)
