"""One account's session: its characters, and all that the one in the world can do."""

import time

from tests.client.battlegrounds import Battlegrounds
from tests.client.chat import Chat
from tests.client.connection import Connection, Refused
from tests.client.dungeon_finder import DungeonFinder
from tests.client.legs import Legs
from tests.client.mail import Mail
from tests.client.names import Names
from tests.client.opcodes import Op
from tests.client.packets import pack, string
from tests.client.party import Party
from tests.client.surroundings import Surroundings
from tests.client.trade import Trade
from tests.client.who import ask_who

_CREATED = 0x2F
# Looks, place, guild, flags and pet, and then 23 worn items and bags.
_REST_OF_A_CHARACTER = 9 + 20 + 13 + 12 + 23 * 9
_LOGOUT_S = 20


class Client:
    """Every wait has a deadline, which `within=` moves where the wait is for someone else."""

    def __init__(self, address, account, *, realm_id=1, idle=time.sleep):
        self.connection = connection = Connection(address, idle)
        self.until, names = connection.until, Names(connection)
        self.around = Surroundings(connection, names)
        self.legs = Legs(connection, self.around)
        self.chat = Chat(connection, names, self.around)
        self.party = Party(connection)
        self.trade = Trade(connection, self.around)
        self.mail = Mail(connection, names, self.around, self.legs)
        self.dungeon_finder = DungeonFinder(connection)
        self.battlegrounds = Battlegrounds(connection)
        self._login_failures = []
        connection.on(
            Op.SMSG_CHARACTER_LOGIN_FAILED, lambda p: self._login_failures.append(p.one("B"))
        )
        try:
            connection.authenticate(account, realm_id)
        except BaseException:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        """Without `logout`, the character stays in the world for a minute, as after a crash."""
        self.connection.close()

    @property
    def me(self):
        return self.around.me

    def characters(self):
        """Guids by name."""
        packet, guids = self.connection.ask(Op.CMSG_CHAR_ENUM, b"", Op.SMSG_CHAR_ENUM), {}
        for _ in range(packet.one("B")):
            guid, name = packet.one("Q"), packet.string()
            packet.skip(_REST_OF_A_CHARACTER)
            guids[name] = guid
        return guids

    def create(self, name, race=1, class_id=1, gender=0):
        body = string(name) + pack("BBB6x", race, class_id, gender)
        code = self.connection.ask(Op.CMSG_CHAR_CREATE, body, Op.SMSG_CHAR_CREATE).one("B")
        if code != _CREATED:
            raise Refused(f"to create {name}", code)

    def login(self, name):
        guid = self.around.own_guid = self.characters()[name]
        self._login_failures.clear()
        self.connection.send(Op.CMSG_PLAYER_LOGIN, pack("Q", guid))
        self.until(lambda: self._login_failures or guid in self.around.things, what="the world")
        if self._login_failures:
            raise Refused(f"to log {name} in", self._login_failures[0])
        self.connection.send(Op.CMSG_SET_ACTIVE_MOVER, pack("Q", guid))

    def logout(self):
        """It takes 20 s, but for a GM or at an inn."""
        guid = self.me.guid
        answer = self.connection.ask(Op.CMSG_LOGOUT_REQUEST, b"", Op.SMSG_LOGOUT_RESPONSE)
        if reason := answer.one("I"):
            raise Refused("to log out", reason)
        self.until(lambda: guid not in self.around.things, 2 * _LOGOUT_S, what="the logout")

    def who(self, name="", **filters):
        """Also by `guild`, `levels=(lowest, highest)` and `zones`."""
        return ask_who(self.connection, name, **filters)

    def accept_quest(self, giver, quest):
        self.legs.approach(giver)
        self.connection.send(Op.CMSG_QUESTGIVER_ACCEPT_QUEST, pack("QI4x", giver.guid, quest))
        self.until(lambda: quest in self.me.quests, what=f"quest {quest}")
