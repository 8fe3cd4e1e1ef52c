"""Where a restored character goes: its account, and its rank in its guild."""

from typing import NamedTuple

from reconciler.game import ties
from reconciler.game.accounts import CHARACTERS_PER_ACCOUNT, account_name
from reconciler.game.rows import Game
from reconciler.model.inventory import Inventory
from reconciler.model.journal import Json
from reconciler.plan.safety.restoring import CannotRestore
from reconciler.store.backups import Contents


class Rank(NamedTuple):
    rank: int
    #: Our bot that has led the guild meanwhile, and steps down.
    stand_in: str | None = None
    remark: str | None = None


def place_for(game: Game, inventory: Inventory, contents: Contents) -> int | None:
    """Its own account. None for any of ours, if that is gone or our other bots have filled it."""
    saved = contents.bot
    name = account_name(game.auth, saved.account)
    if name is None or name != contents.account_name:
        return None
    bots = [bot for bot in inventory.bots.values() if bot.account == saved.account]
    leaving = inventory.bots.get(saved.key)
    rows = [
        row for row in game.on_accounts([saved.account]) if not (leaving and leaving.is_in(row))
    ]
    promised = [bot for bot in bots if bot.guid is None and bot is not leaving]
    if len(rows) + len(promised) < CHARACTERS_PER_ACCOUNT:
        return saved.account
    if name in inventory.accounts and all(any(bot.is_in(row) for bot in bots) for row in rows):
        return None
    raise CannotRestore(
        f"{saved.name}'s account, {name}, is full: it has {CHARACTERS_PER_ACCOUNT} characters",
        "move or erase one of them, and try again; the backup is kept",
    )


def rank_for(
    game: Game, inventory: Inventory, had: Json | None, guild: ties.Guild | None, guid: int
) -> Rank:
    """A guild that has passed to a character that isn't ours is not taken from it."""
    if had is None:
        return Rank(0)
    if guild is None:
        return Rank(0, remark=f"its guild, {had['name']}, is no more")
    if had["rank"] != ties.LEADER:
        return Rank(had["rank"])
    leaders = {guild.leader, *(each for each, rank in guild.ranks.items() if rank == ties.LEADER)}
    heir = next(iter(game.by_guid(leaders - {guid}).values()), None)
    if heir is None or any(bot.is_in(heir) for bot in inventory.bots.values()):
        return Rank(ties.LEADER, heir.name if heir else None)
    return Rank(ties.OFFICER, remark=f"{heir.name} leads {guild.name} now, so it is an officer")
