"""Reads the server's settings for a first realm file, and remembers where each part came from."""

import math
from contextlib import suppress
from dataclasses import dataclass

from reconciler.game.conf import ServerConfig
from reconciler.game.playerbots_settings import PlayerbotsSettings


@dataclass(frozen=True, slots=True)
class Translated:
    """One part of the realm, and the server's settings that it was made from."""

    what: str
    value: str
    sources: tuple[str, ...]


class Translation:
    """Like the server, it takes the default for a value that it can't read."""

    def __init__(self, config: ServerConfig) -> None:
        self.config = config
        self.playerbots = PlayerbotsSettings.of(config)
        self.translated: list[Translated] = []
        self._sources: list[str] = []

    def number(self, key: str, default: int) -> int:
        value = self.config.integer(key, default)
        unread = self.config.integer(key, default + 1) != value
        self._note(key, value, "a whole number" if unread else None)
        return max(value, 0)

    def share(self, key: str, default: float) -> float:
        with suppress(ValueError):
            if math.isfinite(value := float(self.config.text(key))):
                self._note(key, value)
                return min(max(value, 0), 1)
        self._note(key, default, "a number")
        return default

    def flag(self, key: str, default: bool) -> bool:
        value = self.config.flag(key, default)
        unread = self.config.flag(key, not default) != value
        self._note(key, int(value), "0 or 1" if unread else None)
        return value

    def numbers(self, key: str, default: str) -> list[int]:
        parts = (part.strip() for part in self.config.text(key, default).split(","))
        found = [int(part) for part in parts if part.isdecimal() and len(part) < 10]
        self._note(key, ",".join(map(str, found)))
        return found

    def conclude(self, what: str, value: str) -> list[str]:
        """Records a translation, and gives its sources as lines of YAML comment."""
        sources, self._sources = tuple(self._sources), []
        self.translated.append(Translated(what, value, sources))
        return [f"# {source}" for source in sources]

    def discard(self) -> None:
        """What was read since the last translation changes nothing in the realm."""
        self._sources = []

    def _note(self, key: str, value: object, is_not: str | None = None) -> None:
        origin = " ".join(self.config.origin(key).splitlines())
        if is_not and self.config.get(key):
            origin = f"the server's default, as {origin} is not {is_not}"
        self._sources.append(f"{key} = {value}, from {origin}")
