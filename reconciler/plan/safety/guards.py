"""Judges a change of the realm file against the limits under `guards`."""

import hashlib
from collections import Counter

from reconciler.model.actions import Logout
from reconciler.model.realm import Lifecycle
from reconciler.model.world import BOT
from reconciler.plan.builder import PlanBuilder

#: Below this many bots online, a percentage says little.
GUARDED_FROM = 10


def short_id(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]


def breaches(proposed: PlanBuilder, applied: PlanBuilder | None) -> list[str]:
    """Judges only what the applied realm would not do anyway, by its schedules and rotation."""
    guards, census = proposed.desired.realm.guards, proposed.census
    leaving, doomed = _logouts(proposed), _doomed(proposed)
    if applied:
        leaving, doomed = leaving - _logouts(applied), doomed - _doomed(applied)
    logouts, deletes = leaving.total(), len(doomed)
    online = sum(player.flags & BOT for player in census.online.values())
    found = []
    if online >= GUARDED_FROM and logouts * 100 > guards.max_logout_percent * online:
        found.append(
            f"the change logs out {logouts} of {online} online bots ({logouts / online:.0%}), "
            f"and max_logout_percent is {guards.max_logout_percent:g}"
        )
    if deletes > guards.max_deletes:
        what = "character" if deletes == 1 else "characters"
        found.append(
            f"the change deletes {deletes} {what}, and max_deletes is {guards.max_deletes}"
        )
    return found


def _logouts(builder: PlanBuilder) -> Counter[str]:
    # Which of a pool's bots leave depends on its weights, so only their number is compared.
    return Counter(x.pool or x.key for x in builder.actions if isinstance(x, Logout))


def _doomed(builder: PlanBuilder) -> set[str]:
    """By the file, not by this plan: an erase that has to wait must not get past the guard."""
    census = builder.census
    return {
        name
        for name, identity in builder.desired.identities.items()
        if identity.state is Lifecycle.DELETED
        and (bot := census.owned.get(name) or census.altered.get(name))
        and not (bot.retired or bot.misnamed)
    }
