"""The rules that span several values of a realm: the game's own, and shapes that can't be met."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from reconciler.model.catalog import CLASSES, RACES, ZONES, Faction, Zone
from reconciler.model.realm import Identity, Pool, PoolId, Realm, Recipe, State, Surplus
from reconciler.model.realm_words import suggest

K = TypeVar("K")
KeyPath = tuple[str | int, ...]

_ZONE_FIELDS = ("zone", "home_zone", "favourite_zone")
#: What a pool's weights and the seed decide, or what only a named character can have.
_NOT_FOR_POOLS = ("race", "class", "spec", "gender", "level", "maintenance", "relationships")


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
    for name, recipe in realm.recipes.items():
        yield from _character(realm, zones, ("recipes", name), recipe)
    for name in realm.identities:
        yield from _identity(realm, zones, name)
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
        yield from _pool_recipes(realm, at, pool)
        yield from _pool_shape(at, pool_id, pool, realm.loader.min_level, top)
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


def _identity(realm: Realm, zones: Mapping[int, Zone], name: str) -> Iterator[Finding]:
    at = ("identities", name)
    identity: Identity = realm.identities[name]
    if identity.recipe in realm.recipes:
        identity = realm.identity(name)
    elif identity.recipe:
        yield _unknown_recipe(realm, (*at, "recipe"), identity.recipe)
    yield from _character(realm, zones, at, identity)
    if identity.state is State.DELETED and name in realm.protected:
        yield Finding(
            (*at, "state"),
            f"{name} is protected, and can't be deleted",
            "take the name out of `protected`, or use `state: retired`",
        )
    if name in (realm.identities[name].relationships or ()):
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


def _pool_recipes(realm: Realm, at: KeyPath, pool: Pool) -> Iterator[Finding]:
    for name in pool.recipes:
        if name not in realm.recipes:
            yield _unknown_recipe(realm, (*at, "recipes", name), name)
            continue
        written = realm.recipes[name].model_dump(exclude_none=True)
        if ignored := [key for key in _NOT_FOR_POOLS if key in written]:
            yield Finding(
                (*at, "recipes", name),
                f"pool bots don't take {', '.join(ignored)} from the recipe {name!r}",
                "shape a pool with its levels, roles, classes and races",
                on_key=True,
                warning=True,
            )


def _wanted(weights: Mapping[K, float]) -> list[K]:
    return [key for key, weight in weights.items() if weight]


def _pool_shape(at: KeyPath, pool_id: PoolId, pool: Pool, low: int, top: int) -> Iterator[Finding]:
    """Each entry with a weight needs at least one character that the other weights allow."""
    bands, roles = _wanted(pool.levels), _wanted(pool.roles)
    races, classes = _wanted(pool.races), _wanted(pool.classes)

    def unmet(field: str, key: str | int, message: str, hint: str) -> Finding:
        return Finding((*at, field, key), message, hint, on_key=True)

    outside = [
        unmet(
            "levels",
            str(band),
            f"levels {band} are outside {low}-{top}",
            "pool bots stay within loader.min_level, loader.max_level and realm.max_level",
        )
        for band in bands
        if band.high < low or band.low > top
    ] + [
        unmet(
            "races",
            race,
            f"{RACES[race].name.lower()} is not a race of the {pool_id.faction}",
            f"move it to a pool of the {RACES[race].faction}",
        )
        for race in races
        if RACES[race].faction is not pool_id.faction
    ]
    if outside:
        yield from outside
        return

    top = min(top, max((band.high for band in bands), default=top))
    possible = [
        (race.id, kind, spec.role)
        for race in RACES.values()
        if race.faction is pool_id.faction and race.id in (races or RACES)
        for kind in map(CLASSES.__getitem__, race.classes)
        if kind.id in (classes or CLASSES) and kind.min_level <= top
        for spec in kind.specs
        if not roles or spec.role in roles
    ]
    too_early = [CLASSES[each] for each in classes if CLASSES[each].min_level > top]
    for kind in too_early:
        message = f"a {kind.name.lower()} starts at level {kind.min_level}"
        hint = f"this pool ends at level {top}: allow higher levels, or remove the class"
        yield unmet("classes", kind.id, message, hint)
    if too_early:
        return

    asked: list[tuple[str, str | int, str]] = [
        *(("roles", r, f"the role {r}") for r in roles if all(p[2] != r for p in possible)),
        *(
            ("classes", c, f"the class {CLASSES[c].name.lower()}")
            for c in classes
            if all(p[1].id != c for p in possible)
        ),
        *(
            ("races", r, f"the race {RACES[r].name.lower()}")
            for r in races
            if all(p[0] != r for p in possible)
        ),
        *(
            ("levels", str(band), f"levels {band}")
            for band in bands
            if all(p[1].min_level > band.high for p in possible)
        ),
    ]
    # Where nothing at all is possible, every entry fails for the one reason.
    for field, key, what in asked if possible else asked[:1]:
        hint = "remove it, or widen the pool's other levels, roles, classes and races"
        yield unmet(field, key, f"no bot that {pool_id} allows can have {what}", hint)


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
