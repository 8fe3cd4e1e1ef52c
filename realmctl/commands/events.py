"""`events`: what the Lua bridge has reported of the world."""

import json
import time
from datetime import datetime
from typing import TYPE_CHECKING

import rich_click as click

from realmctl.commands.options import format_option, load_settings
from realmctl.terminal import tell

if TYPE_CHECKING:
    from reconciler.model.journal import Event

_PAGE = 1000
_FOLLOW_EVERY_S = 0.5


@click.command()
@click.option(
    "--limit",
    "-n",
    type=click.IntRange(1, 50_000),
    default=50,
    show_default=True,
    help="The last N.",
)
@click.option("--follow", "-f", is_flag=True, help="Go on printing new events.")
@format_option
def events(limit: int, follow: bool, output: str) -> None:
    """Show recent logins, chat, deaths and subscribed hooks. They arrive while a service runs.

    \b
    realmctl events --follow
    """
    from realmctl.realm import open_realm
    from reconciler.engine.operator.record import event_json
    from reconciler.store import reads

    after = None
    with open_realm(load_settings()) as realm:
        if realm.store.running_status(time.time()) is None:
            tell("No service is running, so no new event arrives: start `realmctl serve`.")
        while True:
            found = []
            if after is not None or realm.store.exists():
                with realm.store.reading() as db:
                    found = reads.events(db, after, limit if after is None else _PAGE)
                after = found[-1].id if found else after or 0
            for event in found:
                # In ASCII, since JSON leaves the 8-bit escapes that some terminals obey.
                click.echo(json.dumps(event_json(event)) if output == "json" else _line(event))
            if not follow:
                return
            if len(found) < _PAGE:
                time.sleep(_FOLLOW_EVERY_S)


def _line(event: "Event") -> str:
    from reconciler.render.table import printable

    fields = {key: value for key, value in event.data.items() if key not in ("kind", "at", "who")}
    if "to" in fields:
        fields["to"] = fields["to"][2]
    if "with" in fields:
        fields["with"] = [member[2] for member in fields["with"]]
    if event.kind == "zone":
        fields["zone"] = event.data["who"][5]
    elif event.kind == "level":
        fields["new"] = event.data["who"][3]
    details = (f"{key}={json.dumps(fields[key], ensure_ascii=False)}" for key in sorted(fields))
    when = datetime.fromtimestamp(event.time).astimezone()
    line = f"{when:%Y-%m-%d %H:%M:%S}  {event.kind:<14}  {event.name or '-':<12}  "
    return printable(line + " ".join(details)).rstrip()
