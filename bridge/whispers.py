"""Keeps what players whisper from a viewer. A resident's answer goes too, since it may repeat it.

An event or an entry stays, without its words, so that paging by id works as for anyone.
"""

from typing import NamedTuple, Self

from bridge.access import Connection, Role, caller
from reconciler.model.journal import Entry, Event, Json, Operation
from reconciler.model.memory import Memory
from reconciler.residents.experience import WHISPER, is_private

HIDDEN = "[hidden]"
#: A whisper, and an addon's message, which can be one.
_WHISPER_HOOKS = {("player", 19), ("server", 30)}


class Discretion(NamedTuple):
    hides: bool = False

    @classmethod
    def toward(cls, connection: Connection) -> Self:
        shown = connection.app.state.service.viewer_whispers
        return cls(not shown and caller(connection) is not Role.OPERATOR)

    def event(self, event: Event) -> Event:
        data = event.data
        if self.hides and event.kind == WHISPER:
            return event._replace(data=data | {"text": HIDDEN})
        if self.hides and (data.get("family"), data.get("event")) in _WHISPER_HOOKS:
            return event._replace(data=data | {"args": []})
        return event

    def entry(self, entry: Entry) -> Entry:
        if not self._covers(entry):
            return entry
        detail = entry.detail and HIDDEN
        if entry.after is None:
            return entry._replace(detail=detail)
        after = entry.after | {"text": HIDDEN}
        return entry._replace(reason=f"whispers: {HIDDEN}", after=after, detail=detail)

    def outcome(self, op: Operation, shown: Json) -> Json:
        if not self._covers(op.entry):
            return shown
        return shown | {field: HIDDEN for field in ("result", "error") if field in shown}

    def memories(self, memories: list[Memory]) -> list[Memory]:
        return [each for each in memories if not (self.hides and is_private(each))]

    def _covers(self, entry: Entry) -> bool:
        # The cause of a refused decision can quote the model, which has read the whisper.
        return self.hides and (entry.kind == "decide" or (entry.after or {}).get("mode") == WHISPER)
