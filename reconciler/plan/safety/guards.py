"""What stops a plan: a file change beyond its limits, or databases that aren't as we left them."""

import hashlib
from collections import Counter

from reconciler.model.actions import Logout
from reconciler.model.inventory import Bot, Inventory
from reconciler.model.plan import Stall
from reconciler.model.realm import Lifecycle
from reconciler.model.world import BOT
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.census import Census

#: Below this many bots online, a percentage says little.
GUARDED_FROM = 10
_MASS_LOSS_PERCENT = 30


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


def lost(census: Census) -> list[Bot]:
    """Not the retired, whose records are kept whatever became of their characters."""
    return sorted(b for b in (*census.gone.values(), *census.altered.values()) if not b.retired)


def strange_accounts(census: Census, inventory: Inventory) -> list[str]:
    return sorted(census.roster.marked_accounts.keys() - inventory.accounts.keys())


def stall(census: Census, inventory: Inventory) -> Stall | None:
    missing = lost(census)
    strangers = strange_accounts(census, inventory)
    known = len(missing) + len(census.owned)
    if missing and not census.roster.characters:
        reason = "RosterEmpty"
        message = f"the characters table reads empty, and {known} of ours should be in it"
    elif len(missing) >= GUARDED_FROM and len(missing) * 100 > _MASS_LOSS_PERCENT * known:
        reason = "RosterChanged"
        message = f"{len(missing)} of our {known} characters are missing or have changed hands"
    elif strangers:
        reason = "RestoredBackup"
        message = (
            f"{len(strangers)} of this realm's accounts, such as {strangers[0]}, are unknown to "
            "the store, so it was probably restored from an older backup"
        )
    else:
        return None
    id_ = short_id(reason, *sorted(f"{bot.key} {bot.created}" for bot in missing), *strangers)
    hint = (
        "check REALMCTL_CHARACTERS_DB or restore the right backup; to accept the databases as they "
        f"are and make up what is missing, run `realmctl approve {id_}`"
    )
    return Stall(id_, reason, message, hint)
