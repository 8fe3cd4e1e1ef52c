"""Who holds an online bot. Of several claims on it, the first in the table wins."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from reconciler.model.in_flight import Duty
from reconciler.model.world import BOT, IN_PARTY, PAUSED, SERVING, SUMMONED, WITH_HUMAN, Player


class Claim(StrEnum):
    PLAYER = "player"
    HUMAN_GROUP = "human_group"
    QUEUE = "queue"
    TEAM = "team"
    PAUSE = "pause"
    ERRAND = "errand"
    PARTY = "party"
    DIRECTOR = "director"
    DAY = "day"


class Rule(NamedTuple):
    holder: str
    #: Of the player, it may read only the flags.
    applies: Callable[[Player, Duty, float], object]


CLAIMS: Mapping[Claim, Rule] = {
    Claim.PLAYER: Rule("the human who plays it", lambda player, _, __: not player.flags & BOT),
    Claim.HUMAN_GROUP: Rule("a human's group", lambda player, _, __: player.flags & WITH_HUMAN),
    Claim.QUEUE: Rule("a human's queue", lambda player, _, __: player.flags & SERVING),
    Claim.TEAM: Rule("its team's summons", lambda player, _, __: player.flags & SUMMONED),
    Claim.PAUSE: Rule("its paused state", lambda player, _, __: player.flags & PAUSED),
    Claim.ERRAND: Rule(
        "an errand that it chose", lambda _, duty, now: duty.errand and duty.errand_until > now
    ),
    Claim.PARTY: Rule("a party of bots", lambda player, _, __: player.flags & IN_PARTY),
    Claim.DIRECTOR: Rule("the director", lambda _, duty, __: duty.drawn_at),
    Claim.DAY: Rule("its own day plan", lambda _, __, ___: True),
}
#: Under these the plan leaves a bot as it is, and where it is.
HUMAN_CLAIMS = frozenset({Claim.PLAYER, Claim.HUMAN_GROUP, Claim.QUEUE, Claim.TEAM})
#: Under these it gets no routine work either.
HANDS_OFF = HUMAN_CLAIMS | {Claim.PAUSE}

_NO_DUTY = Duty()


def claim_on(player: Player, duty: Duty = _NO_DUTY, now: float = 0) -> Claim:
    """Without its duty, which only the engine knows, it is one of `HANDS_OFF` or its day."""
    if duty.errand or duty.drawn_at:
        return _first_claim(player, duty, now)
    return _by_flags(player.flags)


# A pass from scratch asks this of every bot, and they have few different flags.
@lru_cache(maxsize=256)
def _by_flags(flags: int) -> Claim:
    return _first_claim(Player(0, 0, "", 0, 0, 0, flags, 0), _NO_DUTY, 0)


def _first_claim(player: Player, duty: Duty, now: float) -> Claim:
    return next(claim for claim, rule in CLAIMS.items() if rule.applies(player, duty, now))
