"""The trade window."""

from typing import NamedTuple

from tests.client.opcodes import Op
from tests.client.packets import pack

_ASKED, _OPENED, _THEY_ACCEPT, _CHANGED, _COMPLETE = 1, 2, 4, 7, 8
_TRADED_SLOTS, _ON_THE_BODY = 6, 255


class Offer(NamedTuple):
    """Copper, and (entry, count) for each stack."""

    money: int = 0
    items: tuple = ()


class Trade:
    """`state` is closed, asked, open, complete or refused; `status` is the core's TradeStatus."""

    def __init__(self, connection, around):
        self._connection, self._around = connection, around
        self.state, self.status = "closed", None
        self.theirs, self.they_accept, self._slots_used = Offer(), False, 0
        connection.on(Op.SMSG_TRADE_STATUS, self._status)
        connection.on(Op.SMSG_TRADE_STATUS_EXTENDED, self._offered)

    def ask(self, name):
        """A player within 11 yards."""
        guid, self.state = self._around.player(name).guid, "closed"
        self._connection.send(Op.CMSG_INITIATE_TRADE, pack("Q", guid))

    def open(self, name, **deadline):
        """Asks, and waits for the window. False if it is refused."""
        self.ask(name)
        return self._wait(("open", "refused"), deadline) == "open"

    def answer(self, **deadline):
        """Waits until someone asks to trade, and opens the window."""
        self._wait(("asked",), deadline)
        self._connection.send(Op.CMSG_BEGIN_TRADE)
        self._wait(("open",), {})

    def offer_money(self, copper):
        self._wait(("open",), {})
        self._connection.send(Op.CMSG_SET_TRADE_GOLD, pack("I", copper))

    def offer_item(self, entry):
        """The backpack's first stack of it."""
        self._wait(("open",), {})

        def stacks():
            return [slot for slot, item in self._around.backpack().items() if item.entry == entry]

        slots = self._connection.until(stacks, what=f"item {entry} in the backpack")
        body = pack("BBB", self._slots_used, _ON_THE_BODY, slots[0])
        self._connection.send(Op.CMSG_SET_TRADE_ITEM, body)
        self._slots_used += 1

    def accept(self):
        self._connection.send(Op.CMSG_ACCEPT_TRADE)

    def finish(self, **deadline):
        """Accepts, and waits for the other side. False if the trade falls through."""
        self.accept()
        return self._wait(("complete", "refused"), deadline) == "complete"

    def cancel(self):
        self._connection.send(Op.CMSG_CANCEL_TRADE)

    def _wait(self, states, deadline):
        what = f"the trade to be {' or '.join(states)}"
        self._connection.until(lambda: self.state in states, what=what, **deadline)
        return self.state

    def _status(self, packet):
        self.status = status = packet.one("I")
        self.they_accept = status == _THEY_ACCEPT
        if status == _OPENED and self.state != "open":
            self.theirs, self._slots_used = Offer(), 0
        if status not in (_THEY_ACCEPT, _CHANGED):
            states = {_ASKED: "asked", _OPENED: "open", _COMPLETE: "complete"}
            self.state = states.get(status, "refused")

    def _offered(self, packet):
        is_theirs, money = packet.many("B12xI4x")
        stacks = [packet.many("xI4xI60x") for _ in range(_TRADED_SLOTS)]
        if is_theirs:
            self.theirs = Offer(money, tuple(stack for stack in stacks if stack[0]))
