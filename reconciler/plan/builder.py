"""A plan in the making, and the steps that identities and pool bots have in common."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, field
from functools import cached_property
from math import inf

from reconciler.model.actions import Action, Change, Delete, Outfit
from reconciler.model.in_flight import InFlight
from reconciler.model.inventory import Bot
from reconciler.model.plan import Blocked, PoolCount
from reconciler.model.pool_memory import PoolMemory
from reconciler.model.queues import QueueReport
from reconciler.model.realm import PoolId
from reconciler.model.realm.windows import Moment
from reconciler.model.server_build import UPGRADE_SCRIPT
from reconciler.model.teams import AnyPool, GuildCount, TeamCount
from reconciler.model.world import BOT, Player
from reconciler.plan.carryover import Carryover
from reconciler.plan.census import Census
from reconciler.plan.claims import Claim, claim_on
from reconciler.plan.desired import DesiredState
from reconciler.plan.edits import redeclaration
from reconciler.plan.generate.gear import needs_new_script
from reconciler.plan.generate.naming import name_candidates
from reconciler.plan.membership import Membership


@dataclass
class PlanBuilder:
    desired: DesiredState
    census: Census
    in_flight: InFlight
    now: float
    actions: list[Action] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    blocked: list[Blocked] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    routine_notes: list[str] = field(default_factory=list)
    team_pools: dict[AnyPool, PoolCount] = field(default_factory=dict)
    teams: list[TeamCount] = field(default_factory=list)
    guilds: list[GuildCount] = field(default_factory=list)
    #: The queues that humans are in, and the steps that fill them.
    queues: list[QueueReport] = field(default_factory=list)
    urgent: list[Action] = field(default_factory=list)
    #: Made for queues, or logged in for one: their pools leave them out.
    apart: set[str] = field(default_factory=set)
    #: How many of those each pool has lent, and will have back.
    lent: Counter[PoolId] = field(default_factory=Counter)
    #: Online members that a queue takes in this pass.
    engaged: set[str] = field(default_factory=set)
    pool_memory: PoolMemory = field(default_factory=PoolMemory)
    carryover: Carryover = field(default_factory=Carryover)
    #: When time alone may change what the running stage has found.
    holds_until: float = inf

    def __post_init__(self) -> None:
        self.desired = self.desired.at(self.now)

    @cached_property
    def moment(self) -> Moment:
        return self.desired.moment(self.now, self.census.live.game_events)

    @cached_property
    def membership(self) -> Membership:
        return Membership(self.desired, self.census)

    @cached_property
    def protected(self) -> Set[str]:
        return {*self.desired.realm.protected, *self.census.live.always_protected}

    @cached_property
    def _taken(self) -> set[str]:
        census = self.census
        promised = [bot.name for bot in census.reserved.values()]
        named = [*self.desired.identities, *self.protected, *promised]
        return {*census.holders, *census.roster.forbidden_names, *map(str.lower, named)}

    def review_at(self, moment: float) -> None:
        self.holds_until = min(self.holds_until, moment)

    def claim_name(self, race: int, gender: int, seed: int) -> str:
        """The first free name of a seeded stream.

        Whichever of a plan's characters are made first, the others keep their names in the next
        plan: each name that they passed over is still taken.
        """
        name = next(n for n in name_candidates(race, gender, seed) if n.lower() not in self._taken)
        self._taken.add(name.lower())
        return name

    def renamed_if_taken(self, bot: Bot) -> Bot:
        """A reservation gives up a name that somebody has taken meanwhile."""
        if bot.guid or bot.key in self.in_flight.operations:
            return bot
        census, made, lower = self.census, bot.blueprint, bot.name.lower()
        unusable = lower in census.holders or lower in census.roster.forbidden_names
        if not (unusable or bot.name in self.desired.identities):
            return bot
        name = self.claim_name(made.race, made.gender, made.seed)
        return bot._replace(blueprint=made._replace(name=name))

    def erase_misnamed(self, bot: Bot) -> None:
        reason = "its name was taken as it was made, so it can never log in"
        self.actions.append(Delete(bot.key, bot.name, bot.pool, reason))

    def keep_current(self, bot: Bot, player: Player | None) -> None:
        """Takes in edits, and gives an online bot what it is owed."""
        declared = self.desired.declared(bot)
        if declared != bot.declared and (edit := self._edit(bot, declared)):
            self.actions.append(edit)
        elif bot.owed and player and player.flags & BOT:
            if claim_on(player) is Claim.HUMAN_GROUP:
                self.notes.append(f"{bot.name} is in a human's group, so its update waits")
                return
            if self.census.live.script == 1 and needs_new_script(self.desired.written(bot)):
                message = "this Lua script knows no item level, enchants, glyphs or attunements"
                self.blocked.append(Blocked(bot.name, message, UPGRADE_SCRIPT))
                return
            change = Change("owed", ", ".join(sorted(bot.owed)), None)
            reason = "set-up that could only be done in the world"
            self.actions.append(Outfit(bot.key, bot.name, bot.pool, reason, (change,)))

    def _edit(self, bot: Bot, declared: str) -> Action | None:
        level = (self.census.online.get(bot.key) or self.census.row(bot)).level
        return redeclaration(self.desired, bot, declared, level)

    def join_guild(self, bot: Bot, guild: str, current: int) -> None:
        step = self.membership.joining(bot, guild, current)
        if isinstance(step, Blocked):
            self.blocked.append(step)
        elif step:
            self.actions.append(step)
