"""`sim` and `demo`: realmctl with no game server."""

import sys
import threading
from pathlib import Path

import rich_click as click

from realmctl.terminal import tell


@click.command()
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="Where it keeps its state, and writes realmctl.env.",
)
@click.option("--mysql", metavar="URL", help="Make its databases on this server, not in SQLite.")
@click.option(
    "--listen",
    metavar="HOST:PORT",
    default="127.0.0.1:3000",
    show_default=True,
    help="Where its Lua bridge finds realmctl.",
)
@click.option("--humans", type=click.IntRange(0, 10_000), default=0, help="Ordinary characters.")
@click.option("--soap/--no-soap", default=True, help="Most real realms have SOAP off.")
@click.option(
    "--soap-port",
    type=click.IntRange(1, 65535),
    metavar="N",
    help="Where SOAP listens, on 127.0.0.1.  [default: a free port]",
)
@click.option(
    "--random-bots",
    type=click.IntRange(0, 10_000),
    metavar="N",
    help="Playerbots runs this many random bots. A later start with 0 frees them for `adopt`.",
)
def sim(
    folder: Path,
    mysql: str | None,
    listen: str,
    humans: int,
    soap: bool,
    soap_port: int | None,
    random_bots: int | None,
) -> None:
    """Run a simulated worldserver, with the real Lua bridge in it.

    \b
    realmctl sim --dir sim --humans 3
    realmctl --env-file sim/realmctl.env apply
    """
    from realmctl.signals import stopping_on_signals
    from realmctl.simulation import simulate

    if soap_port and not soap:
        raise click.UsageError("Give either --soap-port or --no-soap.")

    def announce(env_file: Path) -> None:
        tell(f"SIMULATION: a worldserver is running. Use it with: realmctl --env-file {env_file}")

    stop = threading.Event()
    with stopping_on_signals(stop):
        simulate(
            folder,
            listen,
            stop,
            announce,
            mysql=mysql,
            humans=humans,
            soap=soap,
            soap_port=soap_port,
            random_bots=random_bots,
        )


@click.command()
@click.argument("path", type=click.Path(path_type=Path), required=False)
@click.option(
    "--stay/--exit",
    default=None,
    help="Go on serving once it has converged.  [default: stay, on a terminal]",
)
def demo(path: Path | None, stay: bool | None) -> None:
    """See it work on a simulated realm. PATH defaults to a copy of the example.

    It reads none of your settings, so it can't reach a real realm.
    """
    from realmctl.demo import run_demo

    run_demo(path, stay=sys.stdin.isatty() if stay is None else stay)
