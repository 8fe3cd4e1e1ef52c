"""Erases one player's words from the store, with the residents' answers, which may repeat them."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select, update

from reconciler.model.journal import Json
from reconciler.store import tables
from reconciler.store.backups import holding_words_of

ERASED = "[erased]"
_BATCH = 500
#: The hooks that an operator can subscribe to which carry what a player typed.
_TYPING_HOOKS = {("server", 30), *(("player", event) for event in (18, 19, 20, 21, 22, 42))}


class Traces(NamedTuple):
    """What the store holds of one player."""

    name: str
    #: Backups' own are among these.
    memories: int
    relationships: int
    backups: int
    events: list[int]
    entries: list[int]
    operations: list[str]
    #: A line to the player is on its way, and will be journalled when it has been spoken.
    is_being_answered: bool

    def counts(self) -> dict[str, int]:
        return {
            "memories": self.memories,
            "relationships": self.relationships,
            "backups": self.backups,
            "events": len(self.events),
            "journal_entries": len(self.entries),
        }


def traces_of(db: Connection, name: str) -> Traces:
    memories, relationships = (
        db.scalar(select(func.count()).select_from(table).where(table.c.other == name)) or 0
        for table in (tables.memories, tables.relationships)
    )
    e, j, o = tables.events.c, tables.journal.c, tables.operations.c
    events = db.execute(select(e.id, e.data).where(e.kind.in_(("chat", "whisper", "hook"))))
    event_ids = [id_ for id_, data in events if _is_of(data, name)]
    entries = db.execute(
        select(j.id, j.reason, j.after, j.detail).where(
            j.actor.startswith("resident:"), j.reason.contains(name, autoescape=True)
        )
    )
    entry_ids = [row.id for row in entries if _is_to(row._asdict(), name)]
    speech = db.execute(select(o.id, o.open, o.entry).where(o.about.startswith("speak:")))
    answers = [row for row in speech if _is_to(row.entry, name)]
    return Traces(
        name,
        memories,
        relationships,
        len(holding_words_of(db, name)),
        event_ids,
        entry_ids,
        [row.id for row in answers],
        any(row.open for row in answers),
    )


def erase(db: Connection, traces: Traces) -> None:
    """Journal entries stay, without the words."""
    for table in (tables.memories, tables.relationships):
        db.execute(delete(table).where(table.c.other == traces.name))
    events, journal, operations = tables.events, tables.journal, tables.operations
    for start in range(0, len(traces.events), _BATCH):
        db.execute(delete(events).where(events.c.id.in_(traces.events[start : start + _BATCH])))
    for start in range(0, len(traces.entries), _BATCH):
        among = journal.c.id.in_(traces.entries[start : start + _BATCH])
        db.execute(update(journal).where(among).values(reason=_reason(traces.name), after=None))
        db.execute(update(journal).where(among, journal.c.detail != "").values(detail=ERASED))
    # Each row is kept, since its id is what stops a repeated request from being carried out again.
    for id_ in traces.operations:
        this = operations.c.id == id_
        row = db.execute(select(operations).where(this)).one()
        entry = row.entry | {"reason": _reason(traces.name), "after": None, "detail": None}
        context = row.context | ({"summary": ERASED} if "summary" in row.context else {})
        message = row.message | {"text": ERASED}
        blank = {"message": message, "entry": entry, "answer": None, "context": context}
        db.execute(update(operations).where(this).values(blank))


def _reason(name: str) -> str:
    return f"talk with {name}: {ERASED}"


def _is_of(event: Json, name: str) -> bool:
    if event["kind"] != "hook":
        return any(event[side][2] == name for side in ("who", "to") if side in event)
    players = [each.get("name") for each in event.get("args", ()) if isinstance(each, dict)]
    return (event.get("family"), event.get("event")) in _TYPING_HOOKS and name in players


def _is_to(entry: Json, name: str) -> bool:
    """By the reasons that the safe lane gives."""
    occasion = entry["reason"].removesuffix(")").rpartition("(")[2]
    addressee = (entry["after"] or {}).get("to")
    return addressee == name or occasion in (f"{name} spoke to it", f"a remark to {name}")
