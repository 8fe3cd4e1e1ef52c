"""The Dungeon Finder: humans are put together first, and bots get the places that are left."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from reconciler.model.catalog import Levels, Role
from reconciler.model.queue_actions import Enlist
from reconciler.model.queues import A_DUNGEON, ROLE_BITS, Choice, DungeonCall, QueueReport
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.queues.vacancies import (
    Demand,
    Release,
    Serving,
    Vacancy,
    beyond_reach,
    levels_of,
    names_of,
    nearest_in,
)

_PARTY = Counter({Role.TANK: 1, Role.HEALER: 1, Role.DAMAGE: 3})
_A_ROLE = {Role.TANK: "a tank", Role.HEALER: "a healer", Role.DAMAGE: "a damage dealer"}
#: How far a bot's level may be from the humans'.
_LEVELS_APART = 2
#: The game matches a whole party at once. If it has not by now, it never will match these.
_JAMMED_S = 20

_Party = list[DungeonCall]


def dungeon_demands(
    builder: PlanBuilder, calls: Sequence[DungeonCall], serving: Sequence[Serving]
) -> Iterator[Demand]:
    queued = [each for each in serving if each.post.state == "queued"]
    for party in _parties(calls):
        demand = _demand(builder, party)
        humans = {guid for call in party for guid in call.humans}
        demand.kept += [each for each in serving if each.post.human in humans]
        if party[0].state == "queued":
            _fill(builder, party, demand, queued)
        elif party[0].state == "running":
            _replace(builder, party[0], demand)
        yield demand


def _parties(calls: Sequence[DungeonCall]) -> list[_Party]:
    """Those who have waited longest come first, as in the game's own matching."""
    parties: list[_Party] = []
    for call in sorted(calls, key=lambda call: (call.since, call.humans)):
        if party := next((party for party in parties if _could_match([*party, call])), None):
            party.append(call)
        else:
            parties.append([call])
    return parties


def _could_match(party: _Party) -> bool:
    humans = {guid for call in party for guid in call.humans}
    return (
        all(call.state == "queued" and call.faction is party[0].faction for call in party)
        and sum(call.matched for call in party) < 2
        and not any(humans.intersection(call.avoids) for call in party)
        and bool(_common_dungeons(party))
        and _open_roles(party) is not None
    )


def _common_dungeons(party: _Party) -> list[Choice]:
    return [each for each in party[0].dungeons if all(each in call.dungeons for call in party)]


def _open_roles(party: _Party) -> Counter[Role] | None:
    """None if they make no party. A human who offers to tank or to heal is taken up on it."""
    members = [roles for call in party for roles in call.roles]
    if len(members) > _PARTY.total():
        return None
    offers = [
        [role for role, bit in ROLE_BITS.items() if roles & bit] or list(Role) for roles in members
    ]
    ways = (Counter(roles) for roles in product(*offers))
    return next((_PARTY - taken for taken in ways if taken <= _PARTY), None)


def _demand(builder: PlanBuilder, party: _Party) -> Demand:
    first = party[0]
    humans = names_of((guid for call in party for guid in call.humans), builder.census.live)
    since = first.since if first.state in ("queued", "proposed") else None
    return Demand(QueueReport("dungeon", first.name or A_DUNGEON, humans, since), first.since)


def _replace(builder: PlanBuilder, call: DungeonCall, demand: Demand) -> None:
    """A group with none of our bots is left to ask the Dungeon Finder itself."""
    census = builder.census
    if len(call.members) == _PARTY.total() and all(x in census.live.players for x in call.members):
        return
    ours = [guid for guid in call.members if guid in census.guids and guid not in call.humans]
    gone = [guid for guid in ours if guid not in census.live.players]
    roles = tuple(r for guid, r in zip(call.members, call.roles, strict=False) if guid not in gone)
    if ours:
        _fill(builder, [replace(call, roles=roles)], demand, [])
    # The role is no matter to the game: any that is gone makes room.
    for index, (vacancy, guid) in enumerate(zip(demand.vacancies, gone, strict=False)):
        demand.vacancies[index] = vacancy._replace(order=replace(vacancy.order, instead_of=guid))


def _fill(builder: PlanBuilder, party: _Party, demand: Demand, queued: list[Serving]) -> None:
    """Takes the bots that it keeps out of `queued`."""
    desired, first = builder.desired, party[0]
    humans = tuple(guid for call in party for guid in call.humans)
    open_roles, human_levels = _open_roles(party), levels_of(humans, builder.census.live)
    if not (open_roles and human_levels):
        return
    if not desired.realm.queues.dungeon_finder:
        demand.refuse("`queues.dungeon_finder` is off")
        return
    choices = [x for x in _common_dungeons(party) if x.expansion <= desired.era.era.expansion]
    levels = _levels(choices, human_levels, desired.level_cap)
    if levels is None:
        demand.refuse(beyond_reach(desired))
        return
    dungeons, waiting = [choice.id for choice in choices], list[Serving]()
    for each in list(queued):
        role, shared = each.post.role, [id_ for id_ in dungeons if id_ in each.post.dungeons]
        fits = each.bot.faction is first.faction and levels.low <= each.level <= levels.high
        if fits and shared and role and open_roles[role]:
            open_roles[role] -= 1
            dungeons = shared
            queued.remove(each)
            waiting.append(each)
    last_came = max(*(call.since for call in party), *(each.post.since for each in waiting), 0)
    if not open_roles.total() and builder.now - last_came > _JAMMED_S:
        reason = f"the game does not match it with {demand.report.humans[0]}"
        demand.released += [Release(each.bot, reason, unfit=True) for each in waiting]
        return
    demand.kept += waiting
    level = nearest_in(levels, max(human_levels))
    for role in open_roles.elements():
        reason = f"{demand.report.humans[0]} needs {_A_ROLE[role]} for {demand.report.name}"
        order = Enlist(
            "", "", None, reason, humans, 0, role, tuple(dungeons), first.state == "running"
        )
        demand.vacancies.append(Vacancy(first.faction, levels, level, role, order))


def _levels(choices: Iterable[Choice], humans: list[int], cap: int) -> Levels | None:
    """Near the humans', and such that no bot rules out a dungeon that the humans could get."""
    reachable = [choice for choice in choices if choice.low <= cap]
    if not reachable:
        return None
    high = min(cap, *(choice.high for choice in reachable))
    allowed = Levels(min(max(choice.low for choice in reachable), high), high)
    return Levels(
        nearest_in(allowed, min(humans) - _LEVELS_APART),
        nearest_in(allowed, max(humans) + _LEVELS_APART),
    )
