"""One pool brought to its target: saved bots first, new ones last, and rotation before either."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain, count

from reconciler.model.actions import Create, Delete, Login, Logout, Rotate
from reconciler.model.inventory import Bot, Inventory, ordinal_of, pool_key
from reconciler.model.pool_memory import PoolMemory
from reconciler.model.realm import PoolId
from reconciler.model.world import BOT
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.generate.dice import derive
from reconciler.plan.population import rotation
from reconciler.plan.population.bench import benched_now, level_now
from reconciler.plan.population.calendar import note_calendar
from reconciler.plan.population.following import (
    Escort,
    Following,
    followed_levels,
    known_humans,
    most_saved,
)
from reconciler.plan.population.leaving import must_stay
from reconciler.plan.population.misfits import Misfits, counted, named
from reconciler.plan.population.shapes import Shape
from reconciler.plan.population.targets import Goal
from reconciler.plan.settled import unless_settled

_COMING_OR_GOING = frozenset({Login.kind, Logout.kind, Delete.kind})
_DRAIN = "`loader: {surplus: drain}`"
_MAKES_WAY = "it makes way for a bot near the players' levels"


def plan_pools(builder: PlanBuilder, inventory: Inventory, wanted: Mapping[PoolId, Goal]) -> None:
    desired, census = builder.desired, builder.census
    humans = known_humans(desired, census, inventory.pool_memory.humans, builder.now)
    benched = benched_now(desired, census, inventory, followed_levels(desired, humans))
    era = desired.era.era if desired.realm.realm.phases else None
    builder.pool_memory = PoolMemory(era, benched, humans)
    note_calendar(builder)
    # Routine work is nearly all that is under way, and is nothing to a pool.
    under_way = {
        key: kind
        for key, kind in builder.in_flight.operations.items()
        if kind in _COMING_OR_GOING or key not in census.owned
    }
    queues = (builder.apart, builder.lent, builder.engaged)
    shared = (builder.pool_memory, under_way, set(builder.in_flight.backoff), queues)
    for pool, goal in wanted.items():
        planner = PoolPlanner(builder, pool, goal, inventory.ordinals.get(pool, 0))
        inputs = (builder.carryover.revisions[pool], goal, shared)
        unless_settled(builder, pool, inputs, planner.plan)


@dataclass
class _Members:
    #: Online or logging in.
    active: list[Bot] = field(default_factory=list)
    #: Saved, and offline or logging out.
    resting: list[Bot] = field(default_factory=list)


class PoolPlanner:
    def __init__(self, builder: PlanBuilder, pool: PoolId, goal: Goal, ordinals_used: int) -> None:
        self._builder = builder
        self._pool = pool
        self._goal = goal
        self._ordinals = count(ordinals_used + 1)
        self._reserved = _in_order(
            bot
            for bot in builder.census.reserved.values()
            if bot.pool is pool and bot.key not in builder.apart
        )
        self._short = f"the pool is short: {goal.because}"
        self._over = f"the pool is over: {goal.because}"
        #: Logouts that are yet to be put among the logins.
        self._leaving: deque[tuple[Bot, str]] = deque()
        #: Free places, as of the steps that are listed so far.
        self._room = 0

    def plan(self) -> None:
        builder, goal = self._builder, self._goal
        first = len(builder.actions)
        members = self._muster()
        # The store's order is no part of the plan.
        builder.actions[first:] = sorted(builder.actions[first:], key=lambda x: ordinal_of(x.key))
        self._room = self._missing(members)
        if not builder.desired.realm.loader.enabled:
            if self._room > 0:
                builder.notes.append(f"{self._pool} is {self._room} short, but the loader is off")
            return
        self._set_aside(members)
        turnover = rotation.turnover(builder, self._pool, goal, members.resting, self._reserved)
        promised = [bot for bot in self._reserved if not bot.replaces]
        following = self._following()
        escort = Escort()
        if following:
            escort = self._escort(following, members, [*turnover.staying, *promised])
        self._thin(members, following, escort)
        self._let_go(until_room=0)
        self._fill(members, turnover, promised, escort)
        while self._leaving:
            self._step(Logout, *self._leaving.popleft())

    def _missing(self, members: _Members) -> int:
        """Bots that are lent to a queue fill a gap, but never put the pool over its target."""
        missing = self._goal.target - len(members.active)
        return max(missing - self._builder.lent[self._pool], 0) if missing > 0 else missing

    def _muster(self) -> _Members:
        builder, members = self._builder, _Members()
        online, operations = builder.census.online, builder.in_flight.operations
        apart = builder.apart
        for bot in builder.census.pools[self._pool]:
            if bot.key in apart:
                continue
            player, doing = online.get(bot.key), operations.get(bot.key)
            if bot.misnamed:
                builder.erase_misnamed(bot)
                continue
            if doing == "delete":
                self._step(Delete, bot, rotation.REPLACED)
                continue
            if player and doing == "logout":
                self._step(Logout, bot, self._over)
                player = None
            elif doing == "login" and not player:
                self._step(Login, bot, self._short)
            (members.active if player or doing == "login" else members.resting).append(bot)
            if bot.owed or bot.declared or bot.blueprint.recipe:
                builder.keep_current(bot, player)
                written = builder.desired.written(bot)
                if written and written.guild and player and player.flags & BOT:
                    builder.join_guild(bot, written.guild, player.guild)
        return members

    def _set_aside(self, members: _Members) -> None:
        """Leaves among the members only those that the pool has a place for, or can't let go."""
        builder, drain = self._builder, self._goal.drain
        misfits = Misfits(builder.desired, builder.census, self._pool, builder.pool_memory)
        if not misfits.possible:
            return
        # Without `drain` nobody is swapped, so no bot is made in place of one that would do.
        is_out = misfits.why if drain else misfits.barred
        if aside := {bot.key: bot for bot in members.resting if is_out(bot)}:
            members.resting = [bot for bot in members.resting if bot.key not in aside]
            later = [bot for bot in aside.values() if misfits.of_later_era(bot)]
            unfit = [bot for bot in aside.values() if not misfits.of_later_era(bot)]
            for bots, what in ((later, "of a later era"), (unfit, "outside its shape")):
                if bots:
                    builder.notes.append(
                        f"{self._pool} keeps {counted(bots, 'saved')} {what} offline"
                    )
        busy = builder.in_flight.operations
        self._reserved = [bot for bot in self._reserved if bot.key in busy or not is_out(bot)]
        out = _in_order(bot for bot in members.active if misfits.why(bot))
        free = [bot for bot in out if drain and self._may_leave(bot)]
        self._dismiss(members, [(bot, misfits.why(bot) or "") for bot in free])
        if staying := [bot for bot in out if not (drain and self._may_leave(bot))]:
            how = "they are protected, with a human, or still logging in"
            builder.notes.append(
                f"{self._pool} has {counted(staying, 'online')} outside its shape or era: "
                f"{named(staying)}; {how if drain else f'{_DRAIN} swaps them out'}"
            )

    def _following(self) -> Following | None:
        builder = self._builder
        follow = builder.desired.pools[self._pool].follow_humans
        if follow is None:
            return None
        if humans := followed_levels(builder.desired, builder.pool_memory.humans):
            return Following(follow, self._goal.target, humans, self._level)
        builder.notes.append(f"{self._pool} follows humans, and has seen none yet")
        return None

    def _escort(self, following: Following, members: _Members, saved: list[Bot]) -> Escort:
        builder, pool = self._builder, self._builder.desired.pools[self._pool]
        most = most_saved(following.follow, pool.peak)
        has = len(members.active) + len(members.resting) + len(self._reserved)
        # Whatever the limit, the pool may have as many as its target.
        may_make = max(most, self._goal.target) - has
        escort = following.escort(members.active, saved, self._shape_of(members.active), may_make)
        if escort.unfilled:
            limit = f"it has {has} saved bots, and follow_humans.max_saved is {most}"
            cause = limit if may_make <= len(escort.to_make) else "it allows no bot of that level"
            builder.notes.append(
                f"{self._pool} lacks {escort.unfilled} near the players' levels: {cause}"
            )
        return escort

    def _thin(self, members: _Members, following: Following | None, escort: Escort) -> None:
        builder, goal = self._builder, self._goal
        surplus = -self._missing(members)
        swaps = len(escort.called) + len(escort.to_make) + min(surplus, 0)
        surplus, swaps = max(surplus, 0), max(swaps, 0)
        if not goal.drain:
            if surplus:
                builder.notes.append(
                    f"{self._pool} has {surplus} more online than its target; "
                    f"nobody is logged out without {_DRAIN}"
                )
            if swaps:
                builder.notes.append(
                    f"{self._pool} lacks {swaps} near the players' levels; {_DRAIN} swaps them in"
                )
            return
        if not (surplus or swaps):
            return
        free = [
            bot
            for bot in reversed(_in_order(members.active))
            if bot.key not in escort.present and self._may_leave(bot)
        ]
        if following:
            watched = {human.zone for human in builder.census.humans}
            free = following.crowded_first(free)
            free.sort(key=lambda bot: builder.census.online[bot.key].zone in watched)
        leaving = self._shape_of(members.active).dismiss(free, surplus + swaps)
        reasons = [self._over] * surplus + [_MAKES_WAY] * swaps
        self._dismiss(members, list(zip(leaving, reasons, strict=False)))
        if (staying := surplus - len(leaving)) > 0:
            builder.notes.append(
                f"{self._pool} stays {staying} over its target: the rest are protected, "
                "with a human, in a battleground, or still logging in"
            )

    def _may_leave(self, bot: Bot) -> bool:
        builder = self._builder
        player = builder.census.online.get(bot.key)
        return not (
            player is None
            or must_stay(player)
            or bot.name in builder.protected
            or bot.key in builder.engaged
        )

    def _dismiss(self, members: _Members, leaving: list[tuple[Bot, str]]) -> None:
        if keys := {bot.key for bot, _ in leaving}:
            self._leaving += leaving
            members.active = [bot for bot in members.active if bot.key not in keys]

    def _let_go(self, until_room: int) -> None:
        """One leaves only as another is about to come, so a swap never empties the realm."""
        while self._leaving and self._room < until_room:
            self._step(Logout, *self._leaving.popleft())
            self._room += 1

    def _fill(
        self, members: _Members, turnover: rotation.Turnover, promised: list[Bot], escort: Escort
    ) -> None:
        builder, backoff = self._builder, self._builder.in_flight.backoff
        for bot in turnover.replaced:
            self._step(Delete, bot, rotation.REPLACED)
        missing = self._missing(members)
        called = escort.called[: max(missing, 0)]
        levels = escort.to_make[: max(missing - len(called), 0)]
        missing -= len(called) + len(levels)
        resumed = (new for _, new in turnover.resumed)
        kept = chain(members.active, turnover.staying, resumed, promised)
        makes_any = turnover.chosen or levels or missing > len(turnover.staying) - len(called)
        making = self._shape_of(kept if makes_any else ())
        can_make = not makes_any or making.can_draw()
        followers = [*called, *(self._new(making, level) for level in levels)]
        for bot in followers:
            self._arrive(bot, f"its level, {self._level(bot)}, is near a player's")
        saved = turnover.staying
        if taken := {bot.key for bot in called}:
            saved = [bot for bot in saved if bot.key not in taken]
            promised = [bot for bot in promised if bot.key not in taken]
        swaps = [
            *((old, self._builder.renamed_if_taken(new)) for old, new in turnover.resumed),
            *((old, self._new(making)) for old in turnover.chosen if can_make),
        ]
        logins = self._choose_logins([*members.active, *followers], saved, swaps, missing)
        replacements = {new.key for _, new in swaps}
        for bot in logins:
            if bot.key not in replacements:
                self._arrive(bot, self._short)
        wanted = {bot.key for bot in logins}
        for old, new in swaps:
            reason = f"its turn in rotation; {new.name} replaces it"
            builder.actions.append(
                Rotate(new.key, old.name, new.pool, reason, new.blueprint, old.key)
            )
            if new.key in wanted:
                self._step(Login, new, self._short)
        missing -= len(logins)
        for bot in sorted(promised, key=lambda bot: bot.key in backoff):
            if missing > 0:
                self._arrive(bot, self._short)
                missing -= 1
            elif bot.key in builder.in_flight.operations:
                self._create(bot, self._short)
        if missing > 0 and not can_make:
            era = builder.desired.era.era
            builder.notes.append(f"{self._pool} is {missing} short: {era} has no bot of its shape")
            return
        for _ in range(missing):
            self._arrive(self._new(making), self._short)

    def _choose_logins(
        self, active: list[Bot], saved: list[Bot], swaps: list[tuple[Bot, Bot]], missing: int
    ) -> list[Bot]:
        """One that won't load goes last, but still before a new one: it is not replaced."""
        if missing <= 0:
            return []
        backoff = self._builder.in_flight.backoff
        candidates = _in_order([*saved, *(new for _, new in swaps)])
        if len(candidates) <= missing:
            return candidates
        shape = self._shape_of(active)
        chosen = shape.admit([bot for bot in candidates if bot.key not in backoff], missing)
        failing = [bot for bot in candidates if bot.key in backoff]
        return chosen + shape.admit(failing, missing - len(chosen))

    def _new(self, shape: Shape, level: int | None = None) -> Bot:
        ordinal = next(self._ordinals)
        seed = derive(self._builder.desired.realm.realm.seed, self._pool, ordinal)
        blueprint = shape.draw(seed, self._builder.claim_name, level)
        return Bot(pool_key(self._pool, ordinal), self._pool, blueprint, 0, 0)

    def _arrive(self, bot: Bot, reason: str) -> None:
        self._let_go(until_room=1)
        self._room -= 1
        if bot.guid is None:
            if bot.key in self._builder.census.reserved:
                bot = self._builder.renamed_if_taken(bot)
            self._create(bot, reason)
        self._step(Login, bot, reason)

    def _create(self, bot: Bot, reason: str) -> None:
        self._builder.actions.append(Create(bot.key, bot.name, bot.pool, reason, bot.blueprint))

    def _step(self, kind: type[Login | Logout | Delete], bot: Bot, reason: str) -> None:
        self._builder.actions.append(kind(bot.key, bot.name, bot.pool, reason))

    def _level(self, bot: Bot) -> int:
        return self._builder.desired.intended_level(bot, level_now(self._builder.census, bot))

    def _shape_of(self, bots: Iterable[Bot]) -> Shape:
        return Shape(self._builder.desired, self._pool, (bot.blueprint for bot in bots))


def _in_order(bots: Iterable[Bot]) -> list[Bot]:
    return sorted(bots, key=lambda bot: ordinal_of(bot.key))
