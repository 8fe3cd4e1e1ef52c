"""Declared guilds: founded, filled and ranked. A guild that a player leads is only joined."""

from collections.abc import Iterator
from functools import cached_property

from reconciler.model.actions import Change, Delete, JoinGuild, Login, Logout
from reconciler.model.guild_actions import FoundGuild, LeaveGuild, RankInGuild
from reconciler.model.inventory import Bot, ordinal_of
from reconciler.model.plan import Blocked
from reconciler.model.realm import PoolId
from reconciler.model.realm.guilds import Guild
from reconciler.model.realm.identities import GUILD_MASTER, LOWEST_RANK
from reconciler.model.teams import GuildCount
from reconciler.model.world import BOT
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.population.attendance import IN_THE_WORLD
from reconciler.plan.settled import unless_settled


def founders(builder: PlanBuilder) -> dict[str, str]:
    """Why each must be online, whatever its schedule: the server founds a guild for no other."""
    return {
        guild.leader: f"it is to found {title}"
        for title, guild in builder.desired.realm.guilds.items()
        if guild.leader and builder.membership.id_of(title) is None
    }


class GuildPlanner:
    """Comes after all that logs bots in and out, and after the joins that they declare."""

    def __init__(self, builder: PlanBuilder) -> None:
        self._builder = builder
        self._census = builder.census
        self._guilds = builder.membership
        self._drafted: set[str] = set()

    def plan(self) -> None:
        builder = self._builder
        if builder.actions:
            builder.guilds = self._plan()
        else:
            # What is in flight decides only which bots get a step, and not whether any does.
            revision = builder.carryover.revisions.total()
            builder.guilds = unless_settled(builder, GuildPlanner, revision, self._plan)

    def _plan(self) -> list[GuildCount]:
        declared = self._builder.desired.realm.guilds
        counts = [self._plan_guild(title, guild) for title, guild in declared.items()]
        leaders = {guild.leader for guild in declared.values()}
        for name, identity in self._builder.desired.identities.items():
            rank = GUILD_MASTER if name in leaders else identity.guild_rank
            if rank is not None and identity.guild and identity.state in IN_THE_WORLD:
                self._rank(name, identity.guild, rank)
        return counts

    def _plan_guild(self, title: str, guild: Guild) -> GuildCount:
        guild_id = self._guilds.id_of(title)
        if guild_id is None:
            self._found(title, guild)
            return GuildCount(title, 0, None, ours=False)
        ours, masters = self._guilds.is_ours(guild_id), self._guilds.masters(guild_id)
        leader = ", ".join(row.name for row in masters)
        if guild.leader and not ours:
            self._builder.notes.append(
                f"{title} is led by {leader or 'a character'}, who isn't realmctl's, so it is only "
                f"joined: {guild.leader} doesn't lead it, and nobody is ranked or taken out"
            )
        if guild.pool_members is not None:
            self._fill(title, guild_id, guild.pool_members)
        return GuildCount(title, len(self._guilds.members(guild_id)), leader, ours)

    def _found(self, title: str, guild: Guild) -> None:
        builder, leader = self._builder, guild.leader
        if leader is None:
            hint = "found it in the game first, give it a `leader`, or correct the name"
            builder.blocked.append(Blocked(title, "there is no such guild", hint))
        elif self._in_reach(leader):
            reason = "its guild is declared, and its members join once it stands"
            change = Change("guild", None, title)
            builder.actions.append(FoundGuild(leader, leader, None, reason, (change,), title))
        else:
            message = f"its leader, {leader}, must be online as a bot to found it"
            builder.blocked.append(Blocked(title, message, f"see `realmctl why {leader}`"))

    def _rank(self, name: str, title: str, wanted: int) -> None:
        guild_id, bot = self._guilds.id_of(title), self._census.owned.get(name)
        if guild_id is None or not self._in_reach(name):
            return
        if not self._guilds.is_ours(guild_id):
            if wanted != GUILD_MASTER:
                self._builder.notes.append(f"{name}'s rank in {title} is for its leader to give")
            return
        row, masters = bot and self._census.row(bot), self._masters(guild_id)
        if name in self._joining:
            rank = LOWEST_RANK
        elif row and row.guild == guild_id:
            rank = row.rank
        else:
            return
        if rank == GUILD_MASTER != wanted:
            return  # The next leader's promotion makes it an officer; a guild can't do without.
        if rank != wanted or (wanted == GUILD_MASTER and len(masters) > 1):
            reason = "its rank is declared" if wanted else f"it is to lead {title}"
            changes = (Change("guild_rank", rank, wanted),)
            step = RankInGuild(name, name, None, reason, changes, title, wanted, masters)
            self._builder.actions.append(step)

    def _fill(self, title: str, guild_id: int, wanted: int) -> None:
        builder, online = self._builder, self._census.online
        inside = [bot for bot in self._pool_bots if guild_id in self._guilds_of(bot)]
        coming = [key for key, guild in self._joining.items() if guild == title.lower()]
        keys = {bot.key for bot in inside}
        keys |= {key for key in coming if key in online and self._is_of_a_pool(key)}
        missing = wanted - len(keys)
        if missing < 0 and self._guilds.is_ours(guild_id):
            self._thin(title, guild_id, inside, -missing)
            return
        for bot in inside:
            if self._is_free(bot) and bot.key not in self._joining:
                builder.join_guild(bot, title, online[bot.key].guild)
        if missing <= 0:
            return
        recruits = sorted(self._recruits(guild_id), key=self._turn)[:missing]
        for bot in recruits:
            self._drafted.add(bot.key)
            reason, change = f"{title} wants {wanted} pool bots", Change("guild", None, title)
            builder.actions.append(JoinGuild(bot.key, bot.name, bot.pool, reason, (change,), title))
        if short := missing - len(recruits):
            builder.notes.append(
                f"{title} is {short} short of its pool_members: "
                "no more pool bots of its faction are online and without a guild"
            )

    def _thin(self, title: str, guild_id: int, inside: list[Bot], surplus: int) -> None:
        masters = self._masters(guild_id)
        free = [bot for bot in inside if self._is_free(bot) and bot.guid not in dict(masters)]
        leaving = sorted(free, key=lambda bot: self._turn(bot, -1))[:surplus]
        for bot in leaving:
            reason, change = f"{title} is over its pool_members", Change("guild", title, None)
            step = LeaveGuild(bot.key, bot.name, bot.pool, reason, (change,), title, masters)
            self._builder.actions.append(step)
        if staying := surplus - len(leaving):
            self._builder.notes.append(
                f"{title} stays {staying} over its pool_members: the rest are offline, "
                "or their recipe names the guild"
            )

    def _recruits(self, guild_id: int) -> Iterator[Bot]:
        for pool in PoolId:
            if self._guilds.admits(guild_id, pool.faction):
                for bot in self._census.pools[pool]:
                    if self._is_free(bot) and not any(self._guilds_of(bot)):
                        yield bot

    def _turn(self, bot: Bot, sign: int = 1) -> tuple[bool, bool, int, int]:
        """One that may be on its way already comes first, so that none too many is sent."""
        in_flight = self._builder.in_flight
        under_way = in_flight.operations.get(bot.key) == JoinGuild.kind
        temporary = bool(bot.pool and bot.pool.temporary)
        failing = not in_flight.backoff.keys().isdisjoint((bot.key, f"{bot.key}|guild"))
        return not under_way, failing, sign * temporary, sign * ordinal_of(bot.key)

    def _is_free(self, bot: Bot) -> bool:
        if bot.key not in self._census.online or bot.key in self._drafted:
            return False
        written = self._builder.desired.written(bot)
        return self._in_reach(bot.key) and not (written and written.guild)

    def _in_reach(self, key: str) -> bool:
        """Online as a bot, once the plan's other steps are done."""
        player = self._census.online.get(key)
        return self._presence.get(key, bool(player and player.flags & BOT))

    def _is_of_a_pool(self, key: str) -> bool:
        return isinstance(self._census.owned[key].pool, PoolId)

    def _guilds_of(self, bot: Bot) -> tuple[int, int]:
        """By its row and by the live view. Either can lag."""
        row = self._census.row(bot)
        return row.guild, self._census.online.get(bot.key, row).guild

    def _masters(self, guild_id: int) -> tuple[tuple[int, str], ...]:
        return tuple((row.guid, row.name) for row in self._guilds.masters(guild_id))

    @cached_property
    def _pool_bots(self) -> list[Bot]:
        """Those in any guild."""
        pools = self._census.pools
        return [bot for pool in PoolId for bot in pools[pool] if any(self._guilds_of(bot))]

    @cached_property
    def _presence(self) -> dict[str, bool]:
        steps = (x for x in self._builder.actions if isinstance(x, Login | Logout | Delete))
        return {step.key: isinstance(step, Login) for step in steps}

    @cached_property
    def _joining(self) -> dict[str, str]:
        return {x.key: x.guild.lower() for x in self._builder.actions if isinstance(x, JoinGuild)}
