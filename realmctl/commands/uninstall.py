"""`uninstall`: leaves the realm as if realmctl had not been there."""

import time
from collections.abc import Iterator
from pathlib import Path

import rich_click as click

from realmctl.commands import options
from realmctl.commands.options import confirm, load_settings
from realmctl.terminal import print_json, read_realm
from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Json


@click.command()
@click.option(
    "--erase-bots",
    is_flag=True,
    help="Also erase what realmctl made, but no adopted or protected character.",
)
@click.option(
    "--to",
    "archive",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file for the store and the backups.  [default: ./realmctl-store-TIME.db]",
)
@click.option(
    "--scripts",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="ALE's script folder.  [default: as the server's configuration says]",
)
@click.option("--dry-run", is_flag=True, help="Only show the preview.")
@options.yes_option
@options.format_option
def uninstall(
    erase_bots: bool,
    archive: Path | None,
    scripts: Path | None,
    dry_run: bool,
    yes: bool,
    output: str,
) -> int:
    """Log the bots out, hand them back, and remove the Lua script and realmctl's tables.

    It shows a preview and asks, and writes the store and the backups to a file first. Stop
    `realmctl serve` before. The exit status is 1 if the tables are left for MySQL's root to drop.

    \b
    realmctl uninstall --dry-run
    realmctl uninstall --erase-bots
    """
    from realmctl.realm import open_realm
    from realmctl.uninstalling import Uninstall

    archive = archive or Path(time.strftime("realmctl-store-%Y%m%d-%H%M%S.db"))
    if archive.exists():
        raise RealmctlError(f"{archive} exists", "name another file with --to")
    # A name that the files protect is spared, whether or not that was applied.
    files = Path("realm")
    protected = read_realm(files, None).realm.protected if erase_bots and files.exists() else ()
    settings, as_json = load_settings(), output == "json"
    with open_realm(settings) as realm:
        work = Uninstall(settings, realm, set(protected), scripts, archive, erase=erase_bots)
        report, acting = work.report(), work.has_work and not dry_run
        lines = [*_steps(report)] if work.has_work else ["Nothing of realmctl's is left to remove."]
        click.echo("\n".join([*lines, *_left_to_you(report)]), err=as_json)
        if acting:
            if not yes:
                confirm("\nUninstall realmctl from this realm?")
            work.carry_out()
            before, report = report, work.report()
            news = [x for x in report["left_to_you"] if x not in before["left_to_you"]]
            kept = f" The store is in {report['archive']}." if report["archive"] else ""
            done = "Uninstalled." if work.complete else "All is done but dropping the tables."
            lines = [f"\n{done}{kept}", *_left_to_you({"left_to_you": news})]
            click.echo("\n".join(lines), err=as_json)
    if as_json:
        print_json(report | {"done": acting and work.complete})
    return options.CHANGES if acting and not work.complete else options.DONE


def _steps(report: Json) -> Iterator[str]:
    from reconciler.render.adoption import some

    erased, kept = report["erase"], report["hand_back"]
    yield "Uninstalling:"
    if report["archive"]:
        yield f"  writes the store and the backups to {report['archive']}"
    if report["log_out"]:
        yield f"  logs out {report['log_out']} online"
    if erased:
        yield f"  erases {len(erased)}, and the accounts that this empties: {some(erased)}"
        if report["backed_up"]:
            yield "    all but temporary bots are backed up into that file first"
        else:
            yield "    none is backed up, since the Lua script, as last seen, can't"
    if kept:
        yield f"  hands back {len(kept)}, as they are: {some(kept)}"
    yield from (f"  removes {path}" for path in report["files"])
    if report["tables"]:
        yield "  drops the realmctl_* tables"


def _left_to_you(report: Json) -> Iterator[str]:
    if report["left_to_you"]:
        yield "\nLeft to you:"
        yield from (f"  - {line}" for line in report["left_to_you"])
