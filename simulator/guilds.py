"""Guilds."""

from simulator.dbqueue import delete, insert, update
from simulator.entities import Guild, World

GUILD_MASTER, LOWEST_RANK = 0, 4


def is_charter_name(world: World, name: str) -> bool:
    plain = all(letter.isalnum() or letter == " " for letter in name)
    return plain and 2 <= len(name) <= 24 and name.lower() not in world.reserved_names


def create_guild(world: World, name: str, leader: int) -> Guild:
    number = max((guild.id for guild in world.guilds.values()), default=0) + 1
    guild = world.guilds[name.upper()] = Guild(world, number, name, leader)
    row = {"guildid": number, "name": name, "leaderguid": leader, "createdate": world.seconds()}
    world.db.write("characters", insert("guild", row))
    join_guild(guild, leader, 0)
    return guild


def join_guild(guild: Guild, guid: int, rank: int = LOWEST_RANK) -> bool:
    """A member of another guild stays there. Factions are compared only if both are online."""
    world = guild.world
    factions = {player.faction for player in world.online([guid, guild.leader])}
    if guid in world.guild_of or len(factions) > 1:
        return False
    guild.ranks[guid] = rank = min(rank, LOWEST_RANK)
    world.guild_of[guid] = guild
    row = {"guildid": guild.id, "guid": guid, "rank": rank}
    world.db.write("characters", insert("guild_member", row))
    world.ale.fire("guild", 1, guild, world.find(guid), rank)
    return True


def change_rank(guild: Guild, guid: int, rank: int) -> bool:
    """Rank 0 makes it the leader, and the old leader keeps its rank."""
    if rank > LOWEST_RANK or guid not in guild.ranks:
        return False
    guild.ranks[guid] = rank
    guild.world.db.write("characters", update("guild_member", {"rank": rank}, guid=guid))
    if rank == GUILD_MASTER:
        guild.leader = guid
        guild.world.db.write("characters", update("guild", {"leaderguid": guid}, guildid=guild.id))
    return True


def leave_guild(world: World, guid: int) -> None:
    """The best-ranked member succeeds a leader. Without one, the guild ends."""
    if not (guild := world.guild_of.get(guid)):
        return
    if guid == guild.leader:
        if len(guild.ranks) == 1:
            disband(guild)
            return
        heir = min((rank, other) for other, rank in guild.ranks.items() if other != guid)[1]
        change_rank(guild, heir, GUILD_MASTER)
    _drop_member(guild, guid, disbanding=False)


def disband(guild: Guild) -> None:
    for guid in list(guild.ranks):
        _drop_member(guild, guid, disbanding=True)
    del guild.world.guilds[guild.name.upper()]
    guild.world.db.write("characters", delete("guild", guildid=guild.id))


def _drop_member(guild: Guild, guid: int, *, disbanding: bool) -> None:
    world = guild.world
    world.ale.fire("guild", 2, guild, world.find(guid), disbanding)
    del guild.ranks[guid], world.guild_of[guid]
    world.db.write("characters", delete("guild_member", guid=guid))


def load(world: World) -> None:
    guilds = {
        row["guildid"]: Guild(world, row["guildid"], row["name"], row["leaderguid"])
        for row in world.db.rows("guild")
    }
    world.guilds = {guild.name.upper(): guild for guild in guilds.values()}
    for row in world.db.rows("guild_member"):
        if guild := guilds.get(row["guildid"]):
            guild.ranks[row["guid"]] = row["rank"]
            world.guild_of[row["guid"]] = guild
