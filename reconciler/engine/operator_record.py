"""What is told of an operation, and of an event, to whoever asks afterwards."""

from reconciler.model.journal import Json, Operation, State, timestamp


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
        fields["result"] = (op.answer or {}).get("value")
    elif not op.open:
        fields["error"] = (op.answer or {}).get("error") or "no answer came"
    return fields
