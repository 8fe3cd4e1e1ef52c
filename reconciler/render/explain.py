"""`why` and `zones` as text, from the same JSON that programs get."""

from collections.abc import Sequence

from reconciler.model.journal import Json
from reconciler.render.parties import party_line
from reconciler.render.table import printable, table


def why_text(why: Json) -> str:
    where = ", ".join(filter(None, (why["level"] and f"level {why['level']}", why["zone"])))
    last = [
        printable(f"{e['time'][:19]}Z  {e['kind']} {e['state']}: {e['detail'] or e['reason']}")
        for e in why["last"]
    ]
    rows = [
        (why["name"], why["owner"]),
        ("Now", f"{'online' if why['online'] else 'offline'}, {where}" if where else None),
        ("Held by", why.get("held_by")),
        ("Party", why.get("party") and party_line(why["party"])),
        ("Team", ", ".join(why.get("teams", ()))),
        ("Guild", why.get("guild") and f"{why['guild']}, rank {why['guild_rank']}"),
        ("Schedule", why.get("schedule")),
        ("Queue", why.get("queue") and why["queue"]["summary"]),
        ("Wanted by", why["wanted_by"]),
        ("Place", why.get("place")),
        ("Protected", why["protected"] and (why["protected_by"] or "by worldserver.conf")),
        ("Waits for", "\n".join(why["waits_for"]) or "nothing"),
        ("Last done", "\n".join(last) or "nothing"),
    ]
    return table([row for row in rows if row[1]])


def zones_text(zones: Sequence[Json]) -> str:
    rows = [
        (
            *(zone["name"], zone["levels"] or "-", zone["faction"] or "both"),
            *(zone["wanted"] or "-", zone["bots"], zone["humans"]),
            zone["reason"] or ("" if zone["enabled"] else "disabled"),
        )
        for zone in zones
    ]
    return table([("ZONE", "LEVELS", "FACTION", "WANTED", "BOTS", "HUMANS", ""), *rows])
