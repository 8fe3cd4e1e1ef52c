"""What moves an inferred relationship, and what a relationship then decides."""

from typing import NamedTuple

from reconciler.residents.topics import RUDE

#: From here a resident greets a human; from there it is curt; and from there it won't group.
FRIEND, FOE, GRUDGE = 0.4, -0.2, -0.5


class Warmth(NamedTuple):
    """Closes `share` of the distance to `limit`, unless the relationship is already past that."""

    share: float
    note: str
    limit: float = 1.0
    #: A flood of whispers makes no friend.
    every_s: float = 60
    lowers: bool = False


INSULTED = Warmth(0.25, "has been rude to me", -1, 5, lowers=True)
# A kick is also how players send a bot home, so kicks alone never add up to a grudge.
KICKED = Warmth(0.15, "threw me out of a group", -0.45, lowers=True)
LEFT_DEAD = Warmth(0.25, "left me lying dead", -0.7, lowers=True)
TOGETHER = Warmth(0.03, "has spent time with me", every_s=240)
FOUGHT_BESIDE = Warmth(0.08, "has fought beside me")
RAISED = Warmth(0.1, "saw me raised from the dead", every_s=600)
_KIND_WORDS = Warmth(0.06, "has been kind to me")

BY_TOPIC = {
    RUDE: INSULTED,
    "apology": Warmth(0.4, "has said sorry", 0, 600),
    **dict.fromkeys(("thanks", "praise", "congratulation"), _KIND_WORDS),
}
