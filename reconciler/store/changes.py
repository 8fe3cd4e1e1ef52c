"""Writes to the store. They gather in memory and are saved in one transaction, or not at all."""

import json
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from sqlalchemy import Connection, Table, delete, func, insert, select

from reconciler.model.day import Day, encode_slots
from reconciler.model.inventory import Account, Bot
from reconciler.model.journal import Entry, Event, Json, Operation
from reconciler.store import reads, state, tables

ROUTINE_KEPT_S = 7 * 24 * 3600
EVENTS_KEPT = 50_000
_BATCH = 500

T = TypeVar("T")


@dataclass(slots=True)
class Changes:
    """In each mapping, None removes the row."""

    state: dict[str, object] = field(default_factory=dict)
    accounts: dict[str, Account | None] = field(default_factory=dict)
    bots: dict[str, Bot | None] = field(default_factory=dict)
    profiles: dict[str, str | None] = field(default_factory=dict)
    days: dict[str, Day | None] = field(default_factory=dict)
    operations: dict[str, Operation | None] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)

    def __bool__(self) -> bool:
        return any(getattr(self, name) for name in self.__slots__)

    def remove_bot(self, key: str) -> None:
        self.bots[key] = self.profiles[key] = self.days[key] = None

    def save(self, db: Connection) -> None:
        _replace(db, tables.state, self.state, _state_row)
        _replace(db, tables.accounts, self.accounts, Account._asdict)
        _replace(db, tables.bots, self.bots, bot_row)
        _replace(db, tables.profiles, self.profiles, lambda text: {"profile": text})
        _replace(db, tables.days, self.days, _day_row)
        _replace(db, tables.operations, self.operations, _operation_row)
        gone = [key for key, bot in self.bots.items() if bot is None]
        for table in (tables.memories, tables.relationships):
            _delete(db, table, "bot", gone)
        _append(db, tables.journal, self.entries)
        _append(db, tables.events, self.events)


def expire(db: Connection, now: float) -> None:
    """Removes old routine entries. Nothing else ever leaves the journal."""
    journal, until = tables.journal, now - ROUTINE_KEPT_S
    # From where the last call ended, or each would walk through years of entries that are kept.
    last = reads.state(db, state.EXPIRED_UNTIL).get(state.EXPIRED_UNTIL, 0)
    since = last if last <= until else 0
    db.execute(
        delete(journal).where(journal.c.routine, journal.c.time >= since, journal.c.time < until)
    )
    _replace(db, tables.state, {state.EXPIRED_UNTIL: until}, _state_row)


def trim_events(db: Connection) -> None:
    events = tables.events
    newest = db.scalar(select(func.max(events.c.id))) or 0
    db.execute(delete(events).where(events.c.id <= newest - EVENTS_KEPT))


def _replace(
    db: Connection, table: Table, rows: Mapping[str, T | None], to_row: Callable[[T], Json]
) -> None:
    key = table.primary_key.columns[0].name
    _delete(db, table, key, list(rows))
    if kept := [{**to_row(value), key: k} for k, value in rows.items() if value is not None]:
        db.execute(insert(table), kept)


def _delete(db: Connection, table: Table, column: str, keys: list[str]) -> None:
    for start in range(0, len(keys), _BATCH):
        db.execute(delete(table).where(table.c[column].in_(keys[start : start + _BATCH])))


def _append(db: Connection, table: Table, records: Iterable[Entry | Event]) -> None:
    rows = [dict(zip(record._fields[:-1], record, strict=False)) for record in records]
    if rows:
        db.execute(insert(table), rows)


def _state_row(value: object) -> Json:
    # The live view of 20,000 bots is rewritten all day, and MySQL logs every byte of it.
    return {"value": zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 1)}


def bot_row(bot: Bot) -> Json:
    row = {**bot._asdict(), **bot.blueprint._asdict(), "owed": ",".join(sorted(bot.owed))}
    del row["key"], row["blueprint"]
    return row


def _day_row(day: Day) -> Json:
    return {"date": day.date, "basis": day.basis, "slots": encode_slots(day.slots)}


def _operation_row(operation: Operation) -> Json:
    return {
        "about": operation.key,
        "open": operation.open,
        "state": operation.state,
        "boot": operation.boot,
        "run": operation.run,
        "message": operation.message,
        "entry": operation.entry._asdict(),
        "answer": operation.answer,
        "context": operation.context,
    }
