"""`status` and `journal`: how the realm stands, and what was done to it."""

import time
from dataclasses import replace
from datetime import datetime

import rich_click as click

from realmctl.commands.options import format_option, load_settings
from realmctl.commands.times import past
from realmctl.terminal import print_json, tell

_PAGE = 1000
_FOLLOW_EVERY_S = 0.5


@click.command()
@format_option
def status(output: str) -> None:
    """Show the pools, the revision and the conditions."""
    from realmctl.realm import open_realm
    from reconciler.engine.report.status import describe_unattended
    from reconciler.render.status import status_text

    with open_realm(load_settings()) as realm:
        found = realm.store.running_status(time.time()) or describe_unattended(realm.look())
    if output == "json":
        print_json(found)
    else:
        click.echo(status_text(found))


@click.command()
@click.option("--name", help="Only this character's entries.")
@click.option("--kind", "kinds", multiple=True, help="Only this kind, such as login; repeatable.")
@click.option("--revision", "--rev", help="Only this revision's; the start of its id is enough.")
@click.option("--since", metavar="TIME", help="An age such as 2h, or an ISO date and time.")
@click.option("--until", metavar="TIME", help="Likewise.")
@click.option("--routine/--no-routine", default=True, help="Include moves and repairs.")
@click.option("--limit", "-n", type=click.IntRange(1, 100_000), help="Only the last N.")
@click.option("--follow", "-f", is_flag=True, help="Go on printing new entries.")
@format_option
def journal(
    name: str | None,
    kinds: tuple[str, ...],
    revision: str | None,
    since: str | None,
    until: str | None,
    routine: bool,
    limit: int | None,
    follow: bool,
    output: str,
) -> None:
    """Show what was done, by whom and why, oldest first.

    \b
    realmctl journal --name Brannoc
    realmctl journal --kind delete --since 7d --format json
    realmctl journal -n 20 --follow
    """
    from realmctl.realm import open_realm
    from reconciler.render.journal import entry_json, entry_text
    from reconciler.store import reads

    now = datetime.now().astimezone()
    only = reads.JournalFilter(
        name,
        [kind.lower() for kind in kinds],
        revision and revision.lower(),
        past(since, now) if since else None,
        past(until, now) if until else None,
        routine,
        after_id=None if limit else 0,
    )
    with open_realm(load_settings()) as realm:
        if not realm.store.exists():
            tell("The journal is empty: realmctl has done nothing to this realm yet.")
            return
        while True:
            with realm.store.reading() as db:
                entries = reads.journal(db, only, limit or _PAGE)
            for entry in entries:
                if output == "json":
                    print_json(entry_json(entry))
                else:
                    click.echo(entry_text(entry))
            only = replace(only, after_id=entries[-1].id if entries else only.after_id or 0)
            if limit or len(entries) < _PAGE:
                if not follow:
                    return
                time.sleep(_FOLLOW_EVERY_S)
            limit = None
