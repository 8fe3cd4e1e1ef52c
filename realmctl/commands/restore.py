"""`restore`: brings a character back from a backup."""

from pathlib import Path

import rich_click as click

from realmctl.commands import options
from realmctl.commands.options import confirm, load_settings
from realmctl.terminal import print_json
from reconciler.model.errors import RealmctlError


@click.command()
@click.argument("name", required=False)
@click.option("--list", "listing", is_flag=True, help="List the backups, or those of NAME.")
@click.option("--backup", metavar="ID", help="This backup, even over a character that is well.")
@click.option(
    "--realm",
    "path",
    type=click.Path(path_type=Path),
    help="The realm's files, if no service runs.  [default: ./realm, or what was last applied]",
)
@click.option("--dry-run", is_flag=True, help="Only show the preview.")
@options.yes_option
@options.format_option
def restore(
    name: str | None,
    listing: bool,
    backup: str | None,
    path: Path | None,
    dry_run: bool,
    yes: bool,
    output: str,
) -> None:
    """Bring back an erased, retired or de-levelled character. It shows a preview and asks.

    While the realm file would undo it, it refuses and prints the steps. It works on a suspended
    realm, with or without a running service, and is safe to interrupt and run again.

    \b
    realmctl restore --list
    realmctl restore Brannoc
    """
    from realmctl.realm import open_realm
    from realmctl.restoring import Restore
    from reconciler.engine import restore as engine
    from reconciler.render.backups import backups_text, preview_text
    from reconciler.render.table import printable

    if not (name or listing):
        raise click.UsageError("Give a character's name, or --list.")
    settings, as_json = load_settings(), output == "json"
    with open_realm(settings) as realm:
        if listing or not name:
            found = engine.listing(realm.store, name)
            return print_json(found) if as_json else click.echo(backups_text(found))
        work = Restore(settings, realm, path, engine.Request(name, backup and backup.lower()))
        preview = work.preview()
        click.echo(preview_text(preview), err=as_json)
        if dry_run:
            return print_json(preview | {"done": False}) if as_json else None
        if not (yes or preview["id"]):
            confirm(f"Restore {preview['name']}?")
        preview, ended = work.carry_out(preview)
        suspended = work.suspended()
    if ended.state != "succeeded":
        raise RealmctlError(f"{preview['name']} was not restored: {ended.detail}")
    lines = [
        f"Restored {preview['name']}.",
        *([f"Note: {printable(ended.detail)}"] if ended.detail else []),
        *(["The realm is suspended; `realmctl resume` ends that."] if suspended else []),
    ]
    click.echo("\n".join(lines), err=as_json)
    if as_json:
        print_json(preview | {"done": True, "detail": ended.detail})
    return None
