"""Shows a bot's day plan, as text and as JSON."""

from collections.abc import Mapping
from typing import Any

from reconciler.model.catalog import Zone
from reconciler.model.day import STAY, Day, blocks


def day_text(name: str, day: Day, catalog: Mapping[int, Zone], current_hour: int | None) -> str:
    lines = [f"{name} on {day.date}"]
    for start, end, intent, zone in blocks(day):
        now = "  (now)" if current_hour in range(start, end) else ""
        lines.append(f"  {start:02}:00-{end:02}:00  {intent:<6}  {zone_name(zone, catalog)}{now}")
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
    return catalog[zone_id].name if zone_id in catalog else f"area {zone_id}"
