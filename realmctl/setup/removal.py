"""What realmctl has left on the server's disk and in its configuration."""

from collections.abc import Iterator
from pathlib import Path

from realmctl.setup import bridge_script, first_request
from realmctl.setup.server import Server
from reconciler.game.playerbots_settings import PlayerbotsSettings
from reconciler.model.errors import RealmctlError
from reconciler.plan.population.adoption import RANDOM_BOTS_OFF
from reconciler.shipped import shipped

_OUR_KEYS = ("Url", "Token", "PollMs", "StateDir", "AllowRaw", "ProtectedCharacter")
_STATE_FILES = ("protected.txt", "handover.json", "first_request", "shut_down", "*.dump")


def script_files(folder: Path | None) -> list[Path]:
    """Each copy that ALE would load, with its receipt and the copies that were set aside."""
    if folder is None or not folder.is_dir() or folder.resolve() == shipped("ale").resolve():
        return []
    copies = [copy.path for copy in bridge_script.find_copies(folder)]
    beside = ("azerothai_bridge.lua*.bak", ".azerothai_bridge.sha256")
    places = {folder, *(path.parent for path in copies)}
    return [*copies, *sorted(x for place in places for name in beside for x in place.glob(name))]


def state_files(server: Server | None) -> list[Path]:
    folder = server and first_request.state_folder(server)
    if not (server and folder):
        return []
    realm_id = server.config.integer("RealmID", 1)
    return [path for name in _STATE_FILES for path in folder.glob(f"azerothai_{realm_id}_{name}")]


def remove(paths: list[Path]) -> None:
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            hint = "run this as a user who may, or delete it; then run this again"
            raise RealmctlError(f"can't remove {path}: {error.strerror}", hint) from None


def settings_to_put_back(server: Server | None) -> Iterator[str]:
    """Their earlier values were never ours to know."""
    playerbots = PlayerbotsSettings.of(server.config if server else None)
    switches = dict(playerbots.keyed(RANDOM_BOTS_OFF))
    if server is None:
        yield "remove every AzerothAI.* setting from worldserver.conf"
        yield f"if you turned random bots off, put back {', '.join(switches)}"
        return
    for key in (f"AzerothAI.{name}" for name in _OUR_KEYS):
        if option := server.config.get(key):
            yield f"remove {key} ({option.origin})"
    stay = playerbots.key("DisabledWithoutRealPlayer")
    for key, value in {**switches, "ALE.AutoReload": "0", stay: "0"}.items():
        if (option := server.config.get(key)) and option.value == value:
            yield f"put back {key}, if it is {value} for realmctl's sake ({option.origin})"
