"""Residents' memories, which are all kept, and the relationships inferred from them."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import Connection, delete, func, insert, select

from reconciler.model.memory import Bond, Memory, faded
from reconciler.model.realm import Relationship
from reconciler.store import tables


def recall(
    db: Connection, key: str, limit: int, *, about: str | None = None, kinds: Collection[str] = ()
) -> list[Memory]:
    """The last `limit`, newest first."""
    c = tables.memories.c
    query = select(c.time, c.kind, c.other, c.text).where(c.bot == key)
    if about is not None:
        query = query.where(c.other == about)
    if kinds:
        query = query.where(c.kind.in_(kinds))
    return list(map(Memory._make, db.execute(query.order_by(c.id.desc()).limit(limit))))


def remember(db: Connection, memories: Sequence[tuple[str, Memory]]) -> None:
    """Each with the key of the resident that has it."""
    if memories:
        rows = [{"bot": key, **memory._asdict()} for key, memory in memories]
        db.execute(insert(tables.memories), rows)


def relationships_of(
    db: Connection, key: str, written: Mapping[str, Relationship] | None, now: float | None = None
) -> list[Bond]:
    """Those written in the realm file, then the inferred ones; in each, the strongest first.

    With `now`, the inferred ones are as they have faded by then.
    """
    c = tables.relationships.c
    rows = db.execute(select(c.other, c.affinity, c.note, c.time).where(c.bot == key))
    bonds = {
        other: Bond(other, faded(affinity, (now or time) - time), note, inferred=True)
        for other, affinity, note, time in rows
    }
    for other, each in (written or {}).items():
        bonds[other] = Bond(other, each.affinity, each.note, inferred=False)
    return sorted(bonds.values(), key=lambda bond: (bond.inferred, -abs(bond.affinity), bond.other))


def affinities_for(
    db: Connection, others: Collection[str], at_least: float, now: float
) -> dict[tuple[str, str], float]:
    """The inferred ones that were that strong either way, by key and by whom they are about."""
    c = tables.relationships.c
    query = select(c.bot, c.other, c.affinity, c.time)
    rows = db.execute(query.where(c.other.in_(others), func.abs(c.affinity) >= at_least))
    return {(key, other): faded(affinity, now - time) for key, other, affinity, time in rows}


def grow_fonder(
    db: Connection, key: str, other: str, share: float, note: str, now: float, limit: float = 1
) -> None:
    """Closes that share of the distance up to `limit`, so that no amount passes it."""
    if (before := _affinity(db, key, other, now)) < limit:
        _set_affinity(db, key, other, before + (limit - before) * share, note, now)


def grow_colder(
    db: Connection, key: str, other: str, share: float, note: str, now: float, limit: float = -1
) -> None:
    if (before := _affinity(db, key, other, now)) > limit:
        _set_affinity(db, key, other, before + (limit - before) * share, note, now)


def _affinity(db: Connection, key: str, other: str, now: float) -> float:
    c = tables.relationships.c
    row = db.execute(select(c.affinity, c.time).where(c.bot == key, c.other == other)).first()
    return faded(row.affinity, now - row.time) if row else 0.0


def _set_affinity(
    db: Connection, key: str, other: str, affinity: float, note: str, now: float
) -> None:
    table = tables.relationships
    db.execute(delete(table).where(table.c.bot == key, table.c.other == other))
    db.execute(insert(table).values(bot=key, other=other, affinity=affinity, note=note, time=now))
