"""What the player says, and what appears in the chat window."""

from typing import NamedTuple

from reconciler.model.catalog import RACES, Faction
from tests.client.opcodes import Op
from tests.client.packets import pack, string

MODES = {
    0: "system",
    1: "say",
    2: "party",
    3: "raid",
    4: "guild",
    6: "yell",
    7: "whisper",
    9: "whispered",
    10: "emote",
    17: "channel",
    44: "battleground",
    48: "achievement",
}
_NUMBERS = {mode: number for number, mode in MODES.items()}
# What a leader says has a type of its own.
_OF_LEADERS = {39: 3, 45: 44, 51: 2}
_FROM_CREATURES = {12, 13, 14, 15, 16, 41, 42}
_FROM_BATTLEGROUNDS = {36, 37, 38}
_ORCISH, _COMMON, _ADDON = 1, 7, -1
_PET = 0xF14


class Line(NamedTuple):
    """`whispered` is the echo of one's own whisper, and its `sender` is who got it."""

    mode: str
    sender: str
    text: str


def read_line(packet, named=False):
    """The line, its language, and the guid of a sender whose name is yet to be asked for."""
    number, language, guid = packet.many("BiQ4x")
    number, sender = _OF_LEADERS.get(number, number), ""
    if named or number in _FROM_CREATURES:
        sender = _counted_string(packet)
    if MODES.get(number) == "channel":
        packet.string()
    addressee = packet.one("Q") >> 52
    if (number in _FROM_CREATURES and addressee not in (0, _PET)) or (
        number in _FROM_BATTLEGROUNDS and addressee
    ):
        _counted_string(packet)
    line = Line(MODES.get(number, f"type {number}"), sender, _counted_string(packet))
    return line, language, 0 if sender else guid


def _counted_string(packet):
    packet.skip(4)
    return packet.string()


class Chat:
    def __init__(self, connection, names, around):
        self._connection, self._names, self._around = connection, names, around
        self._lines = []
        connection.on(Op.SMSG_MESSAGECHAT, self._hear)
        connection.on(Op.SMSG_GM_MESSAGECHAT, lambda packet: self._hear(packet, named=True))
        connection.on(Op.SMSG_NOTIFICATION, lambda p: self._note("notice", p.string()))
        connection.on(Op.SMSG_CHAT_PLAYER_NOT_FOUND, lambda p: self._note("absent", p.string()))

    def say(self, text, mode="say"):
        """`mode` is also yell, emote, party, raid, guild or battleground."""
        self._send(mode, string(text))

    def whisper(self, name, text):
        self._send("whisper", string(name) + string(text))

    def whisper_as_addon(self, name, prefix, text):
        head = pack("Ii", _NUMBERS["whisper"], _ADDON)
        self._connection.send(
            Op.CMSG_MESSAGECHAT, head + string(name) + string(f"{prefix}\t{text}")
        )

    def say_in_channel(self, channel, text):
        """Joins the channel first, which makes it if there is none."""
        self._connection.send(
            Op.CMSG_JOIN_CHANNEL, pack("IBB", 0, 0, 0) + string(channel) + string("")
        )
        self._send("channel", string(channel) + string(text))

    def command(self, text):
        """A GM command, without its dot. Its output is heard as `system` lines."""
        self.say(f".{text}")

    def heard(self, containing="", *, sender=None, mode=None):
        """The lines since `clear`, oldest first."""
        lines = (
            line._replace(sender=self._names.of(guid)) if guid else line
            for line, guid in self._lines.copy()
        )
        return [
            line
            for line in lines
            if containing in line.text
            and sender in (None, line.sender)
            and mode in (None, line.mode)
        ]

    def wait_for(self, containing="", *, sender=None, mode=None, **deadline):
        def lines():
            return self.heard(containing, sender=sender, mode=mode)

        what = f"a line with {containing!r} from {sender or 'anyone'}"
        return self._connection.until(lines, what=what, **deadline)[0]

    def clear(self):
        self._lines.clear()

    def _send(self, mode, body):
        # The server takes the universal language from no client.
        language = _COMMON if RACES[self._around.me.race].faction == Faction.ALLIANCE else _ORCISH
        self._connection.send(Op.CMSG_MESSAGECHAT, pack("II", _NUMBERS[mode], language) + body)

    def _hear(self, packet, named=False):
        line, language, guid = read_line(packet, named)
        if language != _ADDON:
            self._lines.append((line, guid))

    def _note(self, mode, text):
        self._lines.append((Line(mode, "", text), 0))
