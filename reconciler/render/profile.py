"""Shows a bot's profile, as text and as JSON."""

from collections.abc import Mapping
from textwrap import fill
from typing import Any

from reconciler.model.catalog import (
    CLASSES,
    COMPANIONS,
    PROFESSIONS,
    RACES,
    TOOLS,
    Gender,
    Quality,
    Zone,
)
from reconciler.model.profile import PROFILE_VERSION, Profile
from reconciler.render.day import zone_name

_WIDTH = 88
_LABEL_WIDTH = 18


def profile_json(profile: Profile, catalog: Mapping[int, Zone]) -> dict[str, Any]:
    """Names under the realm file's keys, with the game's ids beside them."""
    character_class = CLASSES[profile.class_id]
    places: dict[str, Any] = {}
    for key in ("home_zone", "capital", "favourite_zone", "zone"):
        zone_id = getattr(profile, key)
        places |= {key: zone_id and zone_name(zone_id, catalog), f"{key}_id": zone_id}
    quality = Quality(profile.gear_quality).name.lower() if profile.gear_quality else "default"
    return {
        "version": PROFILE_VERSION,
        "name": profile.name,
        "level": profile.level,
        "faction": str(profile.faction),
        "race": RACES[profile.race].name,
        "race_id": profile.race,
        "class": character_class.name,
        "class_id": profile.class_id,
        "spec": character_class.specs[profile.spec].name,
        "spec_index": profile.spec,
        "role": str(profile.role),
        "gender": Gender(profile.gender).name.lower(),
        "seed": profile.seed,
        **places,
        "favourite_region": str(profile.favourite_region),
        "origin": profile.origin,
        "vocation": profile.vocation,
        "background": profile.background,
        "personality": profile.personality._asdict(),
        "activities": _by_text(profile.activities),
        "regions": _by_text(profile.regions),
        "professions": [PROFESSIONS[skill].name for skill in profile.professions],
        "mounts": {
            "ground": _by_text(profile.ground_mounts),
            "flying": _by_text(profile.flying_mounts),
        },
        "companions": {COMPANIONS.get(id_, str(id_)): w for id_, w in profile.companions.items()},
        "keep_items": list(profile.keep_items),
        "gear": {"quality": quality},
        "recruitable_by": profile.recruitable_by,
    }


def profile_text(profile: Profile, catalog: Mapping[int, Zone]) -> str:
    shown = profile_json(profile, catalog)
    region = profile.favourite_region.replace("_", " ").title()
    rows = {
        "Vocation": profile.vocation,
        "Origin": profile.origin,
        "Background": profile.background,
        "Home": shown["home_zone"],
        "Capital": shown["capital"],
        "Favourite zone": f"{shown['favourite_zone']} ({region})",
        "Stays in": shown["zone"],
        "Personality": ", ".join(f"{name} {n:g}" for name, n in shown["personality"].items()),
        "Activities": _shares(shown["activities"]),
        "Regions": _shares(shown["regions"]),
        "Professions": ", ".join(shown["professions"]),
        "Ground mounts": _shares(shown["mounts"]["ground"], "spell "),
        "Flying mounts": _shares(shown["mounts"]["flying"], "spell "),
        "Companions": _shares(shown["companions"]),
        "Keeps": ", ".join(TOOLS.get(item, f"item {item}") for item in profile.keep_items),
        "Gear quality": shown["gear"]["quality"],
        "Recruitable by": profile.recruitable_by,
        "Seed": str(profile.seed),
    }
    title = "{name}: level {level} {gender} {race} {class}, {spec} ({role})".format_map(shown)
    return "\n".join([title, *[_row(label, text) for label, text in rows.items() if text]])


def _row(label: str, text: str) -> str:
    first = f"  {label}".ljust(_LABEL_WIDTH)
    return fill(text, _WIDTH, initial_indent=first, subsequent_indent=" " * _LABEL_WIDTH)


def _by_text(weights: Mapping[Any, float]) -> dict[str, float]:
    return {str(key): weight for key, weight in weights.items()}


def _shares(weights: Mapping[str, float], prefix: str = "") -> str:
    total = sum(weights.values())
    largest_first = sorted(weights.items(), key=lambda item: -item[1])
    return ", ".join(f"{prefix}{key} ({w / total:.0%})" for key, w in largest_first if w)
