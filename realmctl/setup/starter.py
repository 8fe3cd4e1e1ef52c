"""Translates the server's settings into a first realm file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from realmctl.setup.starter_shape import Shape, level_within, translate_shape, translate_zones
from realmctl.setup.translation import Translated, Translation
from realmctl.setup.untranslated import Untranslated, untranslated
from reconciler.game.conf import ServerConfig
from reconciler.model.catalog import MAX_LEVEL, Faction, Levels
from reconciler.model.eras import ERAS, Era
from reconciler.model.realm.values import MAX_TARGET

__all__ = ["SCHEMA_PATH", "Starter", "Translated", "translate"]

SCHEMA_PATH = ".schema/realm.schema.json"


@dataclass(frozen=True, slots=True)
class Starter:
    random_bots_on: bool
    translated: tuple[Translated, ...]
    yaml: str
    untranslated: tuple[Untranslated, ...] = ()


def translate(config: ServerConfig, seed: int) -> Starter:
    read = Translation(config)
    playerbots = read.playerbots
    counts, count_sources = _counts(read)
    random_bots_on = any(counts.values()) and all(
        playerbots.flag(name, True) for name in ("Enabled", "RandomBotAutologin")
    )

    era = ERAS[list(Era)[min(read.number("Expansion", 2), 2)]]
    realm_sources = read.conclude("era", era.era)
    cap = level_within(read.number("MaxPlayerLevel", MAX_LEVEL), era.level_cap)
    realm_sources += read.conclude("level cap", str(cap))
    # At the era's own cap it is left out, so that a later phase lifts it.
    limit = [f"max_level: {cap}"] if cap < era.level_cap else []

    shape, shape_sources = Shape(Levels(1, cap), {side: [] for side in Faction}, False), []
    zones: list[str] = []
    if playerbots.is_present:
        known = len(read.translated)
        shape = translate_shape(read, era, cap)
        shape_sources = [f"# {line}" for part in read.translated[known:] for line in part.sources]
        zones = list(translate_zones(read, era))
    queues = _queues(read, random_bots_on)
    left = tuple(untranslated(config))

    sections = [
        [
            f"# yaml-language-server: $schema={SCHEMA_PATH}",
            "#",
            "# Edit, save, and run `realmctl diff` to see what would change.",
            "version: 1",
        ],
        [*realm_sources, *_under("realm", f"era: {era.era}", *limit, f"seed: {seed} {_SEED}")],
        _under(
            "loader",
            "interval_ms: auto # as fast as the world tick allows",
            "idle_alone: true # bots that no player can meet sleep; needs mod-realmctl",
            f"min_level: {shape.levels.low}",
            f"max_level: {shape.levels.high}",
            *["surplus: drain # a lower target logs bots out"] * shape.drains,
        ),
        [
            _POOLS,
            *[_STILL_ON] * random_bots_on,
            *count_sources,
            *shape_sources,
            *_under("pools", *_pools(counts, shape, waiting=random_bots_on)),
        ],
        queues,
        _under("zones", *zones) if zones else [],
        [_FEATURES.format(level=shape.levels.high)],
        ["# Not translated:", *(f"# - {each}" for each in left)] if left else [],
    ]
    yaml = "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"
    return Starter(random_bots_on, tuple(read.translated), yaml, left)


_SEED = "# the same files and seed always give the same characters"
_POOLS = (
    "# How many bots are online. Persistent ones are kept for good; temporary ones are replaced."
)
_STILL_ON = """\
# Playerbots' random bots are still on, so the targets are 0. To take their place, turn them off
# and use the number beside each target."""
_FEATURES = """\
parties:
  share: 0.3 # of the pool bots go about in parties
  instances: true # and some of those visit dungeons

travel:
  walk: true # no human sees a bot pop in or out

guards:
  max_irreversible: 0 # an edit that reverting can't undo waits for `realmctl approve`

# A lethal hit leaves these characters with 1 HP.
# protected: [Zaku]

# Characters of your own design, beside the pools.
# identities:
#   Brannoc: {{race: dwarf, class: warrior, level: {level}}}"""


def _under(key: str, *lines: str) -> list[str]:
    return [f"{key}:", *(f"  {line}" for line in lines)]


def _counts(read: Translation) -> tuple[dict[Faction, int], list[str]]:
    key = read.playerbots.key
    if not read.playerbots.is_present:
        read.conclude("bots", "none, as no Playerbots configuration was found")
        return dict.fromkeys(Faction, 0), []
    total = max(read.number(key(f"{end}RandomBots"), 500) for end in ("Min", "Max"))
    sources = read.conclude("bots", str(total))

    alliance_share = read.number(key("RandomBotAllianceRatio"), 50)
    shares = alliance_share + read.number(key("RandomBotHordeRatio"), 50)
    alliance = round(total * alliance_share / shares) if shares else total // 2
    alliance, horde = (min(count, 2 * MAX_TARGET) for count in (alliance, total - alliance))
    sources += read.conclude("factions", f"{alliance} Alliance, {horde} Horde")
    return {Faction.ALLIANCE: alliance, Faction.HORDE: horde}, sources


def _pools(counts: dict[Faction, int], shape: Shape, *, waiting: bool) -> Iterator[str]:
    def pool(kind: str, count: int, fields: Iterable[str]) -> list[str]:
        target = f"0 # {count}" if waiting and count else count
        return _under(kind, f"target: {target}", *fields)

    for faction, count in counts.items():
        if (fields := shape.fields[faction]) is None:
            yield f"# The server lets no character of the {faction} be made."
            continue
        # Random bots are never replaced, so they are persistent as far as one pool holds them.
        rest = count - MAX_TARGET
        yield from _under(
            faction,
            *pool("persistent", min(count, MAX_TARGET), fields),
            *(pool("temporary", rest, fields) if rest > 0 else ["temporary: 0"]),
        )


def _queues(read: Translation, random_bots_on: bool) -> list[str]:
    key = read.playerbots.key
    wanted, sources = {"dungeon_finder": True, "battlegrounds": True}, []
    if read.playerbots.is_present:
        wanted["dungeon_finder"] = read.flag(key("RandomBotJoinLfg"), True)
        wanted["battlegrounds"] = read.flag(key("RandomBotJoinBG"), True)
        filled = ", ".join(name for name, is_on in wanted.items() if is_on) or "none"
        sources = read.conclude("queues that bots fill", filled)
    note = "# The random bots fill the queues while they are on. Afterwards, use the second value."
    return [
        "# Bots join a human who queues.",
        *[note] * random_bots_on,
        *sources,
        *_under(
            "queues",
            *(
                f"{name}: {'false # ' * random_bots_on}{str(is_on).lower()}"
                for name, is_on in wanted.items()
            ),
        ),
    ]
