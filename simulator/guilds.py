"""Guilds."""

from simulator.dbqueue import delete, insert
from simulator.entities import Guild, World

LOWEST_RANK = 4


def create_guild(world: World, name: str, leader: int) -> Guild:
    number = max((guild.id for guild in world.guilds.values()), default=0) + 1
    guild = world.guilds[name.upper()] = Guild(world, number, name, leader)
    row = {"guildid": number, "name": name, "leaderguid": leader, "createdate": world.seconds()}
    world.db.write("characters", insert("guild", row))
    join_guild(guild, leader, 0)
    return guild


def join_guild(guild: Guild, guid: int, rank: int = LOWEST_RANK) -> None:
    """A member of another guild stays there, and nothing says so."""
    world = guild.world
    if guid not in world.guild_of:
        guild.ranks[guid] = rank = min(rank, LOWEST_RANK)
        world.guild_of[guid] = guild
        row = {"guildid": guild.id, "guid": guid, "rank": rank}
        world.db.write("characters", insert("guild_member", row))
        world.ale.fire("guild", 1, guild, world.find(guid), rank)


def leave_guild(world: World, guid: int) -> None:
    if guild := world.guild_of.get(guid):
        world.ale.fire("guild", 2, guild, world.find(guid), False)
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
