"""Who the random bots are and where they go, as a pool's shape and as edits to zones."""

from collections.abc import Iterator
from dataclasses import dataclass

from realmctl.setup.translation import Translation
from reconciler.model.catalog import CLASSES, MAX_LEVEL, RACES, ZONES, Faction, Levels
from reconciler.model.eras import EraRules

_DEATH_KNIGHT = 6


@dataclass(frozen=True, slots=True)
class Shape:
    levels: Levels
    #: The fields of each faction's pools, as lines of YAML. None if no bot of it can be made.
    fields: dict[Faction, list[str] | None]
    #: Whether a pool ever has to log bots out.
    drains: bool


def level_within(value: int, top: int) -> int:
    return min(max(value, 1), top)


def translate_shape(read: Translation, era: EraRules, cap: int) -> Shape:
    levels, shared = _levels(read, cap)
    shared += _levelling(read)
    changing = [*_following(read), *_when_empty(read)]
    peoples = _peoples(read, era, levels.high)
    fields = {
        faction: None if lines is None else [*shared, *lines, *changing]
        for faction, lines in peoples.items()
    }
    return Shape(levels, fields, bool(changing))


def _levels(read: Translation, cap: int) -> tuple[Levels, list[str]]:
    key = read.playerbots.key
    if read.playerbots.flag("DisableRandomLevels", False):
        read.flag(key("DisableRandomLevels"), False)
        low = high = level_within(read.number(key("RandombotStartingLevel"), 1), cap)
    else:
        high = level_within(read.number(key("RandomBotMaxLevel"), MAX_LEVEL), cap)
        low = level_within(read.number(key("RandomBotMinLevel"), 1), high)
    read.conclude("bot levels", f"{low} to {high}")
    if low == high:
        return Levels(low, high), []

    # Playerbots rolls for the top, then for the bottom, and otherwise for any level.
    top = read.share(key("RandomBotMaxLevelChance"), 0.1)
    bottom = min(read.share(key("RandomBotMinLevelChance"), 0.1), 1 - top)
    each = (1 - top - bottom) / (high - low + 1)
    shares = {f"{low}": bottom + each, f"{low + 1}-{high - 1}": each * (high - low - 1)}
    shares[f"{high}"] = top + each
    weights = ", ".join(f"{band}: {100 * n:.1f}" for band, n in shares.items() if n > 0.0005)
    read.conclude("percent at each level", weights)
    return Levels(low, high), [f"levels: {{{weights}}}"]


def _levelling(read: Translation) -> list[str]:
    fixed = read.flag(read.playerbots.key("RandomBotFixedLevel"), False)
    read.conclude("bots gain levels", "no" if fixed else "yes")
    return [f"fixed_level: {str(fixed).lower()}"]


def _following(read: Translation) -> list[str]:
    if not read.flag(read.playerbots.key("SyncLevelWithPlayers"), False):
        read.discard()
        return []
    read.conclude("bots near the players' levels", "half of them")
    return ["follow_humans: {share: 0.5, within: 3}"]


def _when_empty(read: Translation) -> list[str]:
    key = read.playerbots.key("DisabledWithoutRealPlayer")
    if not read.flag(key, False):
        read.discard()
        return []
    minutes = min(round(read.number(f"{key}LogoutDelay", 300) / 60, 1), 10_080)
    read.conclude("with no human online", f"no bots, after {minutes:g} minutes")
    return [f"when_empty: {{target: 0, after_minutes: {minutes:g}}}"]


def _peoples(read: Translation, era: EraRules, top_level: int) -> dict[Faction, list[str] | None]:
    no_races = read.number("CharacterCreating.Disabled.RaceMask", 0)
    no_classes = read.number("CharacterCreating.Disabled.ClassMask", 0)
    if read.flag(read.playerbots.key("DisableDeathKnightLogin"), False):
        no_classes |= 1 << _DEATH_KNIGHT - 1
    possible = {
        (race, class_id)
        for race in era.races
        for class_id in era.classes.intersection(RACES[race].classes)
        if CLASSES[class_id].min_level <= top_level
    }
    allowed = {(r, c) for r, c in possible if not (no_races >> r - 1 | no_classes >> c - 1) & 1}
    if allowed == possible:
        read.discard()
        return {faction: [] for faction in Faction}
    left_out = _names(possible, None)
    for kind, names in _names(allowed, None).items():
        left_out[kind] = [name for name in left_out[kind] if name not in names]
    read.conclude("left out", ", ".join([*left_out["races"], *left_out["classes"]]))

    def lines(faction: Faction) -> list[str] | None:
        kept, every = _names(allowed, faction), _names(possible, faction)
        listed = [
            f"{kind}: [{', '.join(kept[kind])}]" for kind in kept if kept[kind] != every[kind]
        ]
        return listed if kept["races"] else None

    return {faction: lines(faction) for faction in Faction}


def _names(pairs: set[tuple[int, int]], faction: Faction | None) -> dict[str, list[str]]:
    own = [pair for pair in pairs if faction in (None, RACES[pair[0]].faction)]
    return {
        "races": sorted({RACES[race].name.lower() for race, _ in own}),
        "classes": sorted({CLASSES[class_id].name.lower() for _, class_id in own}),
    }


def translate_zones(read: Translation, era: EraRules) -> Iterator[str]:
    """The lines under `zones`."""
    key = read.playerbots.key
    zones = [zone for zone in ZONES.values() if era.has_zone(zone) and not zone.parent]
    maps = read.numbers(key("RandomBotMaps"), "0,1,530,571")
    closed = [zone for zone in zones if zone.enabled and zone.map not in maps]
    if closed and len(closed) < sum(zone.enabled for zone in zones):
        yield from read.conclude("zones closed", str(len(closed)))
        yield from (f"{zone.name}: {{enabled: false}}" for zone in closed)
    read.discard()

    for zone in zones:
        name = key(f"ZoneBracket.{zone.id}")
        if zone in closed or not zone.levels or not read.config.get(name):
            continue
        # The catalog has Playerbots' bands, but starts at 1 those that it starts at 5.
        usual = [list(zone.levels), [5, zone.levels.high] if zone.levels.low == 1 else None]
        band = read.numbers(name, "")
        if band not in usual and len(band) == 2 and 1 <= band[0] <= min(band[1], MAX_LEVEL):
            levels = Levels(band[0], min(band[1], MAX_LEVEL))
            yield from read.conclude(f"levels of {zone.name}", str(levels))
            yield f"{zone.name}: {{levels: {levels}}}"
        read.discard()
