"""An operator's operations and the world's events, as whoever asks is told of them."""

from reconciler.engine.loop.requested import result_of
from reconciler.model.journal import Event, Json, Operation, State, timestamp


def operation_json(op: Operation) -> Json:
    entry = op.entry
    fields: Json = {
        "id": op.id,
        "state": op.state,
        "done": not op.open,
        "kind": entry.kind,
        "actor": entry.actor,
        "time": timestamp(entry.time),
    }
    if op.state is State.SUCCEEDED:
        fields["result"] = result_of(op)
    elif not op.open or op.state is State.UNKNOWN:
        fields["error"] = entry.detail or "no answer has come, so it may or may not have run"
    return fields


def event_json(event: Event) -> Json:
    return {**event._asdict(), "time": timestamp(event.time)}
