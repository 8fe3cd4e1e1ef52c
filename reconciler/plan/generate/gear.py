"""What a build says of gear beyond its quality. It follows the file, so no profile keeps it."""

from reconciler.model.catalog import Quality
from reconciler.model.realm import Recipe


def gear_build(written: Recipe | None) -> dict[str, object]:
    gear = written and written.gear
    if not gear:
        return {}
    build: dict[str, object] = {"extras": gear.extras} if gear.extras else {}
    if gear.item_level:
        # The server's default, rare, could not reach a raid's item level.
        build |= {"item_level": gear.item_level, "quality": int(gear.quality or Quality.EPIC)}
    return build


def needs_new_script(written: Recipe | None) -> bool:
    """The first Lua script would take such a build, and quietly give less."""
    return bool(gear_build(written))
