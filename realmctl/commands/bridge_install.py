"""`realmctl bridge install`: puts the Lua bridge where ALE loads it."""

import json
from contextlib import suppress
from pathlib import Path

import rich_click as click

from realmctl.commands.options import format_option, load_settings
from realmctl.terminal import tell
from reconciler.model.errors import RealmctlError

_HOW_TO_LOAD = """\
To load it, restart the worldserver. If a bridge already runs, `realmctl ale reload` is safe too.
warning: `reload ale` can crash the server while the bridge has a request in flight, and so can
  ALE.AutoReload. Set ALE.AutoReload = 0: it is on when no .conf file sets it."""


@click.group()
def bridge() -> None:
    """Manage the Lua script that runs inside the worldserver."""


@bridge.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Also replace a newer or locally edited copy.")
@format_option
def install(folder: Path, force: bool, output: str) -> None:
    """Install or update the bridge script in DIR, ALE's script folder.

    A copy that is replaced, and any second copy, is kept as a .bak file, which ALE doesn't load.
    If ALE.AutoReload is on, stop the worldserver first: a reload can crash it. If the script has
    stopped calling because its first request crashed the server, this lets it try again.

    \b
    Examples:
      realmctl bridge install ~/azeroth-server/bin/lua_scripts
      realmctl bridge install "C:\\Azeroth Core\\lua_scripts"
    """
    from realmctl.setup import bridge_script, first_request
    from realmctl.setup.bridge_script import State
    from realmctl.setup.discover import server_of_scripts

    result = bridge_script.install(folder, force)
    before, version = result.before, bridge_script.shipped_version()
    known = None
    # The script can be installed before there are any settings.
    with suppress(RealmctlError):
        known = load_settings().server
    server = server_of_scripts(folder, known)
    # By default the script's state is where the server starts, which is above the scripts.
    signs = (
        first_request.signs(server) if server else first_request.signs_in(folder.resolve().parent)
    )
    first_request.remove(signs)
    if output == "json":
        report = {
            "path": str(before.path),
            "version": version,
            "was": before.state,
            "previous_version": before.version,
            "changed": result.changed,
            "set_aside": [str(path) for path in result.set_aside],
            "removed": [str(path) for path in signs],
        }
        click.echo(json.dumps(report, indent=2))
    else:
        done = {
            State.MISSING: f"Installed version {version} as {before.path}.",
            State.CURRENT: f"{before.path} is already current (version {version}).",
        }
        replaced = f"Replaced the {before.state} copy at {before.path} with version {version}."
        click.echo(done.get(before.state, replaced))
        for path in result.set_aside:
            click.echo(f"Kept the earlier file as {path}.")
        for path in signs:
            click.echo(f"Removed {path}, so the script tries its first request again.")
    if result.changed:
        tell(_HOW_TO_LOAD)
    if warning := first_request.crash_warning(server):
        tell(f"warning: {warning}.")
        if not (signs or (server and first_request.state_folder(server))):
            tell(f"  If it has crashed so already, also delete {first_request.WHERE_TO_LOOK}.")
