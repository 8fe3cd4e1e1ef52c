"""The one function that decides. `diff` prints its plan; `apply` and `serve` carry it out."""

from collections.abc import Mapping, Set
from dataclasses import replace

from reconciler.model.actions import (
    Action,
    JoinGuild,
    Logout,
    Outfit,
)
from reconciler.model.in_flight import InFlight
from reconciler.model.inventory import Inventory
from reconciler.model.plan import Plan, PoolCount
from reconciler.model.realm import PoolId
from reconciler.model.teams import AnyPool
from reconciler.model.world import Observed
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.carryover import Carryover
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.defectors import plan_defectors
from reconciler.plan.population.guilds import GuildPlanner
from reconciler.plan.population.identities import plan_identities
from reconciler.plan.population.pools import plan_pools
from reconciler.plan.population.records import evict_ghosts, levels_gained, tidy_records
from reconciler.plan.population.targets import Goal, goals
from reconciler.plan.population.teams import TeamPlanner
from reconciler.plan.queues.service import plan_queues
from reconciler.plan.realm_wide import plan_hooks, plan_protection, plan_zones
from reconciler.plan.routine.schedule import plan_routine
from reconciler.plan.safety import guards, stalls
from reconciler.plan.safety.backups import with_backups
from reconciler.plan.safety.capabilities import within_reach
from reconciler.plan.safety.gate import pass_guards
from reconciler.plan.settled import unless_settled


def plan(
    desired: DesiredState,
    observed: Observed,
    inventory: Inventory,
    in_flight: InFlight,
    now: float,
    carryover: Carryover | None = None,
) -> Plan:
    """Given the `carryover` of the last pass, it comes to the same plan with less work."""
    whole = _plan(desired, observed, inventory, in_flight, now, carryover or Carryover())
    return with_backups(whole, inventory, observed.live)


def _plan(
    desired: DesiredState,
    observed: Observed,
    inventory: Inventory,
    in_flight: InFlight,
    now: float,
    carryover: Carryover,
) -> Plan:
    census = carryover.begin(observed, inventory, in_flight, now)
    applied = inventory.applied.digest if inventory.applied else ""
    wanted = goals(desired, census, now)
    empty = Plan(
        guards.short_id(applied, desired.digest),
        desired.artifact.revision.id,
        _count(census, wanted),
        desired.realm.loader.step_ms,
        unseen=census.live.unseen,
    )
    stall = stalls.stall(census, inventory)
    if stall and stall.id not in inventory.approvals:
        return replace(empty, stall=stall, missing=stalls.missing(census))
    haunted = stall is not None and stalls.is_haunted(census, in_flight)
    records: list[Action] = stalls.accept_losses(census, inventory) if stall and not haunted else []

    def build(realm: DesiredState, spared: Set[str]) -> PlanBuilder:
        its_goals = wanted if realm is desired else goals(realm, census, now)
        builder = PlanBuilder(realm, census, in_flight, now, carryover=carryover)
        return _build(builder, inventory, its_goals, spared)

    builder, hold, recent = pass_guards(desired, inventory, empty.id, build)
    evict_ghosts(builder, alone=haunted)
    records += [] if haunted else tidy_records(builder)
    builder.actions, out_of_reach = within_reach(builder.actions, census.live)
    routine = plan_routine(builder, inventory)
    chores, chores_out_of_reach = within_reach([*builder.urgent, *routine.actions], census.live)
    gained = levels_gained(builder)
    # Accepting a stall takes the lost bots out of the census.
    if not stall:
        carryover.finish()
    return replace(
        empty,
        pools={**empty.pools, **builder.team_pools},
        teams=builder.teams,
        guilds=builder.guilds,
        actions=builder.actions,
        routine=[*records, *gained, *chores],
        zones=routine.zones,
        idle_bots=routine.idle_bots,
        notes=builder.notes,
        warnings=builder.warnings,
        routine_notes=builder.routine_notes,
        queues=builder.queues,
        pool_memory=builder.pool_memory,
        blocked=[*out_of_reach, *builder.blocked, *chores_out_of_reach],
        hold=hold,
        interval_ms=builder.desired.realm.loader.step_ms,
        recent=recent,
        accepted_stall=stall.id if stall else None,
        missing=stalls.missing(census),
    )


def _count(census: Census, wanted: Mapping[PoolId, Goal]) -> dict[AnyPool, PoolCount]:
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
    unless_settled(builder, plan_protection, (), lambda: plan_protection(builder))
    plan_hooks(builder, inventory)
    plan_zones(builder, inventory)
    teams = TeamPlanner(builder, inventory)
    plan_identities(builder, spared, teams.called)
    teams.plan()
    plan_defectors(builder)
    plan_queues(builder, inventory)
    plan_pools(builder, inventory, wanted)
    GuildPlanner(builder).plan()
    # What needs a bot in the world can wait for its next login, and mustn't hold up its logout.
    if leaving := {action.key for action in builder.actions if isinstance(action, Logout)}:
        builder.actions = [
            x
            for x in builder.actions
            if not (x.key in leaving and isinstance(x, Outfit | JoinGuild))
        ]
    return builder
