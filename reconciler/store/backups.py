"""Characters' backups.

A backup's memories and relationships stay rows of their own tables, under the key `backup:ID`, so
whatever removes a player's words from those tables removes them from backups too.
"""

import hashlib
import json
import zlib
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, insert, literal, select, union, update

from reconciler.model.backup import Backup, Loss
from reconciler.model.errors import RealmctlError
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json
from reconciler.store import reads, schema, tables
from reconciler.store.changes import bot_row

KEY_PREFIX = "backup:"

_MIND = (tables.memories, tables.relationships)
_c = tables.backups.c


class Contents(NamedTuple):
    bot: Bot
    profile: str
    account_name: str | None
    #: The game's rows, by table.
    character: Json
    #: Its guild and friends.
    ties: Json


def add(db: Connection, contents: Contents, loss: Loss, level: int, now: float) -> Backup:
    """Its id comes from its contents, so a step that is tried again makes no second backup."""
    schema.require_current(db)
    bot = contents.bot
    fields = contents._asdict() | {"bot": {"key": bot.key, **bot_row(bot)}}
    text = json.dumps(fields, separators=(",", ":")).encode()
    id_ = hashlib.sha256(loss.encode() + text).hexdigest()[:12]
    backup = Backup(id_, now, bot.name, bot.key, bot.pool, loss, level, bot.created)
    _remove(db, id_)
    row = backup._asdict() | {"contents": zlib.compress(text)}
    row["bot"] = row.pop("key")
    db.execute(insert(tables.backups).values(row))
    _copy_mind(db, bot.key, KEY_PREFIX + id_)
    return backup


def listed(db: Connection, name: str | None = None) -> list[Backup]:
    """Newest first."""
    return _listed(db, *([] if name is None else [_c.name == name]))


def contents(db: Connection, backup_id: str) -> Contents:
    try:
        packed = db.scalar(select(_c.contents).where(_c.id == backup_id))
        fields = json.loads(zlib.decompress(packed or b""))
        return Contents(**fields | {"bot": reads.bot_of(fields["bot"])})
    except (zlib.error, ValueError, TypeError, KeyError):
        hint = "`realmctl restore --list` shows whether there is another"
        raise RealmctlError(f"the backup {backup_id} is gone or damaged", hint) from None


def recall(db: Connection, backup_id: str, key: str) -> None:
    """Gives a bot the backup's memories and relationships, in place of any that it has."""
    _drop_mind(db, key)
    _copy_mind(db, KEY_PREFIX + backup_id, key)


def note_restored(db: Connection, backup_id: str, bot: Bot, now: float) -> None:
    was = db.scalar(select(_c.created).where(_c.id == backup_id))
    # Where it had to get another creation date, its backups are still its own.
    its_own = (_c.name == bot.name) & (_c.bot == bot.key) & (_c.created == was)
    db.execute(update(tables.backups).where(its_own).values(created=bot.created))
    db.execute(update(tables.backups).where(_c.id == backup_id).values(restored=now))


def expire(db: Connection, before: float, in_use: Collection[str]) -> list[Backup]:
    """`in_use` has names whose backups all stay."""
    expired = _listed(db, _c.time < before, _c.name.not_in(in_use))
    for backup in expired:
        _remove(db, backup.id)
    return expired


def holding_words_of(db: Connection, player: str) -> list[str]:
    """The character's name, for each backup that remembers that player."""
    holders = (
        select(table.c.bot).where(table.c.other == player, table.c.bot.startswith(KEY_PREFIX))
        for table in _MIND
    )
    ids = [key.removeprefix(KEY_PREFIX) for key in db.scalars(union(*holders))]
    return [backup.name for backup in _listed(db, _c.id.in_(ids))] if ids else []


def _listed(db: Connection, *where: ColumnElement[bool]) -> list[Backup]:
    if not schema.is_current(db):
        return []
    query = select(*(column for column in _c if column is not _c.contents)).where(*where)
    found = map(Backup._make, db.execute(query.order_by(_c.time.desc(), _c.id)))
    return [backup._replace(loss=Loss(backup.loss)) for backup in found]


def _remove(db: Connection, backup_id: str) -> None:
    db.execute(delete(tables.backups).where(_c.id == backup_id))
    _drop_mind(db, KEY_PREFIX + backup_id)


def _drop_mind(db: Connection, key: str) -> None:
    for table in _MIND:
        db.execute(delete(table).where(table.c.bot == key))


def _copy_mind(db: Connection, source: str, target: str) -> None:
    for table in _MIND:
        kept = [column for column in table.c if column.name not in ("id", "bot")]
        rows = select(literal(target), *kept).where(table.c.bot == source)
        in_order = rows.order_by(*table.primary_key)
        db.execute(insert(table).from_select([table.c.bot, *kept], in_order))
