"""`realmctl module install`: puts mod-realmctl where the server's build finds it."""

from pathlib import Path

import rich_click as click

from realmctl.commands.options import format_option
from realmctl.terminal import print_json, tell

_NEXT = """\
Next, run cmake again in the server's build folder, so that it finds the files. Then build, install
and restart the worldserver. In Docker, `docker compose up -d --build` does all that."""


@click.group()
def module() -> None:
    """Manage mod-realmctl, the optional C++ module for the worldserver."""


@module.command("install")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--force", is_flag=True, help="Also replace files that were edited or hand-copied.")
@format_option
def install_module(path: Path, force: bool, output: str) -> None:
    """Copy mod-realmctl into PATH: the server's source tree, or its modules folder.

    It gives the script the calls that log in and steer a bot, and HTTP that doesn't go through
    mod-ale. Run this again after you upgrade realmctl. It removes what an earlier release
    installed, and leaves files that you added. With --force, an edited one is kept as .bak.

    \b
    realmctl module install ~/azerothcore-wotlk
    """
    from realmctl.setup.module_source import install

    result = install(path, force)
    if output == "json":
        files = {
            kind: [str(each) for each in getattr(result, kind)]
            for kind in ("written", "removed", "set_aside")
        }
        head = {"path": str(result.folder), "changed": result.changed}
        print_json({**head, **files, "warnings": result.warnings})
    elif not result.changed:
        click.echo(f"{result.folder} is already current.")
    else:
        click.echo(f"{'Updated' if result.was_there else 'Installed'} {result.folder}.")
        for kept in result.set_aside:
            click.echo(f"Kept the earlier file as {kept}.")
    for warning in result.warnings:
        tell(f"warning: {warning}")
    if result.changed:
        tell(_NEXT)
