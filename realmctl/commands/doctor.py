"""`doctor`: checks each link, and gives the fix for one that fails."""

from pathlib import Path

import rich_click as click

from realmctl.commands import options
from realmctl.commands.options import load_settings
from realmctl.terminal import print_json, tell

_COLOURS = {"ok": "green", "warning": "yellow", "failure": "red"}


@click.command()
@options.path_argument
@click.option(
    "--wait",
    type=click.IntRange(0, 600),
    default=20,
    show_default=True,
    metavar="S",
    help="How long to wait for the Lua bridge, which tries every 15 s. 0 skips that.",
)
@options.format_option
def doctor(path: Path, wait: int, output: str) -> int:
    """Check the databases, the bridge and the server's settings. It writes nothing.

    With no service running, it listens on REALMCTL_LISTEN for the worldserver's call.

    \b
    realmctl doctor
    realmctl doctor --wait 0 --format json

    Exits 0 with warnings at most, and 2 on a failure.
    """
    from realmctl.doctor.examination import examine
    from realmctl.doctor.findings import Level, finding_text, summary

    findings = []
    for finding in examine(load_settings, path, wait, tell):
        findings.append(finding)
        if output == "text":
            mark, space, rest = finding_text(finding).partition(" ")
            click.echo(click.style(mark, _COLOURS.get(finding.level)) + space + rest)
    healthy = all(finding.level is not Level.FAILURE for finding in findings)
    if output == "json":
        print_json({"ok": healthy, "findings": [finding._asdict() for finding in findings]})
    else:
        click.echo(f"\n{summary(findings)}")
    return options.DONE if healthy else options.ERROR
