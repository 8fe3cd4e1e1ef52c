"""The rules that span several values of a realm: the game's own, and shapes that can't be met."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from reconciler.model.catalog import CLASSES, RACES, ZONES, Faction, Levels, Role, Zone
from reconciler.model.eras import ERAS, LATEST, EraRules
from reconciler.model.realm.document import Realm
from reconciler.model.realm.identities import Lifecycle, Recipe
from reconciler.model.realm.loader import Surplus
from reconciler.model.realm.pools import Pool, PoolId
from reconciler.model.realm.words import suggest

K = TypeVar("K")
KeyPath = tuple[str | int, ...]

_ADD_A_PHASE = "add a later era under `realm.phases`"
_ZONE_FIELDS = ("zone", "home_zone", "favourite_zone")
#: A pool's weights, and what a message calls an entry of each.
SHAPE_FIELDS: Mapping[str, Callable[[Any], str]] = {
    "recipes": "the recipe {!r}".format,
    "roles": "the role {}".format,
    "classes": lambda id_: f"the class {CLASSES[id_].name.lower()}",
    "races": lambda id_: f"the race {RACES[id_].name.lower()}",
    "levels": "levels {}".format,
}


class Finding(NamedTuple):
    """A problem that has a path of keys, and no file and line yet."""

    path: KeyPath
    message: str
    hint: str | None = None
    #: Points at the key, not at its value.
    on_key: bool = False
    warning: bool = False
    #: Where the same thing is written first.
    first: KeyPath | None = None
    #: Something is lacking, which a file that could not be read may hold.
    may_be_elsewhere: bool = False


def broken_rules(realm: Realm) -> Iterator[Finding]:
    zones = realm.catalog()
    yield from _zone_edits(realm)
    yield from _level_limits(realm, zones)
    yield from _cap_without_era(realm)
    yield from _too_early(realm, zones)
    for name, recipe in realm.recipes.items():
        yield from _character(realm, zones, ("recipes", name), recipe)
    sound: set[int] = set()
    for name in realm.identities:
        yield from _identity(realm, zones, name, sound)
    top = min(realm.loader.max_level, realm.realm.max_level)
    if realm.loader.min_level > top:
        limit = "loader" if top == realm.loader.max_level else "realm"
        yield Finding(
            ("loader", "min_level"),
            f"min_level {realm.loader.min_level} is above {limit}.max_level, {top}",
            "lower the first or raise the second",
        )
        return
    for pool_id, pool in realm.pools.items():
        at = ("pools", *pool_id.split("/"))
        levels = Levels(realm.loader.min_level, top)
        yield from _plain_misfits(realm, at, pool_id, levels) or _unmet(realm, at, pool_id, levels)
        if realm.loader.surplus is not Surplus.DRAIN:
            yield from _targets_that_drop(at, pool)


def _zone_edits(realm: Realm) -> Iterator[Finding]:
    for area, edit in realm.zones.items():
        at = ("zones", area)
        if zone := ZONES.get(area):
            if edit.parent not in (None, zone.parent):
                yield Finding((*at, "parent"), f"{zone.name} can't be moved", "remove `parent`")
            if zone.kind == "capital" and zone.faction and edit.faction not in (None, zone.faction):
                yield Finding(
                    (*at, "faction"),
                    f"{zone.name} is a capital of the {zone.faction}, and its guards kill others",
                    "remove `faction`",
                )
        elif not (edit.name and edit.parent and edit.points):
            yield Finding(
                at,
                f"area {area} is not in the catalog",
                "check the id with `realmctl zones`; a new sub-area needs name, parent and points",
                on_key=True,
            )
        elif edit.parent not in ZONES or ZONES[edit.parent].parent:
            yield Finding(
                (*at, "parent"),
                f"area {edit.parent} is not a zone of the built-in catalog",
                "name the zone that this sub-area lies in",
            )


def _level_limits(realm: Realm, zones: Mapping[int, Zone]) -> Iterator[Finding]:
    for area, edit in realm.zones.items():
        zone = zones.get(area)
        if zone and (edit.min_level or edit.max_level) and zone.max_level < zone.min_level:
            yield Finding(
                ("zones", area, "max_level" if edit.max_level else "min_level"),
                f"{zone.name}'s max_level, {zone.max_level}, is below its min_level, "
                f"{zone.min_level}",
                "raise the first or lower the second; `enabled: false` closes a zone to everyone",
            )


def _identity(
    realm: Realm, zones: Mapping[int, Zone], name: str, sound: set[int]
) -> Iterator[Finding]:
    """`sound` has the `id` of each entry that makes a proper character. Names can share one."""
    at = ("identities", name)
    identity = written = realm.identities[name]
    if identity.recipe in realm.recipes:
        identity = realm.identity(name)
    elif identity.recipe:
        yield _unknown_recipe(realm, (*at, "recipe"), identity.recipe)
    if id(identity) not in sound:
        yield from (found := list(_character(realm, zones, at, identity)))
        if identity is written and not found:
            sound.add(id(identity))
    if identity.state is Lifecycle.DELETED and name in realm.protected:
        yield Finding(
            (*at, "state"),
            f"{name} is protected, and can't be deleted",
            "take the name out of `protected`, or use `state: retired`",
        )
    if name in (written.relationships or ()):
        yield Finding(
            (*at, "relationships", name),
            f"{name} has a relationship with {name}",
            "name another character",
            on_key=True,
        )


def _character(
    realm: Realm, zones: Mapping[int, Zone], at: KeyPath, who: Recipe
) -> Iterator[Finding]:
    race = RACES[who.race] if who.race else None
    lowest = 1
    if who.class_:
        kind = CLASSES[who.class_]
        lowest = kind.min_level
        if race and kind.id not in race.classes:
            open_to_it = ", ".join(CLASSES[each].name.lower() for each in race.classes)
            yield Finding(
                (*at, "class"),
                f"the game has no {race.name.lower()} {kind.name.lower()}",
                f"this race can be: {open_to_it}",
            )
        if who.level and who.level < lowest:
            yield Finding(
                (*at, "level"),
                f"a {kind.name.lower()} starts at level {lowest}, and this one is {who.level}",
                f"use level {lowest} or more",
            )
    if (level := who.level or lowest) > realm.realm.max_level:
        yield Finding(
            (*at, "level"),
            f"level {level} is above realm.max_level, {realm.realm.max_level}",
            "lower the level, or raise realm.max_level",
        )
    for field in _ZONE_FIELDS:
        if (area := getattr(who, field)) is not None:
            yield from _place((*at, field), area, zones.get(area), race.faction if race else None)
    pinned = zones.get(who.zone or 0)
    if pinned and level > pinned.max_level:
        yield Finding(
            (*at, "zone"),
            f"{pinned.name} is closed above level {pinned.max_level}, "
            f"but `zone` keeps this character there at level {level}",
            "choose another zone, or raise its max_level",
            warning=True,
        )


def _place(at: KeyPath, area: int, zone: Zone | None, side: Faction | None) -> Iterator[Finding]:
    if zone is None:
        yield Finding(
            at, f"area {area} is not in the catalog", "add it under `zones`", may_be_elsewhere=True
        )
    elif zone.kind == "capital" and at[-1] == "favourite_zone":
        yield Finding(at, f"{zone.name} is a capital", "a favourite zone is one to adventure in")
    elif side and not zone.open_to(side):
        yield Finding(
            at,
            f"{zone.name} belongs to the {zone.faction}, and this character is {side}",
            "choose another zone" + ("" if zone.kind == "capital" else ", or open it in `zones`"),
        )
    elif not zone.enabled:
        hint = "choose another zone, or enable it under `zones`"
        yield Finding(at, f"{zone.name} is disabled", hint, warning=True)


def _unknown_recipe(realm: Realm, at: KeyPath, name: str) -> Finding:
    hint = suggest(name, tuple(realm.recipes)) or "declare it under `recipes`"
    return Finding(
        at, f"unknown recipe {name!r}", hint, on_key=at[-1] == name, may_be_elsewhere=True
    )


def _wanted(weights: Mapping[K, float]) -> list[K]:
    return [key for key, weight in weights.items() if weight]


def _plain_misfits(realm: Realm, at: KeyPath, pool_id: PoolId, levels: Levels) -> list[Finding]:
    """The entries of a pool's shape that fail for a reason that can be named."""
    pool, bands = realm.pools[pool_id], _wanted(realm.pools[pool_id].levels)
    top = min(levels.high, max((band.high for band in bands), default=levels.high))
    found = [
        _unknown_recipe(realm, (*at, "recipes", name), name)
        for name in pool.recipes
        if name not in realm.recipes
    ]
    for band in bands:
        if band.high < levels.low or band.low > levels.high:
            message = f"levels {band} are outside {levels}"
            hint = "pool bots stay within loader.min_level, loader.max_level and realm.max_level"
            found.append(Finding((*at, "levels", str(band)), message, hint, on_key=True))
    for race in map(RACES.__getitem__, _wanted(pool.races)):
        if race.faction is not pool_id.faction:
            message = f"{race.name.lower()} is not a race of the {pool_id.faction}"
            hint = f"move it to a pool of the {race.faction}"
            found.append(Finding((*at, "races", race.id), message, hint, on_key=True))
    for kind in map(CLASSES.__getitem__, _wanted(pool.classes)):
        if kind.min_level > top:
            message = f"a {kind.name.lower()} starts at level {kind.min_level}"
            hint = f"this pool ends at level {top}: allow higher levels, or remove the class"
            found.append(Finding((*at, "classes", kind.id), message, hint, on_key=True))
    return found


def _unmet(realm: Realm, at: KeyPath, pool_id: PoolId, levels: Levels) -> list[Finding]:
    """Each entry with a weight needs at least one character that the other weights allow."""
    pool, met = realm.pools[pool_id], _met(realm, pool_id, levels, LATEST)
    hint = "remove it, or widen the pool's other weights"
    found = [
        Finding(path, f"no bot that {pool_id} allows can have {what}", hint, on_key=True)
        for path, what in _entries_outside(met, at, pool)
    ]
    if found:
        # Where nothing at all is possible, every entry fails for the one reason.
        return found if met else found[:1]
    era = _newest_era(realm)
    if era is LATEST:
        return []
    met = _met(realm, pool_id, levels, era)
    if not met and pool.peak:
        hint = f"give a weight to something of {era.era}, or {_ADD_A_PHASE}"
        return [Finding(at, f"{era.era} has no bot that {pool_id} allows", hint, on_key=True)]
    hint = f"its share goes to the others: remove it, or {_ADD_A_PHASE}"
    return [
        Finding(path, f"in {era.era}, no bot can have {what}", hint, on_key=True, warning=True)
        for path, what in _entries_outside(met, at, pool)
    ]


def _met(realm: Realm, pool_id: PoolId, levels: Levels, era: EraRules) -> set[tuple[str, object]]:
    """The entries, with their fields, that some bot of the era can have."""
    pool = realm.pools[pool_id]
    wanted = {field: _wanted(getattr(pool, field)) for field in SHAPE_FIELDS}
    met: set[tuple[str, object]] = set()
    for name in wanted["recipes"] or [""]:
        recipe = realm.recipes.get(name, Recipe())
        low, high = (recipe.level, recipe.level) if recipe.level else levels
        for race, kind, role in _builds(pool_id.faction, recipe):
            traits = {"roles": role, "classes": kind, "races": race}
            if any(wanted[field] and traits[field] not in wanted[field] for field in traits):
                continue
            for band in wanted["levels"] or [Levels(low, high)]:
                lowest = max(low, band.low, CLASSES[kind].min_level)
                if lowest <= min(high, band.high) and era.admits(race, kind, lowest):
                    met.update(traits.items(), [("recipes", name), ("levels", band)])
    return met


def _entries_outside(
    met: set[tuple[str, object]], at: KeyPath, pool: Pool
) -> Iterator[tuple[KeyPath, str]]:
    for field, what in SHAPE_FIELDS.items():
        for key in _wanted(getattr(pool, field)):
            if (field, key) not in met:
                yield (*at, field, key if isinstance(key, int) else str(key)), what(key)


def _newest_era(realm: Realm) -> EraRules:
    return ERAS[realm.realm.eras[-1]]


def _cap_without_era(realm: Realm) -> Iterator[Finding]:
    """An old level cap alone makes no old realm."""
    if realm.realm.phases or "era" in realm.realm.model_fields_set:
        return
    for section, cap in (("realm", realm.realm.max_level), ("loader", realm.loader.max_level)):
        era = next(each for each in ERAS.values() if cap <= each.level_cap)
        # A low limit on pool bots alone is an ordinary wish.
        if era is not LATEST and (section == "realm" or cap == era.level_cap):
            yield Finding(
                (section, "max_level"),
                f"max_level {cap} limits only levels: bots still have the races, classes, zones "
                "and mounts of wotlk",
                f"write `era: {era.era}` under `realm`; `era: wotlk` says that this is meant",
                warning=True,
            )
            return


def _too_early(realm: Realm, zones: Mapping[int, Zone]) -> Iterator[Finding]:
    """What is written for an era that the realm never reaches."""
    era = _newest_era(realm)
    if era is LATEST:
        return
    for name, written in realm.identities.items():
        who = realm.identity(name) if written.recipe in (None, *realm.recipes) else written
        gone = who.state in (Lifecycle.RETIRED, Lifecycle.DELETED)
        if not gone and (lack := era.lacks(who.race, who.class_, who.start_level)):
            message = f"{name} is of a later era, so it is neither made nor logged in: {lack}"
            hint = f"change it, or {_ADD_A_PHASE}"
            yield Finding(("identities", name), message, hint, on_key=True, warning=True)
        elif (pinned := zones.get(who.zone or 0)) and not era.has_zone(pinned):
            message = f"{era.era} has no {pinned.name}, so {name} lives its day elsewhere"
            hint = f"choose another zone, or {_ADD_A_PHASE}"
            yield Finding(("identities", name, "zone"), message, hint, warning=True)
    for area, edit in realm.zones.items():
        zone = zones.get(area)
        if zone and (edit.enabled or edit.min_bots or edit.schedule) and not era.has_zone(zone):
            message = f"{era.era} has no {zone.name}, so it stays closed"
            hint = f"remove it, or {_ADD_A_PHASE}"
            yield Finding(("zones", area), message, hint, on_key=True, warning=True)


def _builds(faction: Faction, recipe: Recipe) -> Iterator[tuple[int, int, Role]]:
    """Each race, class and role that a recipe leaves open to a faction."""
    for race in RACES.values():
        if race.faction is faction and recipe.race in (None, race.id):
            for kind in race.classes:
                for spec in CLASSES[kind].specs:
                    if recipe.class_ in (None, kind) and recipe.spec in (None, spec.index):
                        yield race.id, kind, spec.role


def _targets_that_drop(at: KeyPath, pool: Pool) -> Iterator[Finding]:
    hint = "set `surplus: drain` under `loader`"
    targets = {pool.target, *(window.target for window in pool.schedule)}
    # A window that raises the target lowers it again when it closes.
    if len(targets) > 1:
        message = "when this schedule lowers the target, nobody is logged out"
        yield Finding((*at, "schedule"), message, hint, on_key=True, warning=True)
    if pool.when_empty and pool.when_empty.target < max(targets):
        message = "when_empty lowers the target, but nobody is logged out"
        yield Finding((*at, "when_empty"), message, hint, on_key=True, warning=True)
    if pool.follow_humans and pool.follow_humans.share:
        message = "a full pool can't follow humans, since nobody is logged out"
        yield Finding((*at, "follow_humans"), message, hint, on_key=True, warning=True)
