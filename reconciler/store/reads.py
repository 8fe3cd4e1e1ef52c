"""Reads from the store. Each takes a connection, and needs only SELECT."""

import json
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from sys import intern
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from reconciler.database import many_rows
from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import Faction
from reconciler.model.day import Day, decode_slots
from reconciler.model.inventory import Account, Bot
from reconciler.model.journal import Entry, Event, Json, Operation, State
from reconciler.model.names import canonical
from reconciler.model.teams import pool_named
from reconciler.store import tables


def state(db: Connection, *names: str) -> dict[str, Any]:
    return _state(db, tables.state.c.name.in_(names))


def state_under(db: Connection, prefix: str) -> dict[str, Any]:
    return _state(db, tables.state.c.name.startswith(prefix))


def _state(db: Connection, where: ColumnElement[bool]) -> dict[str, Any]:
    rows = db.execute(select(tables.state).where(where))
    return {name: json.loads(zlib.decompress(value)) for name, value in rows}


def accounts(db: Connection) -> dict[str, Account]:
    return {
        name: Account(name, id_, Faction(faction) if faction else None)
        for name, id_, faction in many_rows(db, select(tables.accounts))
    }


def bots(db: Connection) -> dict[str, Bot]:
    # By position, for speed: the table's columns are in the records' order.
    found = {}
    for row in many_rows(db, select(tables.bots)):
        row[-4:] = map(bool, row[-4:])
        row[14] = _parts(row[14])
        # One copy of a key or a name, wherever it is held, saves memory and comparing it.
        row[0], row[2] = intern(row[0]), intern(row[2])
        row[1:10] = pool_named(row[1]), Blueprint._make(row[2:10])
        found[row[0]] = Bot._make(row)
    return found


def bot_of(row: Json) -> Bot:
    """From its key and columns, as a backup keeps them."""
    made_as = Blueprint(**{name: row[name] for name in Blueprint._fields if name in row})
    pool = pool_named(row["pool"])
    plain = {name: row[name] for name in Bot._fields if name in row}
    plain |= {"pool": pool, "blueprint": made_as, "owed": _parts(row["owed"])}
    return Bot(**plain)


@cache
def _parts(text: str) -> frozenset[str]:
    return frozenset(filter(None, text.split(",")))


def profiles(db: Connection, keys: Collection[str]) -> dict[str, str]:
    rows = db.execute(select(tables.profiles).where(tables.profiles.c.bot.in_(keys)))
    return dict(rows.all())


def days(db: Connection, key: str | None = None) -> dict[str, Day]:
    """An incomplete plan is left out, so that it is planned again."""
    query = select(tables.days)
    rows = db.execute(query if key is None else query.where(tables.days.c.bot == key))
    return {
        intern(bot): Day(intern(date), intern(basis), slots)
        for bot, date, basis, text in rows
        if (slots := decode_slots(text))
    }


def open_operations(db: Connection) -> list[Operation]:
    return _operations(db, tables.operations.c.open.is_(True))


def operation(db: Connection, operation_id: str) -> Operation | None:
    return next(iter(_operations(db, tables.operations.c.id == operation_id)), None)


def _operations(db: Connection, where: ColumnElement[bool]) -> list[Operation]:
    return [
        Operation(
            id=row.id,
            key=row.about,
            message=row.message,
            entry=_entry(row.entry),
            boot=row.boot,
            run=row.run,
            state=State(row.state),
            open=row.open,
            answer=row.answer,
            context=row.context,
        )
        for row in db.execute(select(tables.operations).where(where))
    ]


@dataclass(frozen=True, slots=True)
class JournalFilter:
    name: str | None = None
    kinds: Collection[str] = ()
    #: The start of a revision's id.
    revision: str | None = None
    since: float | None = None
    until: float | None = None
    routine: bool = True
    after_id: int | None = None
    before_id: int | None = None


def journal(db: Connection, only: JournalFilter, limit: int) -> list[Entry]:
    """Oldest first: the first `limit` entries after `after_id`, or else the last `limit`."""
    c = tables.journal.c
    query = select(tables.journal)
    if only.name is not None:
        query = query.where(c.name.in_({only.name, only.name.title(), canonical(only.name)}))
    if only.kinds:
        query = query.where(c.kind.in_(only.kinds))
    if only.revision is not None:
        query = query.where(c.revision.startswith(only.revision, autoescape=True))
    if only.since is not None:
        query = query.where(c.time >= only.since)
    if only.until is not None:
        query = query.where(c.time <= only.until)
    if not only.routine:
        query = query.where(~c.routine)
    if only.before_id is not None:
        query = query.where(c.id < only.before_id)
    return [_entry(row) for row in _page(db, query, c.id, only.after_id, limit)]


def events(
    db: Connection, after_id: int | None, limit: int, kinds: Collection[str] = ()
) -> list[Event]:
    """Oldest first, paged like the journal."""
    query = select(tables.events)
    if kinds:
        query = query.where(tables.events.c.kind.in_(kinds))
    rows = _page(db, query, tables.events.c.id, after_id, limit)
    return [Event(**row) for row in rows]


def _page(
    db: Connection, query: Any, id_: ColumnElement[int], after: int | None, limit: int
) -> list[Any]:
    if after is not None:
        return list(db.execute(query.where(id_ > after).order_by(id_).limit(limit)).mappings())
    return list(db.execute(query.order_by(id_.desc()).limit(limit)).mappings())[::-1]


def _entry(fields: Any) -> Entry:
    return Entry(**{**fields, "state": State(fields["state"])})
