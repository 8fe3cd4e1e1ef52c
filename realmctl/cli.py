"""The `realmctl` command: its subcommands, and the exit status of whatever goes wrong."""

import gc
import io
import os
import pkgutil
import sys
import traceback
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import rich_click as click

from realmctl import commands
from realmctl.commands.options import ERROR
from reconciler.model.errors import RealmctlError
from reconciler.model.problems import InvalidRealm


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--env-file",
    type=click.Path(path_type=Path),
    help="Settings; the environment wins over them.  [default: ./realmctl.env]",
)
@click.version_option(package_name="realmctl", prog_name="realmctl")
def cli(env_file: Path | None) -> None:
    """Keep the Playerbots of an AzerothCore realm as a YAML file declares them.

    \b
    Try it on a simulated realm:  realmctl demo
    Connect a real one:           realmctl init, realmctl doctor, realmctl diff

    Exit status: 0 done or no changes, 1 changes found or timed out, 2 error, 3 held for approval.
    """


def _commands() -> Iterator[click.Command]:
    """Whatever a module of `realmctl.commands` defines, other than as part of a group."""
    for module in pkgutil.iter_modules(commands.__path__):
        members = vars(import_module(f"{commands.__name__}.{module.name}")).values()
        found = [each for each in members if isinstance(each, click.Command)]
        nested = [
            sub for each in found if isinstance(each, click.Group) for sub in each.commands.values()
        ]
        yield from (each for each in found if each not in nested)


for command in _commands():
    cli.add_command(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows defaults to a code page that has neither arrows nor every name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    tune_interpreter()
    status = run(sys.argv[1:])
    # Or the collector walks everything a few more times on the way out.
    gc.freeze()
    sys.exit(status)


def tune_interpreter() -> None:
    # A full realm is a few hundred thousand objects with no cycles. By default the collector would
    # walk them again and again, and no request is answered meanwhile.
    gc.set_threshold(10_000, 20, 100)
    # A request waits for the engine's thread a dozen times, by default for 5 ms each.
    sys.setswitchinterval(0.0005)
    # Looking for plugins reads every installed package's metadata.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")


def run(arguments: list[str]) -> int:
    """Python and click both exit 1 on a failure, which here means that `diff` found changes."""
    try:
        return int(cli.main(arguments, "realmctl", standalone_mode=False) or 0)
    except (RealmctlError, InvalidRealm) as error:
        click.echo(error if isinstance(error, InvalidRealm) else f"error: {error}", err=True)
    except click.ClickException as error:
        error.show()
    except click.Abort:
        click.echo("interrupted", err=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception:
        traceback.print_exc()
        click.echo("error: that is a fault in realmctl; please report it with the above", err=True)
    return ERROR
