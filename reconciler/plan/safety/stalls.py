"""Stops a plan when the databases aren't as we left them, until the operator accepts them."""

from reconciler.model.actions import Acknowledge, Action, Evict, Forget
from reconciler.model.in_flight import InFlight
from reconciler.model.inventory import Account, Bot, Inventory
from reconciler.model.plan import Stall
from reconciler.model.world import Character
from reconciler.plan.census import Census
from reconciler.plan.safety.guards import GUARDED_FROM, short_id

_MASS_LOSS_PERCENT = 30
_CHECK = "check REALMCTL_CHARACTERS_DB or restore the right backup"


def lost(census: Census) -> list[Bot]:
    """Not the retired, whose records are kept whatever became of their characters."""
    return sorted(b for b in (*census.gone.values(), *census.altered.values()) if not b.retired)


def missing(census: Census) -> list[str]:
    return sorted(key for key, bot in census.gone.items() if not bot.retired)


def strange_accounts(census: Census, inventory: Inventory) -> list[str]:
    return sorted(census.roster.marked_accounts.keys() - inventory.accounts.keys())


def stall(census: Census, inventory: Inventory) -> Stall | None:
    gone, strangers = lost(census), strange_accounts(census, inventory)
    strays, orphaned = _strays(census, inventory), _lost_accounts(census, inventory)
    known, check = len(gone) + len(census.owned), _CHECK
    if gone and not census.roster.characters:
        reason = "RosterEmpty"
        message = f"the characters table reads empty, and {known} of ours should be in it"
    elif len(gone) >= GUARDED_FROM and len(gone) * 100 > _MASS_LOSS_PERCENT * known:
        reason = "RosterChanged"
        message = f"{len(gone)} of our {known} characters are missing or have changed hands"
    elif strangers:
        reason = "RestoredBackup"
        message = (
            f"{len(strangers)} of this realm's accounts, such as {strangers[0]}, are unknown to "
            "the store, so it was probably restored from an older backup"
        )
    elif orphaned:
        reason = "AccountsMissing"
        message = (
            f"{len(orphaned)} of this realm's accounts, such as {orphaned[0].name}, are not in the "
            "auth database, so whoever gets their ids next gets their characters"
        )
        check = "check REALMCTL_AUTH_DB or restore the right backup"
    elif strays:
        reason = "RestoredBackup"
        message = (
            f"{len(strays)} of the characters on this realm's accounts, such as {strays[0].name}, "
            "are unknown to the store, so one of the two was probably restored from a backup"
        )
        check = "restore the right backup, or take them back with `realmctl adopt`"
    else:
        return None
    id_ = short_id(
        reason,
        *sorted(f"{bot.key} {bot.created}" for bot in gone),
        *strangers,
        *(account.name for account in orphaned),
        *(f"{row.guid} {row.created}" for row in strays),
    )
    hint = (
        f"{check}; to accept the databases as they are and make up what is missing, "
        f"run `realmctl approve {id_}`"
    )
    return Stall(id_, reason, message, hint)


def is_haunted(census: Census, in_flight: InFlight) -> bool:
    """Losses are accepted all at once, and a bot that is forgotten can't be logged out any more."""
    doing = in_flight.operations
    return any(doing.get(bot.key) != "logout" for bot in census.ghosts) or (
        Evict.kind in doing.values()
    )


def accept_losses(census: Census, inventory: Inventory) -> list[Action]:
    reason = "the operator accepted the databases as they are"
    gone = lost(census)
    for bot in gone:
        (census.gone if bot.key in census.gone else census.altered).pop(bot.key)
    marked = census.roster.marked_accounts
    shared = {row.account for row in _strays(census, inventory)}
    accounts = {
        **{name: marked[name] for name in strange_accounts(census, inventory)},
        **{each.name: each.id or 0 for each in _lost_accounts(census, inventory)},
        **{each.name: each.id or 0 for each in inventory.accounts.values() if each.id in shared},
    }
    return [
        *(Forget(bot.key, bot.name, bot.pool, reason) for bot in gone),
        *(Acknowledge(f"account:{name}", name, None, reason, i) for name, i in accounts.items()),
    ]


def _strays(census: Census, inventory: Inventory) -> list[Character]:
    """An account that has been acknowledged since the roster was read is in use no more."""
    if not census.roster.strays:
        return []
    in_use = {account.id for account in inventory.accounts.values() if account.faction}
    return sorted(row for row in census.roster.strays if row.account in in_use)


def _lost_accounts(census: Census, inventory: Inventory) -> list[Account]:
    accounts = (inventory.accounts.get(name) for name in sorted(census.roster.lost_accounts))
    return [account for account in accounts if account and account.faction]
