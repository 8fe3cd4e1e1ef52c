"""Which generated characters have a team's places. The oldest keep them, so they come each week."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from reconciler.model.catalog import CLASSES, Role
from reconciler.model.inventory import Bot, ordinal_of, pool_key
from reconciler.model.realm.teams import Team
from reconciler.model.teams import TeamId
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.generate.dice import derive
from reconciler.plan.generate.rosters import recruit, role_of


class LineUp(NamedTuple):
    #: One that is yet to be made has no guid.
    playing: list[Bot]
    #: Saved, and why they have no place now.
    benched: list[tuple[Bot, str]]


def later_era(builder: PlanBuilder, team: Team) -> str | None:
    era = builder.desired.era
    if team.level and team.level > era.level_cap:
        return f"{era.era} ends at level {era.level_cap}, and the team is level {team.level}"
    return None


def line_up(builder: PlanBuilder, pool: TeamId, team: Team | None, ordinals_used: int) -> LineUp:
    census = builder.census
    saved = _in_order([bot for bot in census.pools.get(pool, ()) if not bot.misnamed])
    if team is None:
        return LineUp([], [(bot, "its team left the realm file") for bot in saved])
    if later := later_era(builder, team):
        return LineUp([], [(bot, later) for bot in saved])
    promised = _in_order([bot for bot in census.reserved.values() if bot.pool == pool])
    found, room = LineUp([], []), Counter(team.fill)
    for bot in (*saved, *promised):
        role = role_of(bot.blueprint)
        misfit = _misfit(builder, team, bot) or (
            room[role] < 1 and f"its team needs no more {role}"
        )
        if not misfit:
            room[role] -= 1
            found.playing.append(bot if bot.guid else builder.renamed_if_taken(bot))
        elif bot.guid:
            found.benched.append((bot, misfit))
    _recruit(builder, pool, team, room, found.playing, count(ordinals_used + 1))
    return found


def _misfit(builder: PlanBuilder, team: Team, bot: Bot) -> str | None:
    made, census, desired = bot.blueprint, builder.census, builder.desired
    if bot.faction is not team.side(desired.identities):
        return "its team is of the other faction now"
    now = census.online.get(bot.key) or census.roster.characters.get(bot.guid or 0) or made
    level = team.level or now.level
    if level < CLASSES[made.class_id].min_level:
        return f"its class can't be level {level}"
    return desired.era.lacks(made.race, made.class_id, level)


def _recruit(
    builder: PlanBuilder,
    pool: TeamId,
    team: Team,
    room: Counter[Role],
    playing: list[Bot],
    ordinals: Iterator[int],
) -> None:
    desired = builder.desired
    faction, level = team.side(desired.identities), team.level or desired.level_cap
    if faction is None:
        return
    for role in (each for each in Role for _ in range(room[each])):
        ordinal = next(ordinals)
        seed = derive(desired.realm.realm.seed, pool, ordinal)
        others = [bot.blueprint for bot in playing]
        made = recruit(role, faction, level, desired.era, others, seed, builder.claim_name)
        playing.append(Bot(pool_key(pool, ordinal), pool, made, 0, 0))


def _in_order(bots: list[Bot]) -> list[Bot]:
    return sorted(bots, key=lambda bot: ordinal_of(bot.key))
