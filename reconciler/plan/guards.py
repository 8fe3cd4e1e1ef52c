"""What stops a plan: a file change beyond its limits, or databases that aren't as we left them."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

from reconciler.model.actions import Action, Delete, Logout
from reconciler.model.inventory import Bot, Inventory
from reconciler.model.plan import Stall
from reconciler.model.realm import Guards
from reconciler.model.world import BOT
from reconciler.plan.census import Census

#: Below this many bots online, a percentage says little.
GUARDED_FROM = 10
_MASS_LOSS_PERCENT = 30


def short_id(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]


def breaches(
    guards: Guards, census: Census, proposed: Sequence[Action], exempt: Sequence[Action]
) -> list[str]:
    """`exempt` is what the applied realm would do anyway, by its schedules and rotation."""
    online = sum(player.flags & BOT for player in census.online.values())
    logouts = (_logouts(proposed) - _logouts(exempt)).total()
    deletes = len(_deletes(proposed, census) - _deletes(exempt, census))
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


def _logouts(actions: Iterable[Action]) -> Counter[str]:
    # Which of a pool's bots leave depends on its weights, so only their number is compared.
    return Counter(x.pool or x.key for x in actions if isinstance(x, Logout))


def _deletes(actions: Iterable[Action], census: Census) -> set[str]:
    keys = (x.key for x in actions if isinstance(x, Delete) and x.pool is None)
    return {key for key in keys if not census.owned[key].misnamed}


def strange_accounts(census: Census, inventory: Inventory) -> list[str]:
    return sorted(census.roster.marked_accounts.keys() - inventory.accounts.keys())


def stall(census: Census, inventory: Inventory) -> Stall | None:
    lost: list[Bot] = [*census.gone.values(), *census.altered.values()]
    strangers = strange_accounts(census, inventory)
    known = len(lost) + len(census.owned)
    if lost and not census.roster.characters:
        reason = "RosterEmpty"
        message = f"the characters table reads empty, and {known} of ours should be in it"
    elif len(lost) >= GUARDED_FROM and len(lost) * 100 > _MASS_LOSS_PERCENT * known:
        reason = "RosterChanged"
        message = f"{len(lost)} of our {known} characters are missing or have changed hands"
    elif strangers:
        reason = "RestoredBackup"
        message = (
            f"{len(strangers)} of this realm's accounts, such as {strangers[0]}, are unknown to "
            "the store, so it was probably restored from an older backup"
        )
    else:
        return None
    id_ = short_id(reason, *sorted(f"{bot.key} {bot.created}" for bot in lost), *strangers)
    hint = (
        "check REALMCTL_CHARACTERS_DB or restore the right backup; to accept the databases as they "
        f"are and make up what is missing, run `realmctl approve {id_}`"
    )
    return Stall(id_, reason, message, hint)
