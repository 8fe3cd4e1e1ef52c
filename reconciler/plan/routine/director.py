"""The World Population Director: draws pool bots to where humans are, and keeps cities lively."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from heapq import nsmallest
from typing import NamedTuple

from reconciler.model.catalog import RACES, Faction, Zone
from reconciler.model.day import Intent, Slot
from reconciler.model.plan import ZoneCount
from reconciler.model.world import IN_INSTANCE, IN_PARTY
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.generate.places import may_visit
from reconciler.plan.routine.minimums import minimums
from reconciler.plan.routine.posts import Post, Posts

#: A zone stays in demand this long after the last human left it.
LINGER_S = 600
#: A bot that was drawn stays this long, even if others come by themselves meanwhile.
HOLD_S = 1800
#: How far above a zone's band a bot still looks as if it belonged there.
_OUTLEVELLED = 5


class _Demand(NamedTuple):
    wanted: int
    #: Those of the human who draws them; None for a zone's `min_bots`.
    level: int | None = None
    faction: Faction | None = None
    #: Why `wanted` is not the `min_bots` that is written.
    remark: str = ""


def direct(
    builder: PlanBuilder, posts: Posts | Iterable[Post]
) -> tuple[dict[str, Slot], list[ZoneCount]]:
    """Where the director posts whom, and how each zone in demand stands."""
    catalog, demands = builder.desired.catalog, zones_in_demand(builder)
    if not demands:
        return {}, []
    everyone = posts if isinstance(posts, Posts) else Posts(posts)
    counted_in = {z.id: z.parent for z in catalog.values() if z.parent and z.id not in demands}
    present: Counter[int] = Counter()
    for zone_id, count in everyone.by_own_zone.items():
        present[counted_in.get(zone_id, zone_id)] += count
    drawn: defaultdict[int, list[Post]] = defaultdict(list)
    for post in everyone.drawn.values():
        at = post.duty.doing.zone if post.duty.doing else None
        if at in demands and at != post.own.zone and _suits(builder, post, catalog[at]):
            drawn[at].append(post)
            present[counted_in.get(post.own.zone, post.own.zone)] -= 1
    away = {post.key for each in drawn.values() for post in each}

    @cache
    def spare() -> dict[tuple[Faction, int], list[Post]]:
        keys = builder.census.in_order(everyone.by_key.keys() - away)
        return _by_kind(_spare(map(everyone.by_key.__getitem__, keys), demands, counted_in))

    actual = builder.census.online_by_zone
    humans = Counter(player.zone for player in builder.census.humans)
    postings: dict[str, Slot] = {}
    counts = []
    for zone_id, demand in sorted(demands.items()):
        zone, gap = catalog[zone_id], demand.wanted - present[zone_id]
        staying = _staying(drawn[zone_id], gap, builder.now)
        gap -= len(staying)
        coming = []
        if gap > 0:
            fitting = (p for kind, posts in spare().items() if _fits(zone, *kind) for p in posts)
            free = (p for p in fitting if p.key not in postings and p.own.zone != zone_id)
            willing = (post for post in free if _may_be_drawn(builder, post, zone))
            coming = nsmallest(gap, willing, key=lambda post: _fitness(post, zone, demand))
        postings |= {post.key: _posting(post, zone) for post in (*staying, *coming)}
        there = actual[zone.parent or zone_id]
        reason = _explain(zone, demand.wanted - there, gap - len(coming))
        reason = "; ".join(filter(None, (reason, demand.remark)))
        counts.append(ZoneCount(zone_id, demand.wanted, there, humans[zone_id], reason))
    return postings, counts


def zones_in_demand(builder: PlanBuilder) -> dict[int, _Demand]:
    catalog, director = builder.desired.catalog, builder.desired.realm.director
    demands = {
        zone_id: _Demand(wanted, remark=remark)
        for zone_id, (wanted, remark) in minimums(builder).items()
    }
    for zone_id, visit in builder.census.live.visits.items() if director.enabled else ():
        # An instance is not in the catalog.
        if zone_id in catalog and builder.now - visit.at < LINGER_S:
            row = builder.census.roster.characters.get(visit.guid)
            faction = RACES[row.race].faction if row and row.race in RACES else None
            least = demands[zone_id].wanted if zone_id in demands else 0
            wanted = max(director.bots_near_player, least)
            demands[zone_id] = _Demand(wanted, visit.level, faction)
    return demands


def _spare(
    posts: Iterable[Post], demands: Mapping[int, _Demand], counted_in: Mapping[int, int]
) -> Iterator[Post]:
    """A zone in demand gives up only those beyond its own need."""
    needs = {zone_id: demand.wanted for zone_id, demand in demands.items()}
    for post in posts:
        zone_id = counted_in.get(post.own.zone, post.own.zone)
        if needs.get(zone_id):
            needs[zone_id] -= 1
        else:
            yield post


def _by_kind(posts: Iterable[Post]) -> dict[tuple[Faction, int], list[Post]]:
    """A zone fits all of one faction and level, or none of them."""
    kinds = defaultdict(list)
    for post in posts:
        kinds[post.bot.faction, post.player.level].append(post)
    return kinds


def _staying(drawn: list[Post], gap: int, now: float) -> list[Post]:
    latest_first = sorted(drawn, key=lambda post: (-(post.duty.drawn_at or 0), post.key))
    recent = sum(now - (post.duty.drawn_at or 0) < HOLD_S for post in drawn)
    return latest_first[: max(gap, recent)]


def _suits(builder: PlanBuilder, post: Post, zone: Zone) -> bool:
    return _fits(zone, post.bot.faction, post.player.level) and _may_be_drawn(builder, post, zone)


def _fits(zone: Zone, faction: Faction, level: int) -> bool:
    outlevelled = zone.levels and level > zone.levels.high + _OUTLEVELLED
    return not outlevelled and may_visit(zone, faction, level)


def _may_be_drawn(builder: PlanBuilder, post: Post, zone: Zone) -> bool:
    if post.player.flags & IN_PARTY:
        return False
    if post.bot.pool is None or post.player.flags & IN_INSTANCE or zone.id in post.duty.avoid:
        return False
    written = builder.desired.written(post.bot)
    return not (written and written.zone)


def _fitness(post: Post, zone: Zone, demand: _Demand) -> tuple[bool, bool, int, int]:
    """The smallest goes first: a friend of the human's, already there, and near in level."""
    bot, player = post.bot, post.player
    apart = abs(player.level - demand.level) if demand.level else 0
    foe = demand.faction not in (None, bot.faction)
    return foe, player.zone != zone.id, apart // _OUTLEVELLED, bot.blueprint.seed


def _posting(post: Post, zone: Zone) -> Slot:
    # Not questing, which takes flights out of the zone.
    outdoors = Intent.GRIND if post.bot.blueprint.seed % 2 else Intent.WANDER
    return Slot(Intent.TOWN if zone.kind == "capital" else outdoors, zone.id)


def _explain(zone: Zone, short: int, unfilled: int) -> str:
    if short <= 0:
        return ""
    if not zone.enabled:
        return "the zone is disabled"
    if unfilled > 0:
        return f"{unfilled} short: no more online pool bots of a fitting level and faction are free"
    return f"{short} on the way"
