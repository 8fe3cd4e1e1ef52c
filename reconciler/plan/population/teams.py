"""Teams: their generated members are made once, come online together, and are never erased."""

from dataclasses import dataclass

from reconciler.model.actions import Create, Login, Logout
from reconciler.model.inventory import Bot, Inventory
from reconciler.model.plan import PoolCount
from reconciler.model.realm.teams import Team
from reconciler.model.teams import TeamCount, TeamId
from reconciler.model.world import BOT, SUMMONED
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.population.attendance import hours_in_words, is_due
from reconciler.plan.population.leaving import must_stay
from reconciler.plan.population.line_ups import LineUp, later_era, line_up
from reconciler.plan.population.summons import Call


@dataclass
class _Squad:
    pool: TeamId
    #: None once it has left the realm file.
    team: Team | None
    line_up: LineUp
    call: Call | None

    @property
    def names(self) -> dict[str, str]:
        """By key: its identities, then tanks and healers, for a raid that has too little room."""
        identities = {name: name for name in self.team.members} if self.team else {}
        return identities | {bot.key: bot.name for bot in self.line_up.playing}


class TeamPlanner:
    def __init__(self, builder: PlanBuilder, inventory: Inventory) -> None:
        self._builder = builder
        teams = builder.desired.realm.teams
        known = {pool.team for pool in builder.census.pools if isinstance(pool, TeamId)}
        self._squads = [self._squad(name, inventory) for name in sorted({*teams, *known})]
        #: Why each is wanted online now, whatever its schedule; by key.
        self.called = {
            key: reason
            for squad in self._squads
            if squad.call and squad.team
            for key, reason in squad.call.wanted_online(list(squad.names)).items()
        }

    def plan(self) -> None:
        """Comes after the identities' steps."""
        census, pools = self._builder.census, self._builder.team_pools
        for squad in self._squads:
            saved = census.pools.get(squad.pool, ())
            for bot in sorted(bot for bot in saved if bot.misnamed):
                self._builder.erase_misnamed(bot)
            target = self._plan_generated(squad)
            pools[squad.pool] = PoolCount(target, census.online_in.get(squad.pool, 0), len(saved))
            self._plan_call(squad)
        self._builder.teams = [self._count(x, x.team) for x in self._squads if x.team]

    def _squad(self, name: str, inventory: Inventory) -> _Squad:
        builder, pool = self._builder, TeamId.of(name)
        team, summons = builder.desired.realm.teams.get(name), inventory.summons.get(name)
        call = Call(builder, inventory, name) if summons and summons.stands(builder.now) else None
        playing = line_up(builder, pool, team, inventory.ordinals.get(pool, 0))
        return _Squad(pool, team, playing, call)

    def _plan_generated(self, squad: _Squad) -> int:
        """Gives how many of them are wanted online."""
        builder, team = self._builder, squad.team
        leaving = [(bot, f"{why}; its character is kept") for bot, why in squad.line_up.benched]
        target = 0
        if team:
            due, hours = is_due(team.schedule, builder.moment), self._hours(team)
            for bot in squad.line_up.playing:
                wanted = hours if due else self.called.get(bot.key)
                self._plan_member(bot, team, wanted)
                target += bool(wanted)
                leaving += [] if wanted else [(bot, hours)]
            if later := later_era(builder, team):
                builder.notes.append(f"{squad.pool} waits for a later era: {later}")
        self._log_out(squad.pool, leaving)
        return target

    def _plan_member(self, bot: Bot, team: Team, wanted: str | None) -> None:
        builder = self._builder
        player = builder.census.online.get(bot.key)
        if bot.guid is None:
            reason = "its team has a place for it"
            builder.actions.append(Create(bot.key, bot.name, bot.pool, reason, bot.blueprint))
        elif player and not player.flags & BOT:
            builder.notes.append(f"a human is playing {bot.name}, so it is left alone")
            return
        else:
            builder.keep_current(bot, player if wanted else None)
        if wanted and not player:
            builder.actions.append(Login(bot.key, bot.name, bot.pool, wanted))
        if wanted and team.guild:
            known = player or builder.census.roster.characters.get(bot.guid or 0)
            builder.join_guild(bot, team.guild, known.guild if known else 0)

    def _log_out(self, pool: TeamId, leaving: list[tuple[Bot, str]]) -> None:
        builder = self._builder
        staying: dict[str, list[str]] = {}
        for bot, reason in leaving:
            player = builder.census.online.get(bot.key)
            if not (player and player.flags & BOT):
                continue
            if why := must_stay(player):
                staying.setdefault(why, []).append(bot.name)
            else:
                builder.actions.append(Logout(bot.key, bot.name, pool, reason))
        for why, names in staying.items():
            who = names[0] if len(names) == 1 else f"each of {len(names)} in {pool}"
            builder.notes.append(f"{who} {why}, so its logout waits")

    def _plan_call(self, squad: _Squad) -> None:
        call, names = squad.call, squad.names
        if call and call.summons.dismissed:
            call.plan(names | {bot.key: bot.name for bot, _ in squad.line_up.benched})
        elif call:
            call.plan(names)
        for name, why in call.left_out.items() if call else ():
            self._builder.notes.append(f"{name} is left out of {squad.pool}'s call: {why}")

    def _hours(self, team: Team) -> str:
        if team.schedule is None:
            return "its team is always online"
        return hours_in_words(team.schedule, self._builder.moment)

    def _count(self, squad: _Squad, team: Team) -> TeamCount:
        online = [p for key in squad.names if (p := self._builder.census.online.get(key))]
        summoned = sum(bool(player.flags & SUMMONED) for player in online)
        because = later_era(self._builder, team) or self._hours(team)
        count = TeamCount(squad.pool.team, team.size, len(online), summoned, because)
        if call := squad.call:
            at = call.summons.at
            return count._replace(asked_at=at, awaited=call.awaited, left_out=call.left_out)
        return count
