"""An existing server as seen from this machine: its configuration, and how to reach it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from realmctl.setup.addresses import DatabaseInfo, local_host, local_url
from reconciler.game.conf import Option, ServerConfig, read_server_config, variable_name
from reconciler.game.playerbots_settings import PlayerbotsSettings
from reconciler.model.errors import RealmctlError

if TYPE_CHECKING:
    from reconciler.game.compose import Compose, Service

DATABASE_KEYS = {
    "REALMCTL_AUTH_DB": "LoginDatabaseInfo",
    "REALMCTL_CHARACTERS_DB": "CharacterDatabaseInfo",
    "REALMCTL_WORLD_DB": "WorldDatabaseInfo",
    "REALMCTL_PLAYERBOTS_DB": "PlayerbotsDatabaseInfo",
}
DOCKER_HOST = "host.docker.internal"
CONTAINER_HOME = PurePosixPath("/azerothcore")


@dataclass(frozen=True, slots=True)
class Server:
    """`compose` and `container`, the worldserver's service, are set only under Docker."""

    config: ServerConfig
    compose: "Compose | None" = None
    container: "Service | None" = None

    @classmethod
    def read(
        cls,
        conf: Path | None,
        compose: Path | None,
        environ: Mapping[str, str],
        service: str | None = None,
    ) -> "Server":
        if compose is None:
            variables = {
                name: Option(value, f"{name} in the environment")
                for name, value in environ.items()
                if name.startswith("AC_")
            }
            return cls(read_server_config(conf, variables))

        from reconciler.game.compose import CONF_FOLDER, Compose

        project = Compose(compose, environ)
        container = project.worldserver(service, conf)
        mounted = container.host_path(CONF_FOLDER / "worldserver.conf")
        if conf is None and mounted and mounted.is_file():
            conf = mounted
        sources = container.host_path(CONTAINER_HOME / "modules")
        return cls(read_server_config(conf, container.variables, sources), project, container)

    @property
    def playerbots(self) -> PlayerbotsSettings:
        return PlayerbotsSettings.of(self.config)

    @property
    def ignored(self) -> list[str]:
        """What the operator has written that the server doesn't read."""
        return [*self.config.warnings, *self.playerbots.ignored()]

    @property
    def has_own_network(self) -> bool:
        """True when 127.0.0.1 means something else to the worldserver than to us."""
        return self.container is not None and not self.container.on_host_network

    @property
    def auto_reloads(self) -> bool:
        # mod-ale passes the text "false" as this flag's default, which C++ turns into true.
        return self.config.flag("ALE.AutoReload", True)

    def script_folder(self) -> Path | None:
        """Where ALE's scripts are on this machine; None if the container doesn't mount them."""
        return self.local_path(self.config.text("ALE.ScriptPath", "lua_scripts"))

    def local_path(self, written: str) -> Path | None:
        """Where a path of the worldserver's is on this machine, if it is."""
        if self.container:
            return self.container.host_path(CONTAINER_HOME / written)
        # The path is relative to where the server starts: configs/.. on Windows, else etc/../bin.
        folder = self.config.files[0].parent.resolve()
        home = {"configs": folder.parent, "etc": folder.parent / "bin"}.get(folder.name, folder)
        return home / Path(written).expanduser()

    def supply(self, setting: str) -> Option | None:
        """The value that this server implies for one of realmctl's settings."""
        if setting in DATABASE_KEYS:
            return self._database(DATABASE_KEYS[setting])
        if setting == "REALMCTL_SOAP_URL":
            return self._soap()
        if setting == "ALE_BRIDGE_TOKEN" and self.config.text("AzerothAI.Token"):
            return self.config.get("AzerothAI.Token")
        return None

    def _database(self, key: str) -> Option | None:
        option = self.config.get(key)
        if not (option and option.value):
            return None
        info = DatabaseInfo.parse(option.value, f"{key} ({option.origin})")
        if self.compose and (service := self.compose.find(info.host)):
            if not (address := service.published(int(info.port))):
                raise RealmctlError(
                    f"{service.name} publishes no port, so realmctl cannot reach the database",
                    f'add "127.0.0.1:{info.port}:{info.port}" to its ports in '
                    f"{self.compose.override_file}",
                )
            info = replace(info, host=local_host(address[0]), port=str(address[1]))
        elif self.compose and info.host == DOCKER_HOST:
            info = replace(info, host="127.0.0.1")
        return Option(info.url, option.origin)

    def _soap(self) -> Option | None:
        if not self.config.flag("SOAP.Enabled", False):
            return None
        host, port = (
            self.config.text("SOAP.IP", "127.0.0.1"),
            self.config.integer("SOAP.Port", 7878),
        )
        address = self.container.published(port) if self.container else (host, port)
        return Option(local_url(*address), self.config.origin("SOAP.Enabled")) if address else None


def how_to_set(server: Server | None, values: Iterable[tuple[str, str]]) -> str:
    """The lines that give the server these settings, and the place for each."""
    if server and server.compose and server.container:
        head = (
            f"set this in the environment of {server.container.name} in "
            f"{server.compose.override_file}, and run `{server.container.up}`:"
        )
        return "\n".join([head, *(f'  {variable_name(key)}: "{value}"' for key, value in values)])
    lines = ["set this, and restart the worldserver:"]
    for key, value in values:
        option = server.config.get(key) if server else None
        # The server reads any key from this file, and a module's own .conf may not exist.
        home = server.config.files[0] if server else "the server's .conf files"
        place = f"in place of {option.origin}" if option else f"in {home}"
        lines += [f"  # {place}", f"  {key} = {value}"]
    return "\n".join(lines)


def how_to_set_playerbots(server: Server | None, values: Iterable[tuple[str, str]]) -> str:
    """`how_to_set` for settings of Playerbots, which are named without their prefix."""
    return how_to_set(
        server, PlayerbotsSettings.of(server.config if server else None).keyed(values)
    )
