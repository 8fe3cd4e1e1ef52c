"""The player's mail, read at a mailbox."""

from typing import NamedTuple

from tests.client.connection import Refused
from tests.client.opcodes import Op
from tests.client.packets import pack

MAILBOX = 19
_FROM_A_PLAYER = 0


class Attachment(NamedTuple):
    guid: int
    entry: int
    count: int


class Letter(NamedTuple):
    """`sender` is empty unless a player sent it."""

    id: int
    sender: str
    subject: str
    body: str
    money: int
    cash_on_delivery: int
    items: list


class Mail:
    """Each method first runs to the nearest mailbox in sight."""

    def __init__(self, connection, names, around, legs):
        self._connection, self._names, self._around, self._legs = connection, names, around, legs

    def read(self):
        packet = self._connection.ask(
            Op.CMSG_GET_MAIL_LIST, self._mailbox(), Op.SMSG_MAIL_LIST_RESULT
        )
        return [self._letter(packet) for _ in range(packet.one("4xB"))]

    def take(self, letter):
        """Its money and its items."""
        which = self._mailbox() + pack("I", letter.id)
        requests = [(Op.CMSG_MAIL_TAKE_MONEY, which)] if letter.money else []
        requests += [(Op.CMSG_MAIL_TAKE_ITEM, which + pack("I", i.guid)) for i in letter.items]
        for request in requests:
            if error := self._connection.ask(*request, Op.SMSG_SEND_MAIL_RESULT).one("8xI"):
                raise Refused(f"to hand over what is in {letter.subject!r}", error)

    def _mailbox(self):
        boxes = self._connection.until(lambda: self._around.objects(MAILBOX), what="a mailbox")
        self._legs.approach(boxes[0])
        return pack("Q", boxes[0].guid)

    def _letter(self, packet):
        number, kind = packet.many("2xIB")
        origin = packet.one("Q" if kind == _FROM_A_PLAYER else "I")
        sender = self._names.of(origin) if kind == _FROM_A_PLAYER else ""
        cash_on_delivery, money = packet.many("I8xI12x")
        subject, body = packet.string(), packet.string()
        items = [Attachment(*packet.many("xII92xI13x")) for _ in range(packet.one("B"))]
        return Letter(number, sender, subject, body, money, cash_on_delivery, items)
