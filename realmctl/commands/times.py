"""Moments as people type them on the command line."""

import re
from datetime import datetime, time, timedelta

from reconciler.model.errors import RealmctlError

_WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


def upcoming(text: str, now: datetime) -> float:
    """An ISO date and time, or the next `18:00` or `fri 18:00`, in the time zone of `now`."""
    found = re.fullmatch(r"(?:([a-z]{3,}) +)?([01]?\d|2[0-3]):([0-5]\d)", text.strip().lower())
    if found:
        clock = time(int(found[2]), int(found[3]))
        for ahead in range(8):
            moment = datetime.combine(now.date() + timedelta(ahead), clock, now.tzinfo)
            if moment >= now and _WEEK[moment.weekday()].startswith(found[1] or ""):
                return moment.timestamp()
    return _iso(text, now, '"fri 20:00", "20:00"')


def past(text: str, now: datetime) -> float:
    """An ISO date and time, or an age such as `90m`."""
    if found := re.fullmatch(r"(\d{1,9}) *([smhd])", text.strip().lower()):
        return now.timestamp() - int(found[1]) * _UNITS[found[2]]
    return _iso(text, now, "30m, 2h, 7d")


def _iso(text: str, now: datetime, examples: str) -> float:
    try:
        moment = datetime.fromisoformat(text.strip())
        return (moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)).timestamp()
    except (ValueError, OverflowError, OSError):
        hint = f"write it like {examples} or 2027-01-31T20:00"
        raise RealmctlError(f"{text!r} is not a time", hint) from None
