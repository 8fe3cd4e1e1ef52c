"""The realm file's `zones`: edits over the built-in catalog."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from reconciler.model.catalog import ZONES, Faction, Point, PointKind, Zone
from reconciler.model.realm.values import (
    Band,
    Label,
    Level,
    Section,
    Target,
    Weight,
    ZoneId,
    one_of,
)
from reconciler.model.realm.windows import When
from reconciler.model.realm.words import Words

_SIDE = Words(
    "faction",
    {"alliance": "alliance", "horde": "horde", "both": "both"},
    {"contested": "both", "neutral": "both"},
)
_POINT_KIND = Words("kind of point", {kind: kind for kind in get_args(PointKind)})

Side = Annotated[Literal["alliance", "horde", "both"], one_of(_SIDE)]
# The server's maps end here, and it refuses a position past their edge.
Coordinate = Annotated[float, Field(ge=-17_066, le=17_066)]


class Spot(Section):
    """Somewhere to stand, as `.gps` shows it."""

    x: Coordinate
    y: Coordinate
    z: Coordinate
    kind: Annotated[PointKind, one_of(_POINT_KIND)] = "town"
    faction: Side = "both"


class ZoneWindow(When):
    """Another `min_bots` for a while."""

    min_bots: Target


class ZoneEdit(Section):
    """Only what is written changes. A new sub-area needs name, parent and points."""

    enabled: bool | None = None
    faction: Side | None = None
    levels: Band | None = None
    min_level: Level | None = None
    max_level: Level | None = None
    weight: Weight | None = None
    min_bots: Target | None = None
    name: Label | None = None
    parent: ZoneId | None = None
    points: Annotated[tuple[Spot, ...], Field(min_length=1)] | None = None
    #: Where windows overlap, the first wins.
    schedule: tuple[ZoneWindow, ...] | None = None

    def as_applied(self) -> dict[str, Any]:
        """What is written, as the diff shows it and the store keeps it."""
        fields = self.model_dump(mode="json", exclude_none=True, exclude={"schedule"})
        windows = (f"{each.describe()}: min_bots {each.min_bots}" for each in self.schedule or ())
        return fields | ({"schedule": "; ".join(windows)} if self.schedule else {})

    def over(self, zone: Zone) -> Zone:
        changes: dict[str, Any] = {name: value for name, value in self if value is not None}
        changes.pop("schedule", None)
        if self.faction:
            changes["faction"] = None if self.faction == "both" else Faction(self.faction)
        if self.levels:
            changes["liked_at"] = self.levels
        if self.points:
            changes["own_points"] = True
            changes["points"] = tuple(
                Point(self.name or zone.name, at.kind, at.faction, zone.map, at.x, at.y, at.z)
                for at in self.points
            )
        return replace(zone, **changes)


def edited_catalog(edits: Mapping[int, ZoneEdit]) -> dict[int, Zone]:
    def edited(zone: Zone) -> Zone:
        return edits[zone.id].over(zone) if zone.id in edits else zone

    zones = {zone.id: edited(zone) for zone in ZONES.values() if zone.parent is None}
    areas = [
        replace(zones[area.parent].sub_area(area.id, area.name, area.points), weight=area.weight)
        for area in ZONES.values()
        if area.parent is not None
    ]
    areas += [
        zones[edit.parent].sub_area(area_id, str(area_id), ())
        for area_id, edit in edits.items()
        if area_id not in ZONES and edit.parent in zones
    ]
    return dict(sorted((zones | {area.id: edited(area) for area in areas}).items()))
