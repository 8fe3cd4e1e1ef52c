"""What the guild steps do to a realm on paper."""

from reconciler.model.actions import JoinGuild
from reconciler.model.guild_actions import FoundGuild, LeaveGuild, RankInGuild

GUILD_STEPS = (FoundGuild, JoinGuild, LeaveGuild, RankInGuild)


def enrol(realm, guid, guild, rank=4):
    """A guild that is new gets the next id. With no guild, the character leaves its own."""
    if guild and guild.lower() not in realm.guilds:
        realm.guilds = {**realm.guilds, guild.lower(): len(realm.guilds) + 1}
    number = realm.guilds[guild.lower()] if guild else 0
    realm.characters[guid] = realm.characters[guid]._replace(guild=number, rank=rank)
    if guid in realm.players:
        realm.players[guid] = realm.players[guid]._replace(guild=number)


def do_guild_step(realm, action, bot):
    assert bot.guid in realm.players
    assert (action.guild.lower() in realm.guilds) != isinstance(action, FoundGuild)
    if isinstance(action, RankInGuild):
        for guid, _ in action.masters if action.rank == 0 else ():
            enrol(realm, guid, action.guild, 1)
        enrol(realm, bot.guid, action.guild, action.rank)
    elif isinstance(action, LeaveGuild):
        enrol(realm, bot.guid, None, 0)
    else:
        enrol(realm, bot.guid, action.guild, 0 if isinstance(action, FoundGuild) else 4)
