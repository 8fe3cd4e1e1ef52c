"""The journal with one entry for each operation: the last that it has left."""

from dataclasses import replace

from sqlalchemy import Connection, func, select

from reconciler.model.journal import Entry
from reconciler.store import reads, tables


def latest_entries(db: Connection, only: reads.JournalFilter, limit: int) -> list[Entry]:
    """The last `limit`, oldest first."""
    c = tables.journal.c
    found: list[Entry] = []
    while len(found) < limit and (page := reads.journal(db, only, 2 * limit)):
        # An entry's successor may lie on a later page, so the page alone can't tell.
        among = c.operation.in_({entry.operation for entry in page if entry.operation})
        query = select(func.max(c.id)).where(c.id >= page[0].id, among).group_by(c.operation)
        last = set(db.scalars(query))
        found[:0] = [entry for entry in page if not entry.operation or entry.id in last]
        only = replace(only, before_id=page[0].id)
    return found[-limit:]
