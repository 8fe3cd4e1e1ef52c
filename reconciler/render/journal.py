"""Journal entries, one to a line."""

from datetime import datetime

from reconciler.model.journal import Entry, Json, timestamp
from reconciler.render.table import printable


def entry_json(entry: Entry) -> Json:
    return {**entry._asdict(), "time": timestamp(entry.time)}


def entry_text(entry: Entry) -> str:
    when = datetime.fromtimestamp(entry.time).astimezone()
    why = f"{entry.reason}: {entry.detail}" if entry.detail else entry.reason
    by = f"{entry.actor} @{entry.revision[:8]}" if entry.revision else entry.actor
    what = f"{entry.state:<9}  {entry.kind:<9}  {entry.name or '-':<12}"
    return printable(f"{when:%Y-%m-%d %H:%M:%S}  {what}  {why}  [{by}]")
