"""Which steps need a backup first, and what a plan says of backups and of restores under way."""

from dataclasses import replace

from reconciler.model.actions import Action, Delete, Demote, Maintain, Outfit, Retire
from reconciler.model.backup import BackUp, Loss
from reconciler.model.inventory import Bot, Inventory
from reconciler.model.plan import Blocked, Plan
from reconciler.model.server_build import UPGRADE_SCRIPT
from reconciler.model.world import Live
from reconciler.plan.desired import DesiredState

#: No other action can cost a character anything.
MAY_LOSE = (Delete, Retire, Demote, Outfit, Maintain)

_NAMED_IN_A_NOTE = 5


def is_kept(bot: Bot) -> bool:
    """Not one that was made to be thrown away, or that could never log in."""
    return not bot.misnamed and (bot.adopted or not (bot.pool and bot.pool.temporary))


def loss_in(action: Action, bot: Bot, level: int, desired: DesiredState) -> Loss | None:
    """What that step takes from a bot of that level, if it is to be backed up for it."""
    if not is_kept(bot):
        return None
    if isinstance(action, Delete):
        return Loss.ERASED
    if isinstance(action, Retire):
        return Loss.RETIRED
    sets_level = "level" in bot.owed if isinstance(action, Outfit) else desired.holds_level(bot)
    lowers = sets_level and desired.intended_level(bot, level) < level
    return Loss.LEVELS if lowers or isinstance(action, Demote) else None


def can_back_up(live: Live) -> bool:
    """Until the script has ever been heard, it is taken to be the one that we ship."""
    operations = live.operations or live.last_operations
    return operations is None or BackUp.needs in operations


def with_backups(plan: Plan, inventory: Inventory, live: Live) -> Plan:
    plan = _beside_restores(plan, inventory) if inventory.restoring else plan
    losing = {
        action.key: action.name
        for action in (*plan.actions, *(plan.hold.actions if plan.hold else ()))
        if action.irreversible
        and isinstance(action, MAY_LOSE)
        and (bot := inventory.bots.get(action.key))
        and is_kept(bot)
    }
    if not losing:
        return plan
    if can_back_up(live):
        return replace(plan, backed_up=frozenset(losing))
    names = sorted(losing.values())
    more = f" and {len(names) - _NAMED_IN_A_NOTE} more" * (len(names) > _NAMED_IN_A_NOTE)
    note = (
        f"no backup is made of {', '.join(names[:_NAMED_IN_A_NOTE])}{more}: the Lua script"
        f"{'' if live.operations else ', as last seen,'} can't back up. To have one, "
        f"{UPGRADE_SCRIPT}"
    )
    return replace(plan, notes=[*plan.notes, note])


def _beside_restores(plan: Plan, inventory: Inventory) -> Plan:
    """Nothing else is done to a character until it is back. Its pool waits those few seconds, or
    another bot would take its place."""
    keys, restores = inventory.restoring.keys(), inventory.restoring.values()
    pools = {each.key.partition("#")[0] for each in restores if not each.problem}
    hint = "it goes on by itself once that is put right"
    return replace(
        plan,
        actions=[x for x in plan.actions if keys.isdisjoint(x.subjects) and x.pool not in pools],
        routine=[action for action in plan.routine if keys.isdisjoint(action.subjects)],
        notes=[
            *plan.notes,
            *(f"{each.name} is being restored" for each in restores if not each.problem),
        ],
        blocked=[
            *plan.blocked,
            *(
                Blocked(each.name, f"its restore waits: {each.problem}", hint)
                for each in restores
                if each.problem
            ),
        ],
    )
