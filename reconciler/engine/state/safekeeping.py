"""Backs a character up into the store, and reads it back to be sure."""

from reconciler.engine.state.ledger import Ledger
from reconciler.game.accounts import account_name
from reconciler.game.character_rows import read_character
from reconciler.game.rows import Game
from reconciler.game.ties import read_ties
from reconciler.model.backup import Backup, Loss
from reconciler.model.errors import RealmctlError
from reconciler.model.inventory import Bot
from reconciler.store import backups


class NoBackup(RealmctlError):
    """It could not be made. Nothing else is wrong for that, so the engine goes on."""


def back_up(game: Game, ledger: Ledger, bot: Bot, loss: Loss, now: float) -> Backup:
    """Of its rows as they are, so the caller has seen that they are saved. It commits at once."""
    guid = bot.guid or 0
    try:
        character, row = read_character(game.characters, guid), game.by_guid([guid]).get(guid)
        if not (row and bot.is_in(row) and character):
            raise RealmctlError("its character changed hands meanwhile")
        contents = backups.Contents(
            bot,
            ledger.profile_texts([bot.key]).get(bot.key, ""),
            account_name(game.auth, bot.account),
            character,
            read_ties(game, row),
        )
        with ledger.lock.transaction() as db:
            backup = backups.add(db, contents, loss, row.level, now)
        with ledger.lock.transaction() as db:
            if backups.contents(db, backup.id).character != character:
                raise RealmctlError("the store gave back something else than was written")
    except RealmctlError as error:
        raise NoBackup(f"no backup could be made: {error.message}", error.hint) from error
    return backup
