"""Finds a bot for each vacancy: one that is online, or else a saved one, or else a new one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum, auto
from functools import cached_property
from itertools import chain, count
from typing import NamedTuple

from reconciler.model.actions import Action, Change
from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import CLASSES, RACES, Faction, Levels, Role
from reconciler.model.in_flight import Duty
from reconciler.model.inventory import FIRST_LOGIN, Bot, Inventory, ordinal_of
from reconciler.model.queue_actions import CallUp, Enlist, Equip, MakeRoom, Recruit
from reconciler.model.queues import MADE_FOR_QUEUES, QueueView
from reconciler.model.realm import PoolId, Recruiter
from reconciler.model.world import GROUPED, IN_INSTANCE, Player
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.claims import Claim, claim_on
from reconciler.plan.generate.dice import Dice, derive
from reconciler.plan.queues.vacancies import Vacancy
from reconciler.plan.settled import unless_settled

_TEMPORARY = {Faction.ALLIANCE: PoolId.ALLIANCE_TEMPORARY, Faction.HORDE: PoolId.HORDE_TEMPORARY}
_ON_THE_WAY = frozenset({Recruit.kind, CallUp.kind, Equip.kind, Enlist.kind})
#: Steps that are over in a moment, and leave the bot as free as it was.
_BRIEF = frozenset({None, "move", "maintain"})
_AVAILABLE = frozenset({Claim.DAY, Claim.DIRECTOR, Claim.PARTY})
#: With so many failing, the fault is not theirs, and more bots would only fail too.
_TOO_MANY_FAILING = 8
_FAILING_FOR_S = 300
_SECOND_OFFER_S = 10


class _Rank(IntEnum):
    ON_THE_WAY = auto()
    ONLINE = auto()
    IN_A_PARTY = auto()
    MADE_FOR_QUEUES = auto()
    SAVED = auto()


class _Candidate(NamedTuple):
    rank: _Rank
    levels_off: int
    bot: Bot
    #: None where no table shows its spec, and its class doesn't tell.
    role: Role | None


def made_for_queues(builder: PlanBuilder, inventory: Inventory) -> list[Bot]:
    """They are kept in the temporary pools, but are no members of those."""
    if not any(_series(faction) in inventory.ordinals for faction in Faction):
        return []
    census, revisions = builder.census, builder.carryover.revisions
    groups = (*(census.pools[pool] for pool in _TEMPORARY.values()), census.reserved.values())
    return unless_settled(
        builder,
        made_for_queues,
        [revisions[pool] for pool in _TEMPORARY.values()],
        lambda: [bot for bots in groups for bot in bots if bot.key.startswith(MADE_FOR_QUEUES)],
    )


def _series(faction: Faction) -> str:
    return f"{MADE_FOR_QUEUES}{faction}"


class Muster:
    def __init__(
        self, builder: PlanBuilder, inventory: Inventory, view: QueueView, made: Sequence[Bot]
    ) -> None:
        self.steps: list[Action] = []
        self.taken: dict[str, Bot] = {}
        self._builder, self._view, self._made = builder, view, made
        self._posts = {post.guid: post for post in view.posts}
        self._ordinals = {f: count(inventory.ordinals.get(_series(f), 0) + 1) for f in Faction}
        self._room = builder.desired.realm.queues.max_bots - len(made)
        self._erasing = sum(builder.in_flight.operations.get(b.key) == "delete" for b in made)
        self._lists: dict[tuple[Faction, Levels, int], list[_Candidate]] = {}

    def find(self, vacancy: Vacancy) -> Bot | None:
        """One that exists, or is being made."""
        free = (x for x in self._candidates(vacancy) if x.bot.key not in self.taken)
        found = next((x for x in free if vacancy.any_role or x.role is vacancy.role), None)
        return found and self._take(self._builder.renamed_if_taken(found.bot), vacancy)

    def make(self, vacancy: Vacancy) -> Bot | None:
        if self._failing or not self._builder.desired.realm.loader.enabled or self._room <= 0:
            return None
        self._room -= 1
        faction = vacancy.faction
        ordinal = next(self._ordinals[faction])
        seed = derive(self._builder.desired.realm.realm.seed, _series(faction), ordinal)
        key, blueprint = f"{_series(faction)}#{ordinal}", self._draw(vacancy, seed)
        return self._take(Bot(key, _TEMPORARY[faction], blueprint, 0, 0, owed=FIRST_LOGIN), vacancy)

    def obstacle(self, vacancy: Vacancy) -> str | None:
        """Why `make` gave nothing. None if a later pass will, once a bot has made room."""
        realm = self._builder.desired.realm
        if not realm.loader.enabled:
            return "too few online bots fit, and the loader is off"
        if self._failing:
            return "bots keep failing to join, so no more are made; `realmctl journal` says why"
        if self._erasing:
            self._erasing -= 1
            return None
        # A limit that was lowered erases nobody.
        if self._room == 0 and (bot := next(self._dispensable, None)):
            reason = f"it fits no queue, `queues.max_bots` is reached, and {vacancy.order.reason}"
            self.steps.append(MakeRoom(bot.key, bot.name, bot.pool, reason))
            return None
        return f"too few bots fit, and `queues.max_bots` is {realm.queues.max_bots}"

    def _take(self, bot: Bot, vacancy: Vacancy) -> Bot:
        self.taken[bot.key] = bot
        head = (bot.key, bot.name, bot.pool, vacancy.order.reason)
        if bot.guid is None:
            self.steps.append(Recruit(*head, bot.blueprint))
        if bot.key not in self._builder.census.online:
            self.steps.append(CallUp(*head))
        if bot.owed:
            self.steps.append(Equip(*head, (Change("owed", ", ".join(sorted(bot.owed)), None),)))
        self.steps.append(replace(vacancy.order, key=bot.key, name=bot.name, pool=bot.pool))
        return bot

    def _candidates(self, vacancy: Vacancy) -> list[_Candidate]:
        wanted = (vacancy.faction, vacancy.levels, vacancy.level)
        if wanted not in self._lists:
            found = self._fitting(vacancy)
            self._lists[wanted] = sorted(found, key=lambda x: (x.rank, x.levels_off, x.bot.key))
        return self._lists[wanted]

    def _fitting(self, vacancy: Vacancy) -> Iterator[_Candidate]:
        desired, census = self._builder.desired, self._builder.census
        pools = [pool for pool in PoolId if pool.faction is vacancy.faction]
        promised = [bot for bot in self._made if bot.guid is None and bot.pool in pools]
        low, high = vacancy.levels
        for bot in chain(*(census.pools[pool] for pool in pools), promised):
            player, made_as = census.online.get(bot.key), bot.blueprint
            level = (player or (census.row(bot) if bot.guid else made_as)).level
            if level != made_as.level:
                level = desired.intended_level(bot, level)
            if (
                low <= level <= high
                and desired.era.admits(made_as.race, made_as.class_id, level)
                and self._is_willing(bot)
                and (rank := self._rank(bot, player))
            ):
                yield _Candidate(rank, abs(level - vacancy.level), bot, self._role(bot))

    def _is_willing(self, bot: Bot) -> bool:
        written = self._builder.desired.written(bot)
        reserved = written and written.recruitable_by not in (None, Recruiter.ANYONE)
        unfit = bot.misnamed or bot.retired or bot.guid in self._view.unfit
        return not (reserved or unfit or self._is_failing(bot.key, now_only=True))

    def _is_failing(self, key: str, *, now_only: bool) -> bool:
        in_flight = self._builder.in_flight
        if (retry := in_flight.backoff.get(key)) is None:
            return False
        if in_flight.operations.get(key) == Recruit.kind:
            # One whose outcome is not known is offered again, which usually settles it.
            return retry.until + _SECOND_OFFER_S < self._builder.now
        return retry.until + (0 if now_only else _FAILING_FOR_S) > self._builder.now

    def _rank(self, bot: Bot, player: Player | None) -> _Rank | None:
        builder = self._builder
        doing, its_own = builder.in_flight.operations.get(bot.key), bot.key in builder.apart
        if player is None:
            if its_own and doing in _ON_THE_WAY:
                return _Rank.ON_THE_WAY
            if doing or bot.replaces or not builder.desired.realm.loader.enabled:
                return None
            return _Rank.MADE_FOR_QUEUES if its_own else _Rank.SAVED
        duty = (builder.in_flight.duties or {}).get(player.guid, Duty())
        claim, post = claim_on(player, duty, builder.now), self._posts.get(player.guid)
        if its_own or doing == Enlist.kind:
            idle = (post is None or post.state == "idle") and doing in _ON_THE_WAY | _BRIEF
            return _Rank.ON_THE_WAY if idle and claim in _AVAILABLE | {Claim.QUEUE} else None
        if post or bot.owed or doing not in _BRIEF or player.flags & IN_INSTANCE:
            return None
        if claim not in _AVAILABLE:
            return None
        return _Rank.IN_A_PARTY if player.flags & GROUPED else _Rank.ONLINE

    def _role(self, bot: Bot) -> Role | None:
        specs = CLASSES[bot.blueprint.class_id].specs
        known = self._builder.desired.knows_spec(bot) or len({spec.role for spec in specs}) == 1
        return specs[bot.blueprint.spec].role if known else None

    def _draw(self, vacancy: Vacancy, seed: int) -> Blueprint:
        """Never a death knight, and a class that this pass has not made yet where there is one."""
        era, dice = self._builder.desired.era, Dice(seed)
        options = [
            (race.id, each.id, spec.index)
            for race in RACES.values()
            if race.faction is vacancy.faction
            for each in map(CLASSES.__getitem__, race.classes)
            if each.min_level == 1 and era.admits(race.id, each.id, vacancy.level)
            for spec in each.specs
            if spec.role is vacancy.role
        ]
        present = {
            x.blueprint.class_id for x in self.taken.values() if x.faction is vacancy.faction
        }
        race, class_id, spec = dice.choice([x for x in options if x[1] not in present] or options)
        gender = dice.below(2)
        name = self._builder.claim_name(race, gender, seed)
        return Blueprint(name, race, class_id, gender, vacancy.level, spec, seed)

    @cached_property
    def _failing(self) -> bool:
        unfit = self._view.unfit
        failing = (
            b for b in self._made if b.guid in unfit or self._is_failing(b.key, now_only=False)
        )
        return sum(1 for _ in failing) >= _TOO_MANY_FAILING

    @cached_property
    def _dispensable(self) -> Iterator[Bot]:
        """The oldest first. Nobody whom a player has befriended is among them."""
        builder, census = self._builder, self._builder.census
        return (
            bot
            for bot in sorted(self._made, key=lambda bot: ordinal_of(bot.key))
            if bot.guid
            and not (bot.misnamed or bot.guid in census.cherished or bot.name in builder.protected)
            and bot.guid not in self._view.unfit
            and not any(
                bot.key in keys
                for keys in (
                    self.taken,
                    census.online,
                    builder.in_flight.operations,
                    builder.in_flight.backoff,
                )
            )
        )
