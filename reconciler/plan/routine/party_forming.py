"""Makes parties of the bots that are free: one faction, close levels, a tank and a healer at most.

Each bot draws an eagerness for the hour from its seed and its sociability. The most eager lead and
are asked first, so the same bots at the same hour make the same parties.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from math import inf, log

from reconciler.model.catalog import CLASSES, Faction, Role
from reconciler.model.day import HOURS, STAGGER_S, Day, Intent, Slot
from reconciler.model.dungeons import Dungeon
from reconciler.model.in_flight import Duty
from reconciler.model.inventory import Bot
from reconciler.model.parties import Member, Party
from reconciler.model.world import Player
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.generate.dice import Dice, derive
from reconciler.plan.generate.places import fits_dungeon, may_visit, open_dungeons
from reconciler.plan.generate.profiles import seeded_trait

HOUR_S = 3600
#: Between the lowest and the highest of a party.
MOST_LEVELS_APART = 4
FEWEST_IN_A_DUNGEON = 3
_PLACES = (Role.TANK, Role.HEALER, Role.DAMAGE, Role.DAMAGE, Role.DAMAGE)
_SIZES = {2: 3.0, 3: 3.0, 4: 2.0, 5: 2.0}
_SHORTEST_S = 900
_MOST_HOURS = 3
#: A sleeper is asked only when nobody else is left.
_ASLEEP = 1e-4
#: Parties are there to be met, so a bot in a human's zone is this much likelier to lead one.
_NEAR_A_HUMAN = 8
# Not questing, which takes flights that the others would not follow.
_GOALS = {
    Intent.QUEST: Intent.GRIND,
    Intent.GRIND: Intent.GRIND,
    Intent.WANDER: Intent.WANDER,
    Intent.TOWN: Intent.TOWN,
}

_seeded_trait = lru_cache(maxsize=1 << 16)(seeded_trait)


@dataclass(slots=True, eq=False)
class Candidate:
    bot: Bot
    player: Player
    duty: Duty
    day: Day
    role: Role = Role.DAMAGE
    eagerness: float = 0.0
    taken: bool = False


class Matchmaker:
    def __init__(self, builder: PlanBuilder, free: Iterable[Candidate]) -> None:
        self._builder, self._desired, self._now = builder, builder.desired, builder.now
        local = self._desired.local(self._now)
        self._hour = local.hour
        self._hour_began = int(self._now) - local.minute * 60 - local.second
        weighed = (each for each in map(self._weigh, free) if each.eagerness)
        self._free = sorted(weighed, key=lambda each: (-each.eagerness, each.bot.key))
        self._by_kind: dict[tuple[Faction, Role, int], list[Candidate]] = defaultdict(list)
        for each in self._free:
            self._by_kind[each.bot.faction, each.role, each.player.level].append(each)

    def seekers(self) -> list[Candidate]:
        """Those whose own day says `dungeon` now."""
        return list(takewhile(self._seeks, self._free))

    def tanks(self) -> list[Candidate]:
        return [each for each in self._free if each.role is Role.TANK and not self._seeks(each)]

    def leaders(self) -> list[Candidate]:
        watched = {human.zone for human in self._builder.census.humans}
        able = [each for each in self._free if not self._seeks(each)]
        return sorted(
            able, key=lambda x: -x.eagerness * (_NEAR_A_HUMAN if x.player.zone in watched else 1)
        )

    def outing(self, leader: Candidate, most: int) -> Party | None:
        """Others join the leader at what it is doing, until its block ends."""
        doing, catalog = leader.duty.doing, self._desired.catalog
        if leader.taken or not (doing and doing.intent in _GOALS and doing.zone in catalog):
            return None
        zone, dice = catalog[doing.zone], self._dice(leader, "party")
        ends = self._hours_on(leader, 1) if leader.duty.drawn_at else self._block_ends(leader)
        if ends - self._now < _SHORTEST_S:
            return None
        members = self._recruit(
            leader,
            zone.id,
            min(dice.weighted(_SIZES), most),
            lambda level: may_visit(zone, leader.bot.faction, level),
            seekers=False,
        )
        if len(members) < 2:
            return None
        untils = {each: self._stays_until(each, ends) for each in members[1:]}
        return self._party(members, leader, Slot(_GOALS[doing.intent], zone.id), ends, untils)

    def visit(self, first: Candidate) -> Party | None:
        """A tank leads it, whoever it was made for. It ends with an hour of the day plan."""
        dice = self._dice(first, "dungeon")
        dungeon = None if first.taken else self._dungeon_for(first, dice)
        if self._seeks(first):
            ends = self._block_ends(first)
        else:
            ends = self._hours_on(first, 1 + dice.below(2))
        if dungeon is None or ends - self._now < _SHORTEST_S:
            return None
        members = self._recruit(
            first, dungeon.zone, len(_PLACES), lambda n: fits_dungeon(dungeon, n), seekers=True
        )
        by_role = {each.role: each for each in members}
        if len(members) < FEWEST_IN_A_DUNGEON or not {Role.TANK, Role.HEALER} <= by_role.keys():
            return None
        goal = Slot(Intent.DUNGEON, dungeon.zone)
        return self._party(members, by_role[Role.TANK], goal, ends, {})

    def _weigh(self, each: Candidate) -> Candidate:
        made = each.bot.blueprint
        if self._desired.knows_spec(each.bot):
            each.role = CLASSES[made.class_id].specs[made.spec].role
        if self._seeks(each):
            each.eagerness = inf
            return each
        lot = -1 / log(Dice(made.seed + self._hour_began).fraction() or 0.5)
        asleep = each.day.slots[self._hour].intent is Intent.REST and not each.duty.drawn_at
        each.eagerness = self._trait(each, "sociability") ** 2 * lot * (_ASLEEP if asleep else 1)
        return each

    def _seeks(self, each: Candidate) -> bool:
        return each.day.slots[self._hour].intent is Intent.DUNGEON

    def _trait(self, each: Candidate, name: str) -> float:
        """As its profile has it, which stays in the store."""
        written = self._desired.written(each.bot)
        value: float | None = getattr(written and written.personality, name, None)
        return _seeded_trait(each.bot.blueprint.seed, name) if value is None else value

    def _dice(self, each: Candidate, what: str) -> Dice:
        return Dice(derive(each.bot.blueprint.seed, what, self._hour_began))

    def _dungeon_for(self, each: Candidate, dice: Dice) -> Dungeon | None:
        fitting = open_dungeons(self._desired.catalog, each.bot.faction, each.player.level)
        fitting = [dungeon for dungeon in fitting if dungeon.zone not in each.duty.avoid]
        planned = [d for d in fitting if d.zone == each.day.slots[self._hour].zone]
        return dice.choice(planned or fitting) if fitting else None

    def _recruit(
        self, first: Candidate, zone: int, size: int, fits: Callable[[int], bool], *, seekers: bool
    ) -> list[Candidate]:
        members, places = [first], list(_PLACES)
        places.remove(first.role)

        def is_willing(each: Candidate) -> bool:
            # One that the director has brought to a human stays in that zone.
            posted = each.duty.doing.zone if each.duty.drawn_at and each.duty.doing else zone
            return (
                not (each.taken or each in members or zone in each.duty.avoid)
                and posted == zone
                and (seekers or not self._seeks(each))
            )

        # Two or three get by with anyone, and tanks and healers are scarce.
        for role in places if size > 3 else reversed(places):
            levels = [each.player.level for each in members]
            near = range(max(levels) - MOST_LEVELS_APART, min(levels) + MOST_LEVELS_APART + 1)
            lines = (self._by_kind.get((first.bot.faction, role, n), ()) for n in near if fits(n))
            heads = [head for line in lines if (head := next(filter(is_willing, line), None))]
            if heads and len(members) < size:
                members.append(max(heads, key=lambda each: each.eagerness))
        return members

    def _stays_until(self, each: Candidate, ends: float) -> float:
        """A loyal one sees the party through. Any other goes when its own block is over."""
        if self._dice(each, "loyalty").fraction() < self._trait(each, "group_loyalty"):
            return ends
        return min(ends, max(self._block_ends(each), self._now + _SHORTEST_S))

    def _block_ends(self, each: Candidate) -> float:
        slots, hours = each.day.slots, 1
        last = min(_MOST_HOURS, HOURS - self._hour)
        while hours < last and slots[self._hour + hours] == slots[self._hour]:
            hours += 1
        return self._hour_began + hours * HOUR_S + each.bot.blueprint.seed % STAGGER_S

    def _hours_on(self, each: Candidate, hours: int) -> float:
        """Counted from this hour's start, or from the next one's if half of this one is gone."""
        hours += self._now - self._hour_began > HOUR_S / 2
        return self._hour_began + hours * HOUR_S + each.bot.blueprint.seed % STAGGER_S

    def _party(
        self,
        members: Sequence[Candidate],
        leader: Candidate,
        goal: Slot,
        ends: float,
        untils: Mapping[Candidate, float],
    ) -> Party:
        listed = []
        for each in sorted(members, key=lambda each: each is not leader):
            each.taken = True
            listed.append(Member(each.bot.key, each.role, untils.get(each, ends)))
        id_ = f"{leader.player.guid}-{int(self._now)}"
        return Party(id_, leader.bot.key, leader.bot.name, goal, self._now, ends, tuple(listed))
