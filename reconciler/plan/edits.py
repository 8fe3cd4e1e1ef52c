"""Field-level changes between what was last applied and what is written now."""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from reconciler.model.actions import Change, Demote, Redeclare
from reconciler.model.catalog import CLASSES, PROFESSIONS, ZONES, Quality
from reconciler.model.inventory import Bot
from reconciler.model.realm import PoolId
from reconciler.plan.desired import DesiredState

#: The part of `outfit` that an edit to each field calls for.
_OWED = {
    "level": ("level", "basics"),
    "spec": ("spec",),
    "gear": ("gear",),
    "extras": ("extras",),
    "professions": ("skills",),
    "mounts": ("skills",),
    "companions": ("skills",),
}
#: These are put on the gear that it wears.
_EXTRAS = ("gear.enchants", "gear.glyphs", "gear.attunements")
_ABSENT = object()


def redeclaration(
    desired: DesiredState, bot: Bot, declared: str, level_now: int
) -> Redeclare | None:
    written = desired.written(bot)
    if written and written.class_ not in (None, bot.blueprint.class_id):
        return None
    changes = _declared_changes(bot.declared, declared, bot.blueprint.class_id)
    if not changes:
        return None
    blueprint = bot.blueprint
    edited = {
        "extras" if change.field in _EXTRAS else change.field.partition(".")[0]
        for change in changes
        if change.new is not None
    }
    if isinstance(bot.pool, PoolId):
        # A recipe's level is where its bots start; nobody is de-levelled by editing it.
        edited.discard("level")
    elif bot.pool and "level" in edited:
        edited.add("gear")
    elif "level" in edited and _outgrew_its_team(desired, bot, level_now):
        edited.discard("level")
        blueprint = blueprint._replace(level=level_now)
    if written and written.level and "level" in edited:
        blueprint = blueprint._replace(level=written.level)
    if written and written.spec is not None:
        blueprint = blueprint._replace(spec=written.spec)
    owed = {part for field in edited for part in _OWED.get(field, ())}
    if "level" in owed and not bot.adopted:
        owed.add("spec")
    source = "recipe" if isinstance(bot.pool, PoolId) else "team"
    reason = f"its {source} was edited" if bot.pool else "edited in the realm file"
    if "gear" in owed:
        reason += "; what it wears now goes to its bags"
    kind = Redeclare
    if level_now > blueprint.level and ("level" in owed or desired.holds_level(bot)):
        kind = Demote
        reason += f"; it is level {level_now} now, and goes down to {blueprint.level}"
    return kind(bot.key, bot.name, bot.pool, reason, changes, blueprint, frozenset(owed))


def _outgrew_its_team(desired: DesiredState, bot: Bot, level_now: int) -> bool:
    """A team's level raises an identity. Only its own, or its recipe's, takes levels from it."""
    realm, level = desired.realm, desired.identities[bot.key].level or level_now
    own = realm.identities.get(bot.key)
    recipe = own and realm.recipes.get(own.recipe or "")
    return bool(own and not own.level and not (recipe and recipe.level) and level_now > level)


def field_changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> tuple[Change, ...]:
    before, after = _flat(old), _flat(new)
    return tuple(
        Change(field, before.get(field), after.get(field))
        for field in sorted({*before, *after})
        if before.get(field, _ABSENT) != after.get(field, _ABSENT)
    )


# The bots of one recipe all have the same two texts.
@lru_cache(maxsize=64)
def _declared_changes(old: str, new: str, class_id: int) -> tuple[Change, ...]:
    return field_changes(_in_words(old, class_id), _in_words(new, class_id))


def _in_words(declared: str, class_id: int) -> dict[str, Any]:
    def zone(area: int) -> object:
        return ZONES[area].name if area in ZONES else area

    words: dict[str, Callable[[Any], object]] = {
        "spec": lambda index: CLASSES[class_id].specs[index].name.lower(),
        "professions": lambda skills: [PROFESSIONS[skill].name.lower() for skill in skills],
        "gear": lambda gear: {
            key: Quality(value).name.lower() if key == "quality" else value
            for key, value in gear.items()
        },
        **dict.fromkeys(("zone", "home_zone", "favourite_zone"), zone),
    }
    fields = json.loads(declared or "{}")
    fields.pop("class", None)
    return {key: words[key](value) if key in words else value for key, value in fields.items()}


def _flat(fields: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Dotted keys, and a list as one value: that is how people think of an edit."""
    flat: dict[str, Any] = {}
    for key, value in fields.items():
        if isinstance(value, Mapping):
            flat |= _flat(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = (
                ", ".join(map(str, value)) if isinstance(value, list) else value
            )
    return flat
