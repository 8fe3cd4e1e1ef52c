"""Shows a bot's day plan, as text and as JSON."""

from collections.abc import Mapping
from typing import Any

from reconciler.model.catalog import Zone
from reconciler.model.day import STAY, Day, blocks
from reconciler.model.dungeons import DUNGEONS


def day_text(name: str, day: Day, catalog: Mapping[int, Zone], current_hour: int | None) -> str:
    lines = [f"{name} on {day.date}"]
    width = max(6, *(len(slot.intent) for slot in day.slots))
    for start, end, intent, zone in blocks(day):
        now = "  (now)" if current_hour in range(start, end) else ""
        where = zone_name(zone, catalog)
        lines.append(f"  {start:02}:00-{end:02}:00  {intent:<{width}}  {where}{now}")
    return "\n".join(lines)


def day_json(day: Day, catalog: Mapping[int, Zone]) -> dict[str, Any]:
    return {
        "date": day.date,
        "slots": [
            {"hour": hour, "intent": str(intent), "zone": zone_name(zone, catalog), "zone_id": zone}
            for hour, (intent, zone) in enumerate(day.slots)
        ],
    }


def zone_name(zone_id: int, catalog: Mapping[int, Zone]) -> str:
    """A stored plan or profile can name an area that has since left the realm file."""
    if zone_id == STAY:
        return "wherever it is"
    known = catalog.get(zone_id) or DUNGEONS.get(zone_id)
    return known.name if known else f"area {zone_id}"
