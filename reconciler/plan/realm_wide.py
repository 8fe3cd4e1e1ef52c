"""What the file says of the realm rather than of our bots: plot armor, hooks and zone edits."""

from difflib import get_close_matches

from reconciler.model.actions import Change, EditZone, Protect, Subscribe
from reconciler.model.catalog import ZONES
from reconciler.model.inventory import Inventory
from reconciler.model.plan import Blocked
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.edits import field_changes


def plan_protection(builder: PlanBuilder) -> None:
    names, live = builder.desired.realm.protected, builder.census.live
    if names and not live.can_protect:
        message = "this build of ALE lacks the damage hooks, so plot armor does not hold"
        builder.blocked.append(Blocked("protected", message, "update mod-ale and rebuild"))
        return
    for name in sorted(live.protected ^ set(names)):
        wanted = name in names
        reason = "it is listed as protected" if wanted else "it left the protected list"
        change = Change("protected", not wanted, wanted)
        builder.actions.append(Protect(f"protect:{name}", name, None, reason, (change,), names))
    for name in sorted(builder.protected):
        if name not in builder.desired.identities and name.lower() not in builder.census.holders:
            builder.warnings.append(_nobody_is_called(name, builder))


def _nobody_is_called(name: str, builder: PlanBuilder) -> str:
    rows, ours = builder.census.roster.characters.values(), builder.census.guids
    # Comparing is slow, and a slip of the finger leaves one end of a name alone.
    known = [row.name for row in rows if row.guid not in ours] + list(builder.desired.identities)
    alike = [each for each in known if each[:2] == name[:2] or each[-2:] == name[-2:]]
    near = "".join(f"; did you mean {each}?" for each in get_close_matches(name, alike, n=1))
    return f"{name} is protected, but no character has that name yet{near}"


def plan_hooks(builder: PlanBuilder, inventory: Inventory) -> None:
    wanted, current = {*builder.desired.realm.hooks, *inventory.hooks}, builder.census.live.hooks
    if wanted != current:
        old, new = (", ".join(f"{f} {e}" for f, e in sorted(h)) or None for h in (current, wanted))
        changes = (Change("subscribed", old, new),)
        reason = "the further ALE subscriptions differ"
        builder.actions.append(
            Subscribe("hooks:", "hooks", None, reason, changes, tuple(sorted(wanted)))
        )


def plan_zones(builder: PlanBuilder, inventory: Inventory) -> None:
    edits = {zone: edit.as_applied() for zone, edit in builder.desired.realm.zones.items()}
    for zone_id in sorted({*edits, *map(int, inventory.zones)}):
        old, new = inventory.zones.get(str(zone_id), {}), edits.get(zone_id, {})
        if old == new:
            continue
        built_in = _built_in(zone_id, {*old, *new})
        changes = field_changes(built_in | dict(old), built_in | new)
        zone = builder.desired.catalog.get(zone_id)
        name = zone.name if zone else str(old.get("name", zone_id))
        reason = "edited over the catalog" if new else "back to the catalog's values"
        builder.actions.append(
            EditZone(f"zone:{zone_id}", name[:64], None, reason, changes, zone_id, new)
        )


def _built_in(zone_id: int, fields: set[str]) -> dict[str, object]:
    zone = ZONES.get(zone_id)
    if zone is None:
        return {}
    values = {
        "enabled": zone.enabled,
        "faction": str(zone.faction or "both"),
        "levels": zone.levels and str(zone.levels),
        "min_level": zone.min_level,
        "max_level": zone.max_level,
        "weight": zone.weight,
        "min_bots": zone.min_bots,
    }
    return {name: value for name, value in values.items() if name in fields}
