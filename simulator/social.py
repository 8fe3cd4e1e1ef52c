"""Chat, groups and guilds."""

from simulator import playerbots
from simulator.dbqueue import delete, insert
from simulator.entities import Group, Guild, Player, Utterance, World
from simulator.run import append_bounded
from simulator.scripting.binding import Uint64

CHAT_TYPES = {"say": 1, "party": 2, "guild": 4, "yell": 6, "whisper": 7, "emote": 10}
LOWEST_RANK = 4
_KEPT_UTTERANCES = 100
_GROUP_GUID = 0x1F50 << 48


def speak(speaker: Player, mode: str, text: str, to: Player | None = None, lang: int = 0) -> bool:
    """False if a hook blocked it. Bots' chat raises the same hooks as anyone's."""
    ale = speaker.world.ale
    special = {"whisper": (19, to), "party": (20, speaker.group), "guild": (21, speaker.guild)}
    event, *audience = special.get(mode, (18,))
    if False in ale.fire("player", event, speaker, text, CHAT_TYPES[mode], lang, *audience):
        return False
    utterance = Utterance(mode, text, to.name if to else None)
    append_bounded(speaker.said, utterance, _KEPT_UTTERANCES)
    if to:
        append_bounded(to.heard, utterance, _KEPT_UTTERANCES)
        if to.ai:
            playerbots.obey(to.ai, text, speaker)
    return True


def group_guid(group: Group) -> Uint64:
    return Uint64(_GROUP_GUID + group.id)


def invite(inviter: Player, invited: Player) -> bool:
    """An invitation from a game client, which is accepted unless a hook or a rule forbids it."""
    ale = inviter.world.ale
    if not ale.allows(55, inviter, invited.name) or invited.faction != inviter.faction:
        return False
    if invited.group or invited is inviter:
        return False
    group = inviter.group or create_group(inviter)
    group.raid |= group.full
    ale.fire("group", 2, group, Uint64(invited.guid))
    return join_group(group, invited)


def create_group(leader: Player) -> Group:
    world = leader.world
    group = Group(world, max((other.id for other in world.group_of.values()), default=0) + 1, [])
    join_group(group, leader)
    world.ale.fire("group", 6, group, Uint64(leader.guid), 0)
    return group


def join_group(group: Group, player: Player) -> bool:
    world = group.world
    if player.group or group.full:
        return False
    group.members.append(player.guid)
    world.group_of[player.guid] = group
    row = {"guid": group.id, "memberGuid": player.guid}
    world.db.write("characters", insert("group_member", row))
    world.ale.fire("group", 1, group, Uint64(player.guid))
    if player.ai:
        player.ai.serve(next((p for p in group.online if not p.is_bot), None))
    return True


def leave_group(world: World, guid: int) -> bool:
    group = world.group_of.get(guid)
    if not group:
        return False
    if len(group.members) > 2:
        _drop_member(group, guid)
        world.ale.fire("group", 3, group, Uint64(guid), 0, Uint64(0), None)
    else:
        # The last two are both still members while these hooks run.
        world.ale.fire("group", 3, group, Uint64(guid), 0, Uint64(0), None)
        disband(group)
    return True


def disband(group: Group) -> None:
    group.world.ale.fire("group", 5, group)
    for guid in list(group.members):
        _drop_member(group, guid)


def _drop_member(group: Group, guid: int) -> None:
    world = group.world
    group.members.remove(guid)
    del world.group_of[guid]
    world.db.write("characters", delete("group_member", memberGuid=guid))
    for player in world.online([guid]):
        # Only a random bot forgets its master here. Any other keeps it until the master logs out.
        if player.ai:
            player.ai.serve(None if guid in world.random_bots else player.ai.master)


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
    groups: dict[int, Group] = {}
    for row in world.db.rows("group_member"):
        group = groups.setdefault(row["guid"], Group(world, row["guid"], []))
        group.members.append(row["memberGuid"])
        world.group_of[row["memberGuid"]] = group
