"""Reads a setting of Playerbots, and names it in advice, under the prefix that this build reads.

A build reads its keys under `AiPlayerbot.` or under `Playerbots.`, and ignores the others. Callers
give the name without a prefix, such as `MaxRandomBots`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from reconciler.game.conf import PLAYERBOTS_CONF, Option, ServerConfig, parse_conf, variable_name
from reconciler.game.textfile import read_text

OLD_PREFIX, NEW_PREFIX = PREFIXES = ("AiPlayerbot", "Playerbots")

#: Every build reads these under the same names.
_NEVER_RENAMED = ("AC_PLAYERBOTS_DATABASE_", "AC_PLAYERBOTS_UPDATES_")


@dataclass(frozen=True, slots=True)
class PlayerbotsSettings:
    config: ServerConfig
    #: None when nothing tells. No key is set then, and advice gives both spellings.
    prefix: str | None

    @classmethod
    def of(cls, config: ServerConfig | None) -> "PlayerbotsSettings":
        """The build's playerbots.conf.dist tells. Without it, the prefix of most keys counts."""
        config = config or ServerConfig()
        template = ServerConfig()
        if path := config.templates.get(PLAYERBOTS_CONF):
            template = ServerConfig(options=parse_conf(read_text(path), str(path)))
        return cls(config, _commonest_prefix(template) or _commonest_prefix(config))

    @property
    def is_configured(self) -> bool:
        has_file = any(path.name == PLAYERBOTS_CONF for path in self.config.files)
        return has_file or any(_written(self.config, prefix) for prefix in PREFIXES)

    @property
    def is_present(self) -> bool:
        """Whether anything shows that the server has Playerbots, and so that its defaults apply."""
        has_template = PLAYERBOTS_CONF in self.config.templates
        return has_template or self.is_configured or bool(self.config.get("PlayerbotsDatabaseInfo"))

    def key(self, name: str) -> str:
        """For reading, and for a sentence. Lines to paste come from `keyed`."""
        return f"{self.prefix}.{name}" if self.prefix else name

    def keyed(self, values: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        """The keys to set, for names that have no prefix or the old one."""
        names = [(name.removeprefix(f"{OLD_PREFIX}."), value) for name, value in values]
        prefixes = [self.prefix] if self.prefix else PREFIXES
        return [(f"{prefix}.{name}", value) for prefix in prefixes for name, value in names]

    def flag(self, name: str, default: bool) -> bool:
        return self.config.flag(self.key(name), default) if self.prefix else default

    def integer(self, name: str, default: int) -> int:
        return self.config.integer(self.key(name), default) if self.prefix else default

    def text(self, name: str, default: str = "") -> str:
        return self.config.text(self.key(name), default) if self.prefix else default

    def absence(self) -> str | None:
        """What to say when the server has no settings for Playerbots."""
        if self.is_configured:
            return None
        found_none = f"found no Playerbots configuration (modules/{PLAYERBOTS_CONF}, or variables)"
        if self.is_present:
            return f"{found_none}, so Playerbots runs on its defaults"
        return f"{found_none}, and no sign that mod-playerbots is built in"

    def ignored(self) -> Iterator[str]:
        """A warning for the keys under the other prefix, unless they repeat one that is read."""
        if self.prefix is None:
            return
        other = OLD_PREFIX if self.prefix == NEW_PREFIX else NEW_PREFIX
        read = {name: each.value for name, (_, each) in _written(self.config, self.prefix).items()}
        dead = [
            option.origin if key.startswith("AC_") else f"{key} at {option.origin}"
            for name, (key, option) in _written(self.config, other).items()
            if read.get(name) != option.value
        ]
        if not dead:
            return
        template = self.config.templates.get(PLAYERBOTS_CONF)
        more = f" and {len(dead) - 3} more" * (len(dead) > 3)
        yield (
            f"the server ignores {', '.join(dead[:3])}{more}: going by "
            f"{template or 'most of its settings'}, this build of Playerbots reads keys that start "
            f"with {self.prefix}. and variables that start with {variable_name(self.prefix)}_"
        )


def _commonest_prefix(config: ServerConfig) -> str | None:
    counts = {prefix: len(_written(config, prefix)) for prefix in PREFIXES}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def _written(config: ServerConfig, prefix: str) -> dict[str, tuple[str, Option]]:
    """The key or variable that sets each setting under a prefix, by a name that both share."""
    start = f"{variable_name(prefix)}_"
    keys = {variable_name(k): (k, v) for k, v in config.options.items() if k.startswith(prefix)}
    variables = {name: (name, option) for name, option in config.variables.items()}
    return {
        name.removeprefix(start): written
        for name, written in (keys | variables).items()
        if name.startswith(start) and not name.startswith(_NEVER_RENAMED)
    }
