"""A person in the game: the scripted client on a real worldserver, a staged one on the simulator.

Both have the same methods, which take other players as `Character`s. What a person asks for
happens later, if at all, so a test waits for it with `realm.until`.
"""

import pytest

from simulator.orders import Offer
from tests.support.conformance import Character

EARSHOT = 25
_RESTING = 0x20
_SPAWN = "p:SpawnCreature(a, p:GetX(), p:GetY(), p:GetZ(), 0, 3, 5000)"


class Human(Character):
    def recruit(self, *others):
        """Invites each in turn, and waits until it has joined."""
        for other in others:
            self.invite(other)
            self.realm.until(lambda other=other: other.name in self.group())


class RealHuman(Human):
    def __init__(self, realm, row, client):
        super().__init__(realm, row)
        self.client = client
        client.login(self.name)

    def say(self, text, mode="say"):
        self.client.chat.say(text, mode)

    def command(self, text):
        self.client.chat.command(text)

    def whisper(self, other, text):
        self.client.chat.whisper(other.name, text)

    def whisper_as_addon(self, other, text):
        self.client.chat.whisper_as_addon(other.name, "BOT", text)

    def say_in_channel(self, text):
        self.client.chat.say_in_channel("Conformance", text)

    def heard(self, other):
        """What it has read from that player, as (mode, text)."""
        lines = self.client.chat.heard(sender=other.name)
        return [(line.mode, line.text) for line in lines if line.mode != "whispered"]

    def notices(self):
        """What the server itself has told it."""
        return [line.text for line in self.client.chat.heard(mode="system")]

    def invite(self, other):
        self.client.party.invite(other.name)

    def group(self):
        """The names of the others in it."""
        return set(self.client.party.members)

    def leave_group(self):
        self.client.party.leave()

    def kick(self, other):
        self.client.party.remove(other.name)

    def money(self):
        return self.client.me.money

    def trade(self, bot, asks, pays=0):
        """Has a bot of its group put up an `Offer`, and accepts. False if the trade fails."""
        trade = self.client.trade
        assert trade.open(bot.name)
        trade.offer_money(pays)
        names = [bot.get("GetItemTemplate(a):GetName()", entry) for entry in asks.items]
        for request in [f"{asks.money}c"] * bool(asks.money) + names:
            before = trade.theirs
            self.whisper(bot, f"t {request}")
            self.realm.until(lambda was=before: trade.theirs != was)
        trade.accept()
        self.realm.run(3)
        if trade.state != "complete":
            trade.cancel()
            self.realm.run(0.5)
        return trade.state == "complete"

    def accept_quest(self, quest, giver):
        self.run(_SPAWN, giver)
        nearest, *_ = self.realm.until(lambda: self.client.around.creatures(giver))
        self.client.accept_quest(nearest, quest)

    def logout(self):
        # As at an inn, where it takes no 20 s.
        self.run("p:SetPlayerFlag(a)", _RESTING)
        self.client.logout()


class SimulatedHuman(Human):
    def __init__(self, realm, row):
        super().__init__(realm, row)
        self._server = realm.server
        self._player = self._server.login(self.name)

    @property
    def client(self):
        pytest.skip("it needs a real worldserver, for the game client")

    def say(self, text, mode="say"):
        self._server.say(self.name, text, mode)

    def command(self, text):
        self._server.type_command(self.name, text)

    def whisper(self, other, text):
        self._server.whisper(self.name, other.name, text)

    def whisper_as_addon(self, other, text):
        self._server.whisper_as_addon(self.name, other.name, "BOT", text)

    def say_in_channel(self, text):
        self._server.say_in_channel(self.name, text)

    def heard(self, other):
        me, speaker = self._player, self._server.player(other.name)
        reaches = dict.fromkeys(("say", "emote"), me.distance_to(speaker.position) <= EARSHOT)
        reaches |= {"party": me.group is speaker.group, "guild": me.guild is speaker.guild}
        return [(mode, text) for mode, text, to in speaker.said if reaches.get(mode, to == me.name)]

    def notices(self):
        start = f"To {self.name}: "
        return [line.removeprefix(start) for line in self._server.log if line.startswith(start)]

    def invite(self, other):
        self._server.invite(self.name, other.name)

    def group(self):
        group = self._player.group
        return {member.name for member in group.online} - {self.name} if group else set()

    def leave_group(self):
        self._server.leave_group(self.name)

    def kick(self, other):
        self._server.kick(other.name)

    def money(self):
        return self._player.money

    def trade(self, bot, asks, pays=0):
        return self._server.trade(self.name, bot.name, Offer(pays), asks)

    def accept_quest(self, quest, giver):
        self._server.accept_quest(self.name, quest)

    def logout(self):
        self._server.logout(self.name)
