"""Who is in which guild, whose guild that is, and whether a bot may join it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from reconciler.model.actions import Change, JoinGuild
from reconciler.model.catalog import RACES, Faction
from reconciler.model.inventory import Bot
from reconciler.model.plan import Blocked
from reconciler.model.realm.identities import GUILD_MASTER
from reconciler.model.server_build import UPGRADE_SCRIPT
from reconciler.model.world import Character
from reconciler.plan.census import Census
from reconciler.plan.desired import DesiredState


def faction_of(row: Character) -> Faction | None:
    """None for a race that a module has added."""
    return RACES[row.race].faction if row.race in RACES else None


class Membership:
    def __init__(self, desired: DesiredState, census: Census) -> None:
        self._census = census
        self._to_found = {title.lower() for title, g in desired.realm.guilds.items() if g.leader}
        self._masters: dict[int, list[Character]] = {}
        self._sides: dict[int, set[Faction | None]] = {}

    def id_of(self, guild: str) -> int | None:
        return self._census.roster.guilds.get(guild.lower())

    def members(self, guild_id: int) -> Sequence[Character]:
        return self._by_guild.get(guild_id, ())

    def masters(self, guild_id: int) -> Sequence[Character]:
        """The console can give a guild a second one."""
        if guild_id not in self._masters:
            self._masters[guild_id] = [c for c in self.members(guild_id) if c.rank == GUILD_MASTER]
        return self._masters[guild_id]

    def is_ours(self, guild_id: int) -> bool:
        masters = self.masters(guild_id)
        return bool(masters) and all(row.guid in self._census.guids for row in masters)

    def admits(self, guild_id: int, faction: Faction | None) -> bool:
        """The server checks this only while the leader is online.

        Where it lets the factions share guilds, a player of the other one in this guild shows it.
        """
        if guild_id not in self._sides:
            players = [row for row in self.members(guild_id) if row.guid not in self._census.guids]
            self._sides[guild_id] = {faction_of(row) for row in (*self.masters(guild_id), *players)}
        return faction in self._sides[guild_id] or not self._sides[guild_id]

    def joining(self, bot: Bot, guild: str, current: int) -> JoinGuild | Blocked | None:
        """`current` is by the live view, which hears of no expulsion; so its row must agree."""
        census, wanted = self._census, self.id_of(guild)
        row = census.roster.characters.get(bot.guid or 0)
        if wanted is None:
            if guild.lower() in self._to_found:
                return None
            hint = (
                "found it in the game first, give it a leader under `guilds`, or correct the name"
            )
            return Blocked(bot.name, f"there is no guild {guild!r}", hint)
        if current == wanted and (row is None or row.guild == wanted):
            return None
        faction = faction_of(row) if row else bot.faction
        if not self.admits(wanted, faction):
            message = f"it is of the {faction}, and {guild!r} is a guild of the other faction"
            return Blocked(bot.name, message, f"choose a guild of the {faction}")
        if current not in (0, wanted) and census.live.script == 1:
            message = f"it is in another guild than {guild!r}, which this Lua script can't leave"
            return Blocked(bot.name, message, f"remove it from that guild, or {UPGRADE_SCRIPT}")
        names = (name for name, id_ in census.roster.guilds.items() if id_ == current != wanted)
        change = Change("guild", next(names, None), guild)
        return JoinGuild(bot.key, bot.name, bot.pool, "its guild is declared", (change,), guild)

    @cached_property
    def _by_guild(self) -> Mapping[int, list[Character]]:
        found = defaultdict(list)
        for row in self._census.roster.characters.values():
            if row.guild:
                found[row.guild].append(row)
        return found
