"""Who may not be logged out now, whatever the reason for it: a player would be left short."""

from reconciler.model.world import Player
from reconciler.plan.claims import CLAIMS, HUMAN_CLAIMS, Claim, claim_on

#: The maps of the battlegrounds and of the arenas.
BATTLE_MAPS = frozenset({30, 489, 529, 566, 607, 628, 559, 562, 572, 617, 618})


def must_stay(player: Player) -> str | None:
    """Why, in words that follow its name."""
    claim = claim_on(player)
    if claim is Claim.HUMAN_GROUP:
        return "is in a human's group"
    if player.map in BATTLE_MAPS:
        return "is in a battleground"
    return f"is held by {CLAIMS[claim].holder}" if claim in HUMAN_CLAIMS else None
