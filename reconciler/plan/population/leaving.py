"""Who may not be logged out now, whatever the reason for it: a player would be left short."""

from reconciler.model.world import BATTLE_MAPS, Player
from reconciler.plan.claims import CLAIMS, HUMAN_CLAIMS, Claim, claim_on


def must_stay(player: Player) -> str | None:
    """Why, in words that follow its name."""
    claim = claim_on(player)
    if claim is Claim.HUMAN_GROUP:
        return "is in a human's group"
    if player.map in BATTLE_MAPS:
        return "is in a battleground"
    return f"is held by {CLAIMS[claim].holder}" if claim in HUMAN_CLAIMS else None
