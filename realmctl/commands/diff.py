"""`diff`: the dry run."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import rich_click as click

from realmctl.commands import options
from realmctl.commands.options import load_settings, path_argument, rev_option
from realmctl.commands.times import at_option, event_option, previewed
from realmctl.terminal import read_realm, show_plan

if TYPE_CHECKING:
    from reconciler.model.plan import Plan


@contextmanager
def _uncollected() -> Iterator[None]:
    """All that one plan makes is in use until its end, so looking for garbage only costs time."""
    gc.disable()
    try:
        yield
    finally:
        # This counts everything as old. Otherwise the next allocation would have it all walked.
        gc.freeze()
        gc.unfreeze()
        gc.enable()


@click.command()
@path_argument
@rev_option
@at_option
@event_option
@click.option("--all", "everything", is_flag=True, help="List every pool bot, not the first few.")
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "json", "markdown"], case_sensitive=False),
    default="text",
    show_default=True,
    help="How to print the plan.",
)
@_uncollected()
def diff(
    path: Path,
    rev: str | None,
    at: str | None,
    everything: bool,
    output: str,
    events: tuple[str, ...] = (),
) -> int:
    """Show what `apply` would do. It writes nothing, and needs only SELECT.

    \b
    realmctl diff
    realmctl diff --rev origin/main --format markdown
    realmctl diff --at "sat 21:00"
    realmctl diff --at 2027-03-25 --event Noblegarden

    Exits 0 for no changes, 1 for changes, 2 for an error or a blocked identity, 3 when held.
    """
    from realmctl.realm import open_realm
    from reconciler.plan.desired import DesiredState

    desired = DesiredState(read_realm(path, rev))
    with open_realm(load_settings()) as realm:
        actual = realm.look()
    actual = previewed(actual, desired, at, events)
    plan = actual.plan(desired)
    show_plan(plan, actual, output, everything=everything)
    return exit_status(plan)


def exit_status(plan: "Plan") -> int:
    if plan.hold:
        return options.HELD
    if plan.blocked or plan.stall:
        return options.ERROR
    return options.CHANGES if plan.actions or plan.unseen else options.DONE
