"""Whether the game's saved rows still tell who is online. After a crash they go on saying so."""

from reconciler.model.journal import Json
from reconciler.model.sighting import Unseen
from reconciler.model.world import Roster

#: A worldserver notes its uptime every 10 minutes, unless `UpdateUptimeInterval` says otherwise.
UPTIME_STALE_S = 12 * 60
OUTAGE = "outage"
OUT_OF_TOUCH = "the service is not in touch with the worldserver"


def last_seen(sighting: Json | None, roster: Roster) -> float | None:
    return max((sighting or {}).get("at", 0), roster.alive_at) or None


def doubt_of_rows(
    roster: Roster, sighting: Json | None, incidents: Json, now: float
) -> Unseen | None:
    """With no service to ask. Rows that have nobody online are true of a dead server too."""
    seen_at = last_seen(sighting, roster)
    if seen_at is None or not any(row.online for row in roster.characters.values()):
        return None
    if OUTAGE in incidents and seen_at <= incidents[OUTAGE]["since"]:
        return Unseen("the worldserver fell silent while the service last ran", seen_at)
    if now - seen_at > UPTIME_STALE_S:
        return Unseen("the worldserver has stopped noting its uptime, so it may be dead", seen_at)
    return None
