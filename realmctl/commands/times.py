"""Moments as people type them on the command line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import TYPE_CHECKING

import rich_click as click

from realmctl.terminal import tell
from reconciler.model.errors import RealmctlError

if TYPE_CHECKING:
    from reconciler.engine.state.observe import ActualState
    from reconciler.plan.desired import DesiredState

_WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}

at_option = click.option(
    "--at", help='As at another time, in the realm\'s zone: "fri 20:00", a date, or ISO 8601.'
)
event_option = click.option(
    "--event", "events", multiple=True, help="As if this game event were running: a name or an id."
)


def previewed(
    actual: "ActualState", desired: "DesiredState", at: str | None, events: Sequence[str]
) -> "ActualState":
    """The realm as it stands, but at another time and with other game events."""
    from reconciler.model.realm.windows import event_ids, parse_event
    from reconciler.model.realm.words import Refusal
    from reconciler.plan.population.calendar import names_events

    if at is None and not events:
        return actual
    try:
        supposed = frozenset(id_ for event in events for id_ in event_ids(parse_event(event)))
    except Refusal as refusal:
        raise RealmctlError(str(refusal), refusal.hint) from None
    then = actual.now if at is None else upcoming(at, desired.local(actual.now))
    running = actual.observed.live.game_events
    # The server says only what runs now, which a day later may well be over.
    if abs(then - actual.now) > _UNITS["d"]:
        running = frozenset()
        if not events and names_events(desired.realm):
            tell("This supposes that no game event runs then; `--event NAME` supposes one.")
    if supposed:
        running = supposed.union(running or ())
    live = replace(actual.observed.live, game_events=running)
    return actual._replace(now=then, observed=replace(actual.observed, live=live))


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
