"""An existing server as seen from this machine: its configuration, and how to reach it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from realmctl.setup.addresses import DatabaseInfo, local_url
from reconciler.game.conf import Option, ServerConfig, read_server_config

DATABASE_KEYS = {
    "REALMCTL_AUTH_DB": "LoginDatabaseInfo",
    "REALMCTL_CHARACTERS_DB": "CharacterDatabaseInfo",
    "REALMCTL_WORLD_DB": "WorldDatabaseInfo",
    "REALMCTL_PLAYERBOTS_DB": "PlayerbotsDatabaseInfo",
}


@dataclass(frozen=True, slots=True)
class Server:
    config: ServerConfig

    @classmethod
    def read(cls, conf: Path | None, compose: Path | None, environ: Mapping[str, str]) -> "Server":
        variables = {
            name: Option(value, f"{name} in the environment")
            for name, value in environ.items()
            if name.startswith("AC_")
        }
        return cls(read_server_config(conf, variables))

    def supply(self, setting: str) -> Option | None:
        """The value that this server implies for one of realmctl's settings."""
        config = self.config
        if (key := DATABASE_KEYS.get(setting)) and config.text(key):
            info = DatabaseInfo.parse(config.text(key), f"{key} ({config.origin(key)})")
            return Option(info.url, config.origin(key))
        if setting == "REALMCTL_SOAP_URL" and config.flag("SOAP.Enabled", False):
            url = local_url(config.text("SOAP.IP", "127.0.0.1"), config.integer("SOAP.Port", 7878))
            return Option(url, config.origin("SOAP.Port"))
        if setting == "ALE_BRIDGE_TOKEN" and config.text("AzerothAI.Token"):
            return config.get("AzerothAI.Token")
        return None
