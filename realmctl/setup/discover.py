"""Finds the server's configuration in the usual places under a folder."""

from pathlib import Path

from reconciler.game.compose import BASE_NAMES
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


def compose_file_of(conf: Path) -> Path | None:
    """The compose file that probably runs the server whose worldserver.conf this is."""
    folder = conf.resolve().parent
    return _compose_file(folder.parents[2]) if folder.match("env/dist/etc") else None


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
