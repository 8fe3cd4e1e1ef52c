"""`follow_humans`: whose levels a pool follows, and which of its bots do."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from math import ceil
from typing import NamedTuple

from reconciler.model.catalog import MAX_LEVEL
from reconciler.model.inventory import Bot, ordinal_of
from reconciler.model.pool_memory import KnownHuman
from reconciler.model.realm.pools import FollowHumans
from reconciler.model.realm.values import DAY_S, MAX_TARGET
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.shapes import Shape

#: A character that is played for less than this, as one at the bank is, moves nobody.
SETTLE_S = 600
#: Counted up to the last time that anyone played, so that a holiday changes nothing.
REMEMBERED_S = 3 * DAY_S
#: Each change is written to the store.
_SEEN_EVERY_S = 3600


def known_humans(
    desired: DesiredState, census: Census, known: Mapping[int, KnownHuman], now: float
) -> Mapping[int, KnownHuman]:
    if not any(pool.follow_humans for pool in desired.pools.values()):
        return {}
    # Rows alone can't tell a human from one of Playerbots' own bots.
    if not census.live.from_bridge:
        return known
    rows, online = census.roster.characters, census.live.players
    found = {
        guid: human
        for guid, human in known.items()
        if human.followed and (guid in rows or guid in online)
    }
    nobody_yet = not found
    for player in census.humans:
        before = known.get(player.guid, KnownHuman(player.level, now, now, followed=False))
        since = min(before.since, now)
        seen_at = before.seen_at if abs(now - before.seen_at) < _SEEN_EVERY_S else now
        followed = before.followed or nobody_yet or now - since >= SETTLE_S
        found[player.guid] = KnownHuman(player.level, since, seen_at, followed)
    last_played = max((human.seen_at for human in found.values() if human.followed), default=now)
    return {guid: each for guid, each in found.items() if last_played - each.seen_at < REMEMBERED_S}


def followed_levels(desired: DesiredState, humans: Mapping[int, KnownHuman]) -> list[int]:
    return sorted(min(each.level, desired.level_cap) for each in humans.values() if each.followed)


def most_saved(follow: FollowHumans, peak: int) -> int:
    """By default, enough to go with a player from the first level to the last."""
    if follow.max_saved is not None:
        return follow.max_saved
    stretches = ceil(MAX_LEVEL / (2 * follow.within + 1))
    return min(peak + ceil(follow.share * peak) * stretches, MAX_TARGET)


class Escort(NamedTuple):
    #: The keys of those that follow already.
    present: Container[str] = ()
    #: Saved bots to log in, and the levels of those to make.
    called: Sequence[Bot] = ()
    to_make: Sequence[int] = ()
    #: Places for which there is no bot, and none may be made.
    unfilled: int = 0


class Following:
    """Each place among the followers belongs to one human's level, and all get as many."""

    def __init__(
        self, follow: FollowHumans, target: int, humans: Sequence[int], level: Callable[[Bot], int]
    ) -> None:
        places = int(follow.share * target + 0.5) if humans else 0
        self._places = [humans[(2 * n + 1) * len(humans) // (2 * places)] for n in range(places)]
        self.follow = follow
        self._within = follow.within
        self._level = level

    def escort(
        self, active: Sequence[Bot], saved: Sequence[Bot], shape: Shape, may_make: int
    ) -> Escort:
        present, gaps = self._match(active)
        if not gaps:
            return Escort({bot.key for bot in present})
        # The highest stay in range longest.
        waiting = sorted(saved, key=lambda bot: (-self._level(bot), ordinal_of(bot.key)))
        crowd = Counter(map(self._level, present))
        called: list[Bot] = []
        to_make: list[int] = []
        for human, count in Counter(gaps).items():
            near = range(human - self._within, human + self._within + 1)
            taken = {bot.key for bot in called}
            fitting = [b for b in waiting if self._level(b) in near and b.key not in taken]
            chosen = shape.admit(fitting, count)
            called += chosen
            crowd.update(map(self._level, chosen))
            lacking = min(count - len(chosen), may_make - len(to_make))
            possible = [n for n in reversed(near) if lacking > 0 and n > 0 and shape.can_draw(n)]
            for _ in range(lacking if possible else 0):
                to_make.append(min(possible, key=crowd.__getitem__))
                crowd[to_make[-1]] += 1
        unfilled = len(gaps) - len(called) - len(to_make)
        return Escort({bot.key for bot in present}, called, to_make, unfilled)

    def crowded_first(self, bots: Iterable[Bot]) -> list[Bot]:
        """So those that a human has left behind go, and the rest of the pool keeps its spread."""
        levels = {bot: self._level(bot) for bot in bots}
        at, steps = Counter(levels.values()), range(-self._within, self._within + 1)
        around = {level: sum(at[level + step] for step in steps) for level in at}
        return sorted(levels, key=lambda bot: -around[levels[bot]])

    def _match(self, active: Sequence[Bot]) -> tuple[list[Bot], list[int]]:
        """The bots that have a place, and the places that have no bot."""
        line = sorted(active, key=lambda bot: (self._level(bot), ordinal_of(bot.key)), reverse=True)
        present, gaps = [], []
        for human in self._places:
            while line and self._level(line[-1]) < human - self._within:
                line.pop()
            if line and self._level(line[-1]) <= human + self._within:
                present.append(line.pop())
            else:
                gaps.append(human)
        return present, gaps
