"""A session with the worldserver: the handshake, framing, pings, and waiting for what it sends."""

import hashlib
import secrets
import socket
import struct
import threading
import time
from collections import defaultdict
from contextlib import suppress

from tests.client.cipher import FROM_SERVER, TO_SERVER, header_cipher
from tests.client.opcodes import Op
from tests.client.packets import Reader, pack, string

BUILD, AUTH_OK = 12340, 0x0C
WITHIN_S, STEP_S = 20, 0.02
# The server drops a client that pings more often than every 27 s, or is silent for 60 s.
PING_EVERY_S = 30
_LONG_SIZE = 0x80


class Refused(AssertionError):
    """The server said no. `code` is its reason."""

    def __init__(self, what, code):
        super().__init__(f"the server refused {what}: {code!r}")
        self.code = code


def read_packet(read, decipher):
    """The opcode and the body. A size above 32,767 takes a third byte."""
    header = decipher(read(4))
    if header[0] & _LONG_SIZE:
        header = bytes([header[0] ^ _LONG_SIZE]) + header[1:] + decipher(read(1))
    size, opcode = int.from_bytes(header[:-2], "big"), int.from_bytes(header[-2:], "little")
    return opcode, read(size - 2)


class Connection:
    """Handlers run on a thread of its own, so the player keeps up while a test does other things.

    `idle(seconds)` passes the time while it waits; a test that serves a port does that there.
    """

    def __init__(self, address, idle=time.sleep):
        self.idle = idle
        self._socket = socket.create_connection(address, timeout=WITHIN_S)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._incoming = self._socket.makefile("rb")
        self._encipher = self._decipher = bytes
        self._handlers = defaultdict(list)
        self._sending, self._ended = threading.Lock(), threading.Event()
        self._failure, self._opened_at = None, time.monotonic()

    def authenticate(self, account, realm_id):
        _, challenge = read_packet(self._read, self._decipher)
        name, seed, key = account.name, secrets.token_bytes(4), account.session_key
        proof = hashlib.sha1(name.encode() + bytes(4) + seed + challenge[4:8] + key).digest()
        no_addons = bytes(4)
        body = pack("I4x", BUILD) + string(name) + pack("4x4s8xI8x", seed, realm_id) + proof
        self.send(Op.CMSG_AUTH_SESSION, body + no_addons)
        self._encipher = header_cipher(TO_SERVER, key)
        self._decipher = header_cipher(FROM_SERVER, key)
        codes = []
        self.on(Op.SMSG_AUTH_RESPONSE, lambda packet: codes.append(packet.one("B")))
        self._socket.settimeout(None)
        for work in (self._listen, self._ping):
            threading.Thread(target=work, daemon=True).start()
        if (code := self.until(lambda: codes, what="an answer to the session key")[0]) != AUTH_OK:
            raise Refused(f"the account {name}", code)

    def close(self):
        self._ended.set()
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._incoming.close()
        self._socket.close()

    def ticks(self):
        """The client's clock, in milliseconds."""
        return int((time.monotonic() - self._opened_at) * 1000)

    def on(self, opcode, handler):
        self._handlers[opcode] = [*self._handlers[opcode], handler]

    def send(self, opcode, body=b""):
        header = struct.pack(">H", len(body) + 4) + pack("I", opcode)
        with self._sending:
            self._socket.sendall(self._encipher(header) + body)

    def ask(self, opcode, body, answer, within=WITHIN_S):
        """Sends a packet, and gives the next one of the kind `answer`."""
        answers = []
        self.on(answer, answers.append)
        try:
            self.send(opcode, body)
            return self.until(lambda: answers, within, what=answer.name)[0]
        finally:
            self._handlers[answer] = [h for h in self._handlers[answer] if h != answers.append]

    def until(self, condition, within=WITHIN_S, what="it"):
        """Gives the condition's first true value."""
        deadline = time.monotonic() + within
        while True:
            # Read first: the packet that is waited for may be the last before the end.
            failure = self._failure
            if outcome := condition():
                return outcome
            if failure:
                raise AssertionError(f"the session ended before {what}: {failure!r}") from failure
            assert time.monotonic() < deadline, f"waited {within} s for {what}"
            self.idle(STEP_S)

    def _read(self, size):
        data = self._incoming.read(size)
        if len(data) < size:
            raise ConnectionError("the connection is closed")
        return data

    def _listen(self):
        try:
            while True:
                opcode, body = read_packet(self._read, self._decipher)
                for handler in self._handlers.get(opcode, ()):
                    handler(Reader(body))
        except Exception as error:
            self._failure = error
            self._ended.set()

    def _ping(self):
        with suppress(OSError):
            while not self._ended.wait(PING_EVERY_S):
                self.send(Op.CMSG_PING, pack("II", self.ticks(), 0))
                self.send(Op.CMSG_KEEP_ALIVE)
