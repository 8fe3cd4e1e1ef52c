"""`realmctl init`: settings and a first realm, from an existing server's configuration."""

import os
from pathlib import Path

import rich_click as click

from realmctl.commands.options import format_option, path_argument

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@path_argument
@click.option("--conf", type=_FILE, help="The server's worldserver.conf.")
@click.option("--compose", type=_FILE, help="Its docker-compose.yml, if it runs in Docker.")
@click.option("--service", metavar="NAME", help="Which of that file's worldservers.")
@format_option
@click.pass_context
def init(
    context: click.Context,
    path: Path,
    conf: Path | None,
    compose: Path | None,
    service: str | None,
    output: str,
) -> None:
    """Write realmctl.env and a first realm for an existing server.

    It reads the server's configuration, and prints the lines to add there. It connects to nothing
    and never overwrites a file. With no option it looks under the current folder. The realm goes
    in PATH (default: ./realm).

    \b
    Examples:
      realmctl init
      realmctl init --conf ~/azeroth-server/etc/worldserver.conf
      realmctl init --compose ~/azerothcore-wotlk/docker-compose.yml
      realmctl init --compose docker-compose.yml --service test-worldserver
    """
    from realmctl.settings import DEFAULT_ENV_FILE
    from realmctl.setup.discover import compose_file_of, confirm_service, discover
    from realmctl.setup.initialise import initialise
    from realmctl.setup.instructions import as_json, as_text
    from realmctl.setup.server import Server

    if not (conf or compose):
        conf, compose = discover(Path())
        click.echo(f"Found {conf or compose}.", err=True)
    if service and conf and not (compose := compose or compose_file_of(conf)):
        raise click.UsageError("--service names a service of a compose file: give --compose too.")
    server = Server.read(conf, compose, os.environ, service)
    if not service and (choice := confirm_service(server, conf)):
        click.echo(choice, err=True)
    env_file = context.find_root().params.get("env_file") or DEFAULT_ENV_FILE
    result = initialise(server, Path(env_file), path)
    click.echo(as_json(result) if output == "json" else as_text(result))
    for warning in (*result.warnings, *result.notes):
        click.echo(f"warning: {warning}", err=True)
