"""Who a realm declares online at every hour, and the most that another realm takes from that.

Nothing here asks who is online now, so the answer is the same at noon, at night and in an outage.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from reconciler.model.inventory import Bot
from reconciler.model.realm import Pool, Surplus
from reconciler.model.realm.windows import Moment, When, distinct_moments
from reconciler.model.teams import TeamId
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.attendance import IN_THE_WORLD, benched_by_edit, windows_of
from reconciler.plan.population.bench import benched_after, level_now

#: Below this many bots online, a percentage says little.
GUARDED_FROM = 10


class Loss(NamedTuple):
    bots: int
    of: int
    #: In words; empty if it is so at all hours.
    when: str = ""

    @property
    def percent(self) -> float:
        return 100 * self.bots / self.of if self.of >= GUARDED_FROM else 0


class _Head(NamedTuple):
    """How many of one pool, team or identity are online."""

    usual: int
    windows: tuple[tuple[When, int], ...] = ()
    when_empty: int | None = None

    def at(self, moment: Moment, empty: bool) -> int:
        scheduled = next((n for when, n in self.windows if when.is_open(moment)), self.usual)
        return (
            scheduled if self.when_empty is None or not empty else min(scheduled, self.when_empty)
        )

    @property
    def peak(self) -> int:
        return max([self.usual, *(n for _, n in self.windows)])


class _Shift(NamedTuple):
    old: _Head
    new: _Head
    #: The share of its characters that may no longer be online, even if others take their places.
    barred: float = 0

    def lost(self, moment: Moment, empty: bool) -> int:
        had = self.old.at(moment, empty)
        return max(had - self.new.at(moment, empty), math.ceil(had * self.barred - 1e-9))


class _Cast(NamedTuple):
    #: The identities that have no schedule.
    always: frozenset[str]
    heads: Mapping[str, _Head]


_NOBODY, _ALWAYS = _Head(0), _Head(1)


def worst_loss(old: DesiredState, proposed: PlanBuilder) -> Loss:
    """The logouts at the hour at which they are the greatest share."""
    new = proposed.desired
    return _worst(_shifts(old, new, proposed, literally=False), _today(proposed))


def keeps_all(old: DesiredState, new: DesiredState, builder: PlanBuilder) -> bool:
    """Whether `new` declares online, at every hour, all that `old` does."""
    return not _worst(_shifts(old, new, builder, literally=True), _today(builder)).bots


def online_now(builder: PlanBuilder) -> int:
    always, heads = _cast(builder.desired)
    return len(always) + sum(head.at(builder.moment, False) for head in heads.values())


def _today(builder: PlanBuilder) -> date:
    return builder.desired.local(builder.now).date()


def _drains(desired: DesiredState) -> bool:
    return desired.realm.loader.enabled and desired.realm.loader.surplus is Surplus.DRAIN


def _shifts(
    old: DesiredState, new: DesiredState, builder: PlanBuilder, *, literally: bool
) -> frozenset[tuple[_Shift, int]]:
    """With how many are alike, so that 10,000 identities cost little more than one."""
    before, after = _cast(old), _cast(new)
    if not (literally or _drains(old)):
        # Where nobody is drained, whoever came for the busiest hour stays.
        peaks = {str(pool): _Head(before.heads[pool].peak) for pool in old.pools}
        before = before._replace(heads={**before.heads, **peaks})
    kept = (
        {} if literally or _drains(new) else {str(pool): before.heads[pool] for pool in new.pools}
    )
    heads, barred = {**after.heads, **kept}, _barred(old, new, builder)
    touched = (before.always - after.always) | (before.always & barred.keys())
    shifts = Counter(
        _Shift(
            head, _ALWAYS if key in after.always else heads.get(key, _NOBODY), barred.get(key, 0)
        )
        for key, head in {**before.heads, **dict.fromkeys(touched, _ALWAYS)}.items()
    )
    shifts[_Shift(_ALWAYS, _ALWAYS)] += len(before.always) - len(touched)
    return frozenset(shifts.items())


@lru_cache(maxsize=4)
def _cast(desired: DesiredState) -> _Cast:
    realm, always = desired.realm, set()
    heads: dict[str, _Head] = {key: _pool_head(pool) for key, pool in desired.pools.items()}
    for name, identity in desired.identities.items():
        if identity.state not in IN_THE_WORLD:
            continue
        if (windows := windows_of(realm, name, identity)) is None:
            always.add(name)
        else:
            heads[name] = _attending(1, windows)
    for name, team in realm.teams.items():
        heads[TeamId.of(name)] = _attending(team.generated, team.schedule)
    return _Cast(frozenset(always), heads)


def _attending(count: int, windows: Sequence[When] | None) -> _Head:
    return _Head(count) if windows is None else _Head(0, tuple((when, count) for when in windows))


def _pool_head(pool: Pool) -> _Head:
    windows = tuple((window, window.target) for window in pool.schedule)
    return _Head(pool.target, windows, pool.when_empty.target if pool.when_empty else None)


def _barred(old: DesiredState, new: DesiredState, builder: PlanBuilder) -> Mapping[str, float]:
    """By pool, team or identity, on the worst of the days on which either realm changes its era."""
    today, infos = _today(builder), (old.realm.realm, new.realm.realm)
    days = {today, *(phase.from_ for info in infos for phase in info.phases if phase.from_ > today)}
    worst: dict[str, float] = {
        TeamId.of(name): benched_by_edit(old.realm, new.realm, name) / team.generated
        for name, team in old.realm.teams.items()
        if team.generated
    }
    for was, becomes in {(infos[0].era_on(day), infos[1].era_on(day)) for day in days}:
        for group, share in _turned_away(old.in_era(was), new.in_era(becomes), builder.census):
            worst[group] = max(worst.get(group, 0), share)
    return worst


def _turned_away(
    old: DesiredState, new: DesiredState, census: Census
) -> Iterator[tuple[str, float]]:
    """An earlier era keeps bots out of the world. Another shape does only where it may drain."""
    away = set(benched_after(old, new, census, frozenset())) if _drains(new) else set()
    if not new.era.includes(old.era.era):
        away |= {key for key, bot in census.owned.items() if _is_too_late(new, bot, census)}
    for pool, bots in census.pools.items() if away else ():
        welcome = {bot.key for bot in bots if not _is_too_late(old, bot, census)}
        if pool is None:
            yield from ((key, 1) for key in welcome & away)
        elif welcome:
            yield pool, len(welcome & away) / len(welcome)


def _is_too_late(desired: DesiredState, bot: Bot, census: Census) -> bool:
    return desired.too_early_for(bot, level_now(census, bot)) is not None


# A held change is judged again at every pass.
@lru_cache(maxsize=16)
def _worst(shifts: frozenset[tuple[_Shift, int]], today: date) -> Loss:
    changed = [(shift, n) for shift, n in shifts if shift.old != shift.new or shift.barred]
    if not changed:
        return Loss(0, 0)
    # One identity's hours hardly move the total, and there may be thousands of them.
    telling = [shift for shift, _ in changed] + [s for s, n in shifts if s.old.peak * n > 1]
    windows = {when for s in telling for head in (s.old, s.new) for when, _ in head.windows}
    losses = []
    for moment in distinct_moments(list(windows), today):
        for empty in (False, True):
            lost = sum(n * shift.lost(moment, empty) for shift, n in changed)
            total = sum(n * shift.old.at(moment, empty) for shift, n in shifts) if lost else 0
            losses.append((Loss(lost, total), moment, empty))
    loss, moment, empty = max(losses, key=lambda each: (each[0].percent, each[0].bots))
    if all(each == loss for each, _, _ in losses):
        return loss
    return loss._replace(when=_in_words(moment, empty, timed=bool(windows)))


def _in_words(moment: Moment, empty: bool, *, timed: bool) -> str:
    parts = (
        timed
        and f"on {moment.day:%a %Y-%m-%d} at {moment.minute // 60:02}:{moment.minute % 60:02}",
        moment.events and "during a game event",
        empty and "with no human online",
    )
    return " ".join(part for part in parts if isinstance(part, str))
