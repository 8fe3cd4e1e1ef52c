"""Which bots humans would meet first, and so which come first."""

from collections.abc import Callable

from reconciler.engine.loop.session import Session
from reconciler.model.actions import Action, Create, Login

_PEERS_WITHIN_LEVELS = 3
_IN_THE_ZONE, _IN_THE_GUILD, _OF_THE_LEVEL = range(3)


def near_humans(session: Session) -> Callable[[Action], int | None]:
    """Ranks a step, the lowest first. None is for one that no human is waiting to see."""
    humans = session.live.humans
    zones = {human.zone for human in humans}
    guilds = {human.guild for human in humans if human.guild}
    apart = range(-_PEERS_WITHIN_LEVELS, _PEERS_WITHIN_LEVELS + 1)
    levels = {human.level + by for human in humans for by in apart}

    def rank(action: Action) -> int | None:
        if isinstance(action, Create):
            return _OF_THE_LEVEL if action.blueprint.level in levels else None
        bot = session.ledger.bots.get(action.key) if isinstance(action, Login) else None
        row = session.characters.get(bot.guid or 0) if bot else None
        if row is None:
            return None
        if row.zone in zones:
            return _IN_THE_ZONE
        if row.guild in guilds:
            return _IN_THE_GUILD
        return _OF_THE_LEVEL if row.level in levels else None

    return rank
