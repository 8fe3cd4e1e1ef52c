"""What Playerbots lets a player get out of a bot: mail, an invitation and a trade."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from simulator import inventory, social
from simulator.entities import Player, Trade

ACCEPT_TRADE, ON_RECEIVE = 0x11A, 5
_COPPER = {"g": 10_000, "s": 100, "c": 1}


@dataclass(frozen=True, slots=True)
class WorldPacket:
    opcode: int


@dataclass(frozen=True, slots=True)
class Offer:
    """One side of a trade: copper, and a count for each item's entry."""

    money: int = 0
    items: Mapping[int, int] = field(default_factory=dict)


def hear(bots: Iterable[Player], text: str, sender: Player) -> None:
    """The orders that anyone of its faction may give a bot. A mailbox is always near."""
    for bot in [bot for bot in bots if bot.ai and bot.faction == sender.faction]:
        for order in text.split("\\\\"):
            word, _, rest = order.strip().partition(" ")
            if word == "invite":
                social.invite(bot, sender)
            elif word == "sendmail" and not _is_on_random_account(bot):
                _mail(bot, rest)


def _is_on_random_account(bot: Player) -> bool:
    return bool(bot.world.db.rows("playerbots_account_type", account_id=bot.account))


def _mail(bot: Player, what: str) -> None:
    if link := re.search(r"Hitem:(\d+)", what):
        for item in [item for item in bot.bags if item.entry == int(link[1])][:1]:
            inventory.destroy(item)
    else:
        copper = sum(int(n) * _COPPER[coin] for n, coin in re.findall(r"(\d+)([gsc])", what))
        bot.money -= copper if copper <= bot.money else 0


def trade(human: Player, bot: Player, offered: Offer, asked: Offer) -> bool:
    """The human has a bot of its group put up `asked`, and accepts. An alt agrees to anything."""
    if human.group is None or human.group is not bot.group:
        return False
    human.trade = Trade(bot, offered.money, offered.items)
    bot.trade = Trade(human, asked.money, asked.items)
    family, packet = f"packet{ACCEPT_TRADE}", WorldPacket(ACCEPT_TRADE)
    accepted = False not in human.world.ale.fire(family, ON_RECEIVE, packet, human)
    if accepted:
        _hand_over(human, bot, offered)
        _hand_over(bot, human, asked)
    human.trade = bot.trade = None
    return accepted


def _hand_over(giver: Player, taker: Player, offer: Offer) -> None:
    giver.money -= offer.money
    taker.money += offer.money
    for entry, count in offer.items.items():
        inventory.take(next(item for item in giver.bags if item.entry == entry), count)
        inventory.add(taker, entry, count)
