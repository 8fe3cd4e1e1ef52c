"""Finds the server's configuration in the usual places under a folder."""

import os
from contextlib import suppress
from pathlib import Path

from realmctl.setup.server import Server
from reconciler.game.compose import BASE_NAMES, CONF_FOLDER
from reconciler.game.textfile import read_text
from reconciler.model.errors import RealmctlError

_CONF_FOLDERS = (
    ".",
    "etc",
    "configs",
    "env/dist/etc",
    "env/dist/configs",
    "[Bb]uild/bin/*/configs",
)


def discover(folder: Path) -> tuple[Path | None, Path | None]:
    """A worldserver.conf or a compose file, from the folder itself or else from one inside it."""
    found = _installs(folder)
    if not found:
        # A glob passes over the folders that this user can't enter.
        homes = sorted(path for path in folder.glob("[!.]*/") if path.is_dir())
        unique = {path.resolve(): path for home in homes for path in _installs(home)}
        found = list(unique.values())
    if len(found) != 1:
        raise RealmctlError(
            f"found several servers: {', '.join(map(str, found))}"
            if found
            else f"found no worldserver.conf or compose file in {folder.absolute()}",
            "name one: realmctl init --conf worldserver.conf, or --compose docker-compose.yml",
        )
    return (found[0], None) if found[0].suffix == ".conf" else (None, found[0])


def server_of_scripts(folder: Path, known: Server | None) -> Server | None:
    """The server that loads its scripts from a folder: the `known` one, or one that is nearby."""

    def loads_it(server: Server | None) -> bool:
        return bool(server and (own := server.script_folder()) and own.resolve() == real)

    real = folder.resolve()
    if loads_it(known):
        return known
    for home in real.parents[:2]:
        with suppress(RealmctlError):
            for path in _installs(home):
                conf, compose = (path, None) if path.suffix == ".conf" else (None, path)
                if loads_it(server := Server.read(conf, compose, os.environ)):
                    return server
    return None


def compose_file_of(conf: Path) -> Path | None:
    """The compose file that probably runs the server whose worldserver.conf this is."""
    folder = conf.resolve().parent
    return _compose_file(folder.parents[2]) if folder.match("env/dist/etc") else None


def confirm_service(server: Server, conf: Path | None) -> str | None:
    """For a service that the operator didn't name: refuses a guess that `conf` doesn't bear out,
    since its variables would lead to another realm's databases. Gives what to say of the choice."""
    if not (server.compose and server.container):
        return None
    chosen, every = server.container.name, server.compose.worldservers()
    if conf and (mounting := server.compose.mounting(conf)) != [chosen]:
        own = server.container.host_path(CONF_FOLDER / "worldserver.conf")
        if mounting:
            raise server.compose.which(f"{' and '.join(mounting)} all mount {conf}")
        if every[1:] or (own and own.is_file()):
            raise server.compose.which(f"no worldserver in {server.compose.files[0]} mounts {conf}")
    others = ", ".join(name for name in every if name != chosen)
    return f"Took the service {chosen}; --service chooses another: {others}." if others else None


def _installs(home: Path) -> list[Path]:
    confs = [path for place in _CONF_FOLDERS for path in home.glob(f"{place}/worldserver.conf")]
    compose = _compose_file(home)
    if compose is None:
        return confs
    return [conf for conf in confs if conf.parent != home / "env/dist/etc"] or [compose]


def _compose_file(home: Path) -> Path | None:
    # Every checkout of the core has a compose file, but only a native build leaves its binary.
    if any(home.glob("env/dist/bin/worldserver*")):
        return None
    files = (path for name in BASE_NAMES for path in home.glob(name))
    return next((path for path in files if "worldserver" in read_text(path)), None)
