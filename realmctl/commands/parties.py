"""`parties`: who plays together, and who waits in a queue."""

import rich_click as click

from realmctl.commands.options import format_option, load_settings
from realmctl.terminal import print_json, tell


@click.command()
@format_option
def parties(output: str) -> None:
    """List the parties of bots, with leader, members, goal and place; and the humans in queues."""
    from realmctl.realm import open_realm
    from reconciler.engine.report.parties import parties_json
    from reconciler.render.parties import parties_text
    from reconciler.render.queues import queues_text

    with open_realm(load_settings()) as realm:
        actual = realm.look()
    for remark in actual.remarks():
        tell(remark)
    found = parties_json(actual, actual.applied_state())
    if output == "json":
        print_json(found)
    else:
        parts = parties_text(found["parties"]), queues_text(found["queues"] or ())
        click.echo("\n\n".join(filter(None, parts)))
