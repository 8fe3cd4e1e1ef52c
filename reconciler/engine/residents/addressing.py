"""Decides which of the residents that heard a line answer it. A chorus would be a pest."""

import re

from reconciler.engine.loop.session import Session
from reconciler.engine.residents.cooldowns import Cooldowns
from reconciler.engine.residents.lane import is_free
from reconciler.engine.residents.memory import Address
from reconciler.engine.residents.situation import humans_in
from reconciler.model.journal import Json
from reconciler.plan.generate.dice import Dice, derive
from reconciler.residents.experience import GUILD, player_in

#: How often a human who names nobody gets a bystander's attention.
_BYSTANDER_EVERY_S = 15
#: For so long after naming a resident, a human is still talking to it.
_FOLLOW_UP_S = 45
_MOST_NAMED = 3
#: Not `\w`, since Chinese sets no space around a name.
_WORD = re.compile("[a-z\u00df-\u024f\u0430-\u045f]+")


class Addressing:
    def __init__(self) -> None:
        self._bystanders = Cooldowns()
        #: By human: the resident that it last talked to, and when.
        self._partners: dict[str, tuple[str, float]] = {}

    def choose(self, session: Session, event: Json, hearers: Address, at: float) -> Address:
        heard, speaker, bots = hearers.heard, hearers.heard.speaker.name, session.ledger.bots
        free = [key for key in hearers.keys if is_free(session, key)]
        if heard.whispered or not free:
            return Address(free, heard)
        words, direct = set(_WORD.findall(heard.text.lower())), heard._replace(direct=True)
        if named := [key for key in free if _is_named(bots[key].name, heard.text, words)]:
            self._pair(speaker, named[0], at)
            return Address(named[:_MOST_NAMED], direct)
        others = [each for each in humans_in(session) if each.name != speaker]
        near = filter(None, map(session.live.players.get, event.get("near", ())))
        if any(_is_named(each.name, heard.text, words) for each in (*others, *near)):
            return Address([], heard)
        partner, since = self._partners.get(speaker, ("", at))
        is_follow_up = partner in free and 0 <= at - since <= _FOLLOW_UP_S
        # Someone with a name and a story is better company than one of the crowd.
        likeliest = [key for key in free if bots[key].pool is None] or free
        key = partner if is_follow_up else Dice(derive(heard.text, at)).choice(likeliest)
        guild, party = player_in(event["who"]).guild, event.get("party", ())
        if heard.channel and not any(
            each.guild == guild if heard.channel == GUILD else each.guid in party for each in others
        ):
            self._pair(speaker, key, at)
            return Address([key], direct)
        if is_follow_up:
            return Address([key], direct)
        is_due = self._bystanders.take(speaker, at, _BYSTANDER_EVERY_S)
        return Address([key] if is_due else [], heard)

    def _pair(self, speaker: str, key: str, at: float) -> None:
        current = {
            name: pair for name, pair in self._partners.items() if pair[1] >= at - _FOLLOW_UP_S
        }
        self._partners = current | {speaker: (key, at)}


def _is_named(name: str, text: str, words: set[str]) -> bool:
    name = name.lower()
    return name in (words if _WORD.fullmatch(name) else text.lower())
