"""Residents' memories, which are all kept, and the relationships inferred from them."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import Connection, delete, insert, select

from reconciler.model.memory import Bond, Memory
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
    db: Connection, key: str, written: Mapping[str, Relationship] | None
) -> list[Bond]:
    """Those written in the realm file, then the inferred ones; in each, the strongest first."""
    c = tables.relationships.c
    rows = db.execute(select(c.other, c.affinity, c.note).where(c.bot == key))
    bonds = {other: Bond(other, affinity, note, inferred=True) for other, affinity, note in rows}
    for other, each in (written or {}).items():
        bonds[other] = Bond(other, each.affinity, each.note, inferred=False)
    return sorted(bonds.values(), key=lambda bond: (bond.inferred, -abs(bond.affinity), bond.other))


def grow_fonder(db: Connection, key: str, other: str, share: float, note: str, now: float) -> None:
    """Closes that share of the distance to an affinity of 1, so that no amount passes it."""
    table = tables.relationships
    pair = (table.c.bot == key) & (table.c.other == other)
    before = db.scalar(select(table.c.affinity).where(pair)) or 0.0
    db.execute(delete(table).where(pair))
    affinity = before + (1 - before) * share
    db.execute(insert(table).values(bot=key, other=other, affinity=affinity, note=note, time=now))
