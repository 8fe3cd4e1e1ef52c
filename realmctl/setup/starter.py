"""Translates Playerbots' random-bot settings into a first realm file."""

from dataclasses import dataclass
from textwrap import indent

from reconciler.game.conf import ServerConfig
from reconciler.game.playerbots_settings import PlayerbotsSettings
from reconciler.model.catalog import MAX_LEVEL
from reconciler.model.realm.values import MAX_TARGET

SCHEMA_PATH = ".schema/realm.schema.json"


@dataclass(frozen=True, slots=True)
class Translated:
    """One part of the realm, and the server's settings that it was made from."""

    what: str
    value: str
    sources: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Starter:
    random_bots_on: bool
    translated: tuple[Translated, ...]
    yaml: str


class _Reader:
    """Reads the server's numbers, and remembers which ones each translation used."""

    def __init__(self, config: ServerConfig) -> None:
        self._config = config
        self._sources: list[str] = []
        self.translated: list[Translated] = []

    def number(self, key: str, default: int) -> int:
        value = self._config.integer(key, default)
        origin = " ".join(self._config.origin(key).splitlines())
        if self._config.integer(key, default + 1) != value and self._config.get(key):
            origin = f"the server's default, as {origin} is not a whole number"
        self._sources.append(f"{key} = {value}, from {origin}")
        return max(value, 0)

    def conclude(self, what: str, value: str) -> str:
        """Records a translation, and gives its sources as YAML comments."""
        sources, self._sources = tuple(self._sources), []
        self.translated.append(Translated(what, value, sources))
        return "\n".join(f"# {source}" for source in sources)


def translate(config: ServerConfig, seed: int) -> Starter:
    read, playerbots = _Reader(config), PlayerbotsSettings.of(config)
    if playerbots.is_present:
        random_bots_on, pools = _translate_pools(read, playerbots)
    else:
        read.conclude("bots", "none, as no Playerbots configuration was found")
        random_bots_on, pools = False, _pools(0, 0)

    cap = _level(read.number("MaxPlayerLevel", MAX_LEVEL), MAX_LEVEL)
    cap_sources = read.conclude("level cap", str(cap))
    if not playerbots.is_present:
        low, high = 1, cap
    elif playerbots.flag("DisableRandomLevels", False):
        low = high = _level(read.number(playerbots.key("RandombotStartingLevel"), 1), cap)
    else:
        high = _level(read.number(playerbots.key("RandomBotMaxLevel"), MAX_LEVEL), cap)
        low = _level(read.number(playerbots.key("RandomBotMinLevel"), 1), high)
    level_sources = read.conclude("bot levels", f"{low} to {high}")

    yaml = f"""\
# yaml-language-server: $schema={SCHEMA_PATH}
#
# Edit, save, and run `realmctl diff` to see what would change.
version: 1

{cap_sources}
realm:
  max_level: {cap}
  seed: {seed} # the same files and seed always give the same characters

{level_sources}
loader:
  min_level: {low}
  max_level: {high}

# How many bots are online. Persistent ones are kept for good; temporary ones are replaced in time.
{pools}

# A lethal hit leaves these characters with 1 HP.
# protected: [Zaku]

# Characters of your own design, beside the pools.
# identities:
#   Brannoc: {{race: dwarf, class: warrior, level: {high}}}
"""
    return Starter(random_bots_on, tuple(read.translated), yaml)


def _translate_pools(read: _Reader, playerbots: PlayerbotsSettings) -> tuple[bool, str]:
    """Whether the random bots are on, and the realm's `pools`."""
    total = max(read.number(playerbots.key(f"{end}RandomBots"), 500) for end in ("Min", "Max"))
    total_sources = read.conclude("bots", str(total))

    alliance_share = read.number(playerbots.key("RandomBotAllianceRatio"), 50)
    shares = alliance_share + read.number(playerbots.key("RandomBotHordeRatio"), 50)
    alliance = round(total * alliance_share / shares) if shares else total // 2
    alliance, horde = (min(count, 2 * MAX_TARGET) for count in (alliance, total - alliance))
    ratio_sources = read.conclude("factions", f"{alliance} Alliance, {horde} Horde")

    sources, pools = f"{total_sources}\n{ratio_sources}", _pools(alliance, horde)
    if not (total and all(playerbots.flag(n, True) for n in ("Enabled", "RandomBotAutologin"))):
        return False, f"{sources}\n{pools}"
    return True, (
        f"{_pools(0, 0)}\n\n"
        "# Playerbots' random bots are still on, so the targets above are 0. To take their\n"
        "# place, turn them off and use these pools instead.\n"
        f"{sources}\n\n{indent(pools, '# ')}"
    )


def _level(value: int, top: int) -> int:
    return min(max(value, 1), top)


def _pools(alliance: int, horde: int) -> str:
    # Random bots are never replaced, so they are persistent as far as one pool holds them.
    lines = ["pools:"]
    for faction, count in (("alliance", alliance), ("horde", horde)):
        kept = min(count, MAX_TARGET)
        lines += [f"  {faction}:", f"    persistent: {kept}", f"    temporary: {count - kept}"]
    return "\n".join(lines)
