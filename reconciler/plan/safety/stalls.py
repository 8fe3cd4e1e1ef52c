"""Stops a plan when the databases aren't as we left them, until the operator accepts them."""

from reconciler.model.actions import Acknowledge, Action, Forget
from reconciler.model.inventory import Bot, Inventory
from reconciler.model.plan import Stall
from reconciler.plan.census import Census
from reconciler.plan.safety.guards import GUARDED_FROM, short_id

_MASS_LOSS_PERCENT = 30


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


def accept_losses(census: Census, inventory: Inventory) -> list[Action]:
    reason = "the operator accepted the databases as they are"
    missing = lost(census)
    for bot in missing:
        (census.gone if bot.key in census.gone else census.altered).pop(bot.key)
    accounts = census.roster.marked_accounts
    return [
        *(Forget(bot.key, bot.name, bot.pool, reason) for bot in missing),
        *(
            Acknowledge(f"account:{name}", name, None, reason, accounts[name])
            for name in strange_accounts(census, inventory)
        ),
    ]
