"""A scripted 3.3.5a game client, for a test server with Warden off. It needs no auth server.

with Client(("127.0.0.1", 8085), sign_in(auth_database, "TESTER")) as client:
    client.create("Tessa")
    client.login("Tessa")
    client.chat.whisper("Zaku", "Well met")
    reply = client.chat.wait_for(sender="Zaku", mode="whisper")
    client.party.recruit("Zaku")
    client.legs.run_to((-8920, -130, 82))
    client.until(lambda: client.around.player("Zaku").distance(client.me) < 5)

Packet layouts and numbers are those of AzerothCore's source.
"""

from tests.client.account import sign_in
from tests.client.client import Client
from tests.client.connection import Refused

__all__ = ["Client", "Refused", "sign_in"]
