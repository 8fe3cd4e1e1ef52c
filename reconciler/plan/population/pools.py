"""One pool brought to its target: saved bots first, new ones last, and rotation before either."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, count

from reconciler.model.actions import Create, Delete, Login, Logout, Rotate
from reconciler.model.inventory import Bot, ordinal_of, pool_key
from reconciler.model.realm import PoolId
from reconciler.model.world import BOT
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.claims import HUMAN_CLAIMS, claim_on
from reconciler.plan.generate.dice import derive
from reconciler.plan.population import rotation
from reconciler.plan.population.shapes import Shape
from reconciler.plan.population.targets import Goal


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
        self._reserved = _in_order(b for b in builder.census.reserved.values() if b.pool is pool)
        self._short = f"the pool is short: {goal.because}"
        self._over = f"the pool is over: {goal.because}"

    def plan(self) -> None:
        builder, goal = self._builder, self._goal
        first = len(builder.actions)
        members = self._muster()
        # The store's order is no part of the plan.
        builder.actions[first:] = sorted(builder.actions[first:], key=lambda x: ordinal_of(x.key))
        missing = goal.target - len(members.active)
        if not builder.desired.realm.loader.enabled:
            if missing > 0:
                builder.notes.append(f"{self._pool} is {missing} short, but the loader is off")
            return
        if missing < 0:
            self._thin(members.active, -missing)
        self._fill(members, missing)

    def _muster(self) -> _Members:
        builder, members = self._builder, _Members()
        online, operations = builder.census.online, builder.in_flight.operations
        for bot in builder.census.pools[self._pool]:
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

    def _thin(self, active: list[Bot], surplus: int) -> None:
        builder, goal = self._builder, self._goal
        if not goal.drain:
            builder.notes.append(
                f"{self._pool} has {surplus} more online than its target; "
                "nobody is logged out without `loader: {surplus: drain}`"
            )
            return
        online = builder.census.online
        free = [
            bot
            for bot in reversed(_in_order(active))
            if bot.key in online
            and claim_on(online[bot.key]) not in HUMAN_CLAIMS
            and bot.name not in builder.protected
        ]
        leaving = self._shape_of(active).dismiss(free, surplus)
        for bot in leaving:
            self._step(Logout, bot, self._over)
        if staying := surplus - len(leaving):
            builder.notes.append(
                f"{self._pool} stays {staying} over its target: the rest are protected, "
                "with a human, or still logging in"
            )

    def _fill(self, members: _Members, missing: int) -> None:
        builder, backoff = self._builder, self._builder.in_flight.backoff
        turnover = rotation.turnover(
            builder, self._pool, self._goal, members.resting, self._reserved
        )
        for bot in turnover.replaced:
            self._step(Delete, bot, rotation.REPLACED)
        promised = [bot for bot in self._reserved if not bot.replaces]
        resumed = (new for _, new in turnover.resumed)
        kept = chain(members.active, turnover.staying, resumed, promised)
        makes_any = turnover.chosen or missing > len(turnover.staying)
        making = self._shape_of(kept if makes_any else ())
        swaps = [
            *((old, self._renamed_if_taken(new)) for old, new in turnover.resumed),
            *((old, self._new(making)) for old in turnover.chosen),
        ]
        logins = self._choose_logins(members.active, turnover.staying, swaps, missing)
        replacements = {new.key for _, new in swaps}
        for bot in logins:
            if bot.key not in replacements:
                self._step(Login, bot, self._short)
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
            if missing > 0 or bot.key in builder.in_flight.operations:
                self._create(self._renamed_if_taken(bot), log_in=missing > 0)
                missing -= 1
        for _ in range(missing):
            self._create(self._new(making), log_in=True)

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

    def _new(self, shape: Shape) -> Bot:
        ordinal = next(self._ordinals)
        seed = derive(self._builder.desired.realm.realm.seed, self._pool, ordinal)
        blueprint = shape.draw(seed, self._builder.claim_name)
        return Bot(pool_key(self._pool, ordinal), self._pool, blueprint, 0, 0)

    def _renamed_if_taken(self, bot: Bot) -> Bot:
        builder, made_as = self._builder, bot.blueprint
        census, lower = builder.census, bot.name.lower()
        unusable = lower in census.holders or lower in census.roster.forbidden_names
        wanted = unusable or bot.name in builder.desired.identities
        if not wanted or bot.key in builder.in_flight.operations:
            return bot
        name = builder.claim_name(made_as.race, made_as.gender, made_as.seed)
        return bot._replace(blueprint=made_as._replace(name=name))

    def _create(self, bot: Bot, *, log_in: bool) -> None:
        self._builder.actions.append(
            Create(bot.key, bot.name, bot.pool, self._short, bot.blueprint)
        )
        if log_in:
            self._step(Login, bot, self._short)

    def _step(self, kind: type[Login | Logout | Delete], bot: Bot, reason: str) -> None:
        self._builder.actions.append(kind(bot.key, bot.name, bot.pool, reason))

    def _shape_of(self, bots: Iterable[Bot]) -> Shape:
        return Shape(self._builder.desired, self._pool, (bot.blueprint for bot in bots))


def _in_order(bots: Iterable[Bot]) -> list[Bot]:
    return sorted(bots, key=lambda bot: ordinal_of(bot.key))
