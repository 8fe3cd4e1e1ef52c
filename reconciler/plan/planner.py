"""The one function that decides. `diff` prints its plan; `apply` and `serve` carry it out."""

from collections.abc import Mapping, Set
from dataclasses import replace

from reconciler.model.actions import (
    Acknowledge,
    Action,
    Create,
    Forget,
    JoinGuild,
    Login,
    Logout,
    NoteLevel,
    Outfit,
)
from reconciler.model.in_flight import InFlight
from reconciler.model.inventory import Bot, Inventory
from reconciler.model.plan import HELD_EARLIER, Blocked, Hold, Plan, PoolCount
from reconciler.model.realm import PoolId
from reconciler.model.server_build import GET_BOT_CALLS
from reconciler.model.world import Observed
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.identities import IN_THE_WORLD, plan_identities
from reconciler.plan.population.pools import PoolPlanner
from reconciler.plan.population.targets import Goal, goals
from reconciler.plan.realm_wide import plan_hooks, plan_protection, plan_zones
from reconciler.plan.routine.schedule import plan_routine
from reconciler.plan.safety import guards
from reconciler.plan.safety.holding import applied_state, more_generous, while_held

NO_BINDINGS = "this build of ALE has no Playerbots bindings, so it can't log in a bot"
REBUILD = GET_BOT_CALLS
_NAMED_IN_A_NOTE = 5


def plan(
    desired: DesiredState, observed: Observed, inventory: Inventory, in_flight: InFlight, now: float
) -> Plan:
    erasing = {key for key, kind in in_flight.operations.items() if kind == "delete"}
    census = Census(inventory.bots.values(), observed, erasing)
    applied = inventory.applied.digest if inventory.applied else ""
    wanted = goals(desired, census, now)
    empty = Plan(
        guards.short_id(applied, desired.digest),
        desired.artifact.revision.id,
        _count(census, wanted),
        desired.realm.loader.interval_ms,
    )
    records: list[Action] = []
    if stall := guards.stall(census, inventory):
        if stall.id not in inventory.approvals:
            return replace(empty, stall=stall)
        records = _accept_losses(census, inventory)
    builder = _build(PlanBuilder(desired, census, in_flight, now), inventory, wanted)
    hold = None
    if applied != desired.digest and empty.id not in inventory.approvals:
        builder, hold = _guard(builder, inventory, wanted, was_held=inventory.held == empty.id)
    records += _tidy_records(builder)
    _block_logins_without_bindings(builder)
    routine = plan_routine(builder, inventory)
    return replace(
        empty,
        actions=builder.actions,
        routine=[*records, *_levels_gained(builder), *routine.actions],
        zones=routine.zones,
        idle_bots=routine.idle_bots,
        notes=builder.notes,
        blocked=builder.blocked,
        hold=hold,
    )


def _count(census: Census, wanted: Mapping[PoolId, Goal]) -> dict[PoolId, PoolCount]:
    return {
        pool: PoolCount(
            goal.target,
            census.online_in[pool],
            len(census.pools[pool]),
        )
        for pool, goal in wanted.items()
    }


def _build(
    builder: PlanBuilder,
    inventory: Inventory,
    wanted: Mapping[PoolId, Goal],
    spared: Set[str] = frozenset(),
) -> PlanBuilder:
    plan_protection(builder)
    plan_hooks(builder, inventory)
    plan_zones(builder, inventory)
    plan_identities(builder, spared)
    for pool, goal in wanted.items():
        PoolPlanner(builder, pool, goal, inventory.ordinals.get(pool, 0)).plan()
    # What needs a bot in the world can wait for its next login, and mustn't hold up its logout.
    if leaving := {action.key for action in builder.actions if isinstance(action, Logout)}:
        builder.actions = [
            x
            for x in builder.actions
            if not (x.key in leaving and isinstance(x, Outfit | JoinGuild))
        ]
    return builder


def _guard(
    proposed: PlanBuilder, inventory: Inventory, wanted: Mapping[PoolId, Goal], *, was_held: bool
) -> tuple[PlanBuilder, Hold | None]:
    desired, census, now = proposed.desired, proposed.census, proposed.now
    # Reading the applied realm costs as much as reading the file, so first assume the worst.
    if not (was_held or guards.breaches(proposed, None)):
        return proposed, None
    before = applied_state(inventory.applied)
    old_goals = goals(before, census, now)
    exempt = _build(PlanBuilder(before, census, proposed.in_flight, now), inventory, old_goals)
    reasons = guards.breaches(proposed, exempt if inventory.applied else None)
    if not (reasons or was_held):
        return proposed, None

    kept = {pool: more_generous(goal, old_goals[pool]) for pool, goal in wanted.items()}
    # The applied realm says nothing of these, so they stay as they are.
    spared = {
        bot.key
        for bot in census.pools[None]
        if bot.key not in before.identities
        and (
            bot.key not in desired.identities
            or desired.identities[bot.key].state not in IN_THE_WORLD
        )
    }
    meanwhile = PlanBuilder(while_held(desired, inventory.applied), census, proposed.in_flight, now)
    harmless = _build(meanwhile, inventory, kept, spared)
    going_on = {(type(action), action.key) for action in harmless.actions}
    held = [
        action
        for action in proposed.actions
        if not isinstance(action, Create) and (type(action), action.key) not in going_on
    ]
    return harmless, Hold(reasons or [HELD_EARLIER], held)


def _accept_losses(census: Census, inventory: Inventory) -> list[Action]:
    reason = "the operator accepted the databases as they are"
    lost = guards.lost(census)
    for bot in lost:
        (census.gone if bot.key in census.gone else census.altered).pop(bot.key)
    accounts = census.roster.marked_accounts
    return [
        *(Forget(bot.key, bot.name, bot.pool, reason) for bot in lost),
        *(
            Acknowledge(f"account:{name}", name, None, reason, accounts[name])
            for name in guards.strange_accounts(census, inventory)
        ),
    ]


def _tidy_records(builder: PlanBuilder) -> list[Action]:
    """Reports characters that are ours no more, and forgets those that can't come back."""
    census, operations = builder.census, builder.in_flight.operations
    altered = sorted(bot.name for bot in census.altered.values())
    gone = sorted(bot for bot in census.gone.values() if not bot.retired)
    for names, what in (
        (altered, "renamed, moved or deleted by someone else, and left alone"),
        ([bot.name for bot in gone], "gone from the database; whoever has the guid is left alone"),
    ):
        if names:
            more = f" and {len(names) - _NAMED_IN_A_NOTE} more" * (len(names) > _NAMED_IN_A_NOTE)
            builder.notes.append(
                f"not ours any more: {', '.join(names[:_NAMED_IN_A_NOTE])}{more} ({what})"
            )
    unwanted = sorted(bot for bot in census.reserved.values() if bot.pool is None)
    if not (gone or unwanted):
        return []
    remade = {action.key for action in builder.actions}
    return [
        Forget(bot.key, bot.name, bot.pool, _why_forgotten(bot))
        for bot in (*gone, *unwanted)
        if bot.key not in remade and bot.key not in operations
    ]


def _levels_gained(builder: PlanBuilder) -> list[Action]:
    """Kept current, so that fixing a pool's level again holds each bot where it is."""
    census = builder.census
    free = [pool_id for pool_id, pool in builder.desired.pools.items() if not pool.fixed_level]
    gained = [
        (bot, player.level)
        for pool_id in free
        for bot in census.pools[pool_id]
        if (player := census.online.get(bot.key)) and player.level != bot.blueprint.level
    ]
    return [
        NoteLevel(bot.key, bot.name, bot.pool, "its pool's level is not fixed", level)
        for bot, level in sorted(gained)
        if "level" not in bot.owed
    ]


def _why_forgotten(bot: Bot) -> str:
    return "it was never made" if bot.guid is None else "its character is gone from the database"


def _block_logins_without_bindings(builder: PlanBuilder) -> None:
    if builder.census.live.can_log_in:
        return
    stranded: set[str] = set()
    possible = []
    for action in builder.actions:
        if isinstance(action, Login):
            stranded.add(action.key)
        elif action.key not in stranded:
            possible.append(action)
    builder.actions = possible
    if stranded:
        builder.blocked.insert(0, Blocked(f"{len(stranded)} logins", NO_BINDINGS, REBUILD))
