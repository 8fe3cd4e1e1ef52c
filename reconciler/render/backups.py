"""Backups and restores, for people and for programs."""

from datetime import datetime

from reconciler.model.backup import Backup
from reconciler.model.journal import Json, timestamp
from reconciler.render.table import printable, table


def backup_json(backup: Backup) -> Json:
    return {
        "id": backup.id,
        "name": backup.name,
        "pool": backup.pool,
        "level": backup.level,
        "before": backup.loss,
        "time": timestamp(backup.time),
        "restored": backup.restored and timestamp(backup.restored),
    }


def backups_text(listing: Json) -> str:
    if not (backups := listing["backups"]):
        return "There are no backups."
    rows = (
        (
            *(each["id"], each["name"], each["level"], each["pool"] or "identity"),
            _minute(each["time"]),
            each["before"] + (f"; restored {_minute(at)}" if (at := each["restored"]) else ""),
        )
        for each in backups
    )
    under_way = (
        f"{job['name']} is being restored" + (f", and waits: {x}" if (x := job["problem"]) else ".")
        for job in listing["restoring"]
    )
    head = ("ID", "NAME", "LEVEL", "POOL", "MADE", "BEFORE IT WAS")
    return "\n".join([table([head, *rows]), *map(printable, under_way)])


def preview_text(preview: Json) -> str:
    name, backup = preview["name"], preview["backup"]
    head = f"{name} is retired, and comes back as it is."
    if backup:
        head = (
            f"{name} comes back at level {backup['level']}, as on {_minute(backup['time'])}, "
            f"before it was {backup['before']} (backup {backup['id']})."
        )
    return "\n".join([head, *(f"Note: {printable(note)}" for note in preview["notes"])])


def _minute(text: str) -> str:
    return f"{datetime.fromisoformat(text).astimezone():%Y-%m-%d %H:%M}"
