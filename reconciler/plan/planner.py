"""The one function that decides. `diff` prints its plan; `apply` and `serve` carry it out."""

from collections.abc import Mapping, Set
from dataclasses import replace

from reconciler.model.actions import (
    Action,
    Create,
    JoinGuild,
    Logout,
    Outfit,
)
from reconciler.model.in_flight import InFlight
from reconciler.model.inventory import Inventory
from reconciler.model.plan import HELD_EARLIER, Hold, Plan, PoolCount
from reconciler.model.realm import PoolId
from reconciler.model.world import Observed
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.identities import IN_THE_WORLD, plan_identities
from reconciler.plan.population.pools import PoolPlanner
from reconciler.plan.population.records import levels_gained, tidy_records
from reconciler.plan.population.targets import Goal, goals
from reconciler.plan.realm_wide import plan_hooks, plan_protection, plan_zones
from reconciler.plan.routine.schedule import plan_routine
from reconciler.plan.safety import guards, stalls
from reconciler.plan.safety.capabilities import within_reach
from reconciler.plan.safety.holding import applied_state, more_generous, while_held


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
    if stall := stalls.stall(census, inventory):
        if stall.id not in inventory.approvals:
            return replace(empty, stall=stall)
        records = stalls.accept_losses(census, inventory)
    builder = _build(PlanBuilder(desired, census, in_flight, now), inventory, wanted)
    hold = None
    if applied != desired.digest and empty.id not in inventory.approvals:
        builder, hold = _guard(builder, inventory, wanted, was_held=inventory.held == empty.id)
    records += tidy_records(builder)
    builder.actions, out_of_reach = within_reach(builder.actions, census.live)
    routine = plan_routine(builder, inventory)
    chores, chores_out_of_reach = within_reach(routine.actions, census.live)
    return replace(
        empty,
        actions=builder.actions,
        routine=[*records, *levels_gained(builder), *chores],
        zones=routine.zones,
        idle_bots=routine.idle_bots,
        notes=builder.notes,
        blocked=[*out_of_reach, *builder.blocked, *chores_out_of_reach],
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
