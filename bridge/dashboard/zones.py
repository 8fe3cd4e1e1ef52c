"""Who is in each zone, and in the places beyond the catalog."""

from collections import Counter

from bridge.dashboard.picture import Picture, is_seen
from bridge.dashboard.places import place_name
from reconciler.engine.report import explain
from reconciler.model.journal import Json
from reconciler.model.world import BOT


def zone_census(picture: Picture) -> Json:
    actual, desired, _ = picture
    catalog, players = desired.catalog, actual.observed.live.players
    # The server reports only the zone, so a sub-area has those that were sent there and arrived.
    sent = Counter(
        (duty.doing.zone, players[guid].zone)
        for guid, duty in (actual.in_flight.duties or {}).items()
        if duty.doing and guid in players
    )
    zones = explain.zones(*picture)
    for zone in zones:
        zone["parent"] = None
        if parent := catalog[zone["id"]].parent:
            zone["parent"] = {"id": parent, "name": catalog[parent].name}
            zone |= {"bots": sent[zone["id"], parent], "humans": None}
        zone["short"] = max(zone["wanted"] - zone["bots"], 0)
        if not is_seen(actual):
            zone |= {"bots": None, "humans": None}
    listed = {zone["id"] for zone in zones}
    beyond = Counter((x.zone, x.flags & BOT) for x in players.values() if x.zone not in listed)
    places = [
        {
            "id": area,
            "name": place_name(area, catalog) or "Between places",
            "bots": beyond[area, BOT],
            "humans": beyond[area, 0],
        }
        for area in sorted({area for area, _ in beyond})
    ]
    return {
        "zones": zones,
        "places": places,
        "elsewhere": {who: sum(place[who] for place in places) for who in ("bots", "humans")},
        "director": desired.realm.director.enabled,
    }
