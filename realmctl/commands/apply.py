"""`apply`: shows the plan, asks, and carries it out."""

from pathlib import Path

import rich_click as click

from realmctl.commands import options
from realmctl.commands.diff import exit_status
from realmctl.commands.options import confirm, load_settings
from realmctl.terminal import print_json, read_realm, show_plan, tell
from reconciler.model.errors import RealmctlError


@click.command()
@options.path_argument
@options.rev_option
@options.yes_option
@click.option(
    "--timeout",
    type=click.FloatRange(min=0),
    metavar="S",
    help="Give up after this many seconds, with exit status 1.",
)
@options.format_option
def apply(path: Path, rev: str | None, yes: bool, timeout: float | None, output: str) -> int:
    """Make the realm match its files, once. It is safe to interrupt and run again.

    \b
    realmctl apply
    realmctl apply --rev v1.2 --yes --timeout 600
    """
    import logging

    from realmctl import logs
    from realmctl.converge import converge, needs_serve, record_unchanged
    from realmctl.hosting import Host
    from realmctl.realm import open_realm
    from reconciler.plan.desired import DesiredState
    from reconciler.render.plan import plan_json

    logs.configure(level=logging.WARNING)
    desired, settings = DesiredState(read_realm(path, rev)), load_settings()
    with open_realm(settings) as realm:
        host = Host(settings, realm, "apply")
        actual = realm.look()
        plan = actual.plan(desired)
        if actual.status:
            realm.refuse_if_controlled()
        if output == "text" or not yes:
            show_plan(plan, actual, "text", err=output == "json")
        if plan.actions and actual.suspended:
            raise RealmctlError(
                f"{actual.suspended} has suspended the realm", "run `realmctl resume`"
            )
        timed_out = False
        if plan.actions or plan.routine or plan.unseen or actual.in_flight.operations:
            if plan.actions and not yes:
                confirm("\nApply this plan?")
            plan, timed_out = converge(host, realm, desired, plan, timeout)
        elif not plan.stall:
            record_unchanged(host.engine, desired, plan)
    if output == "json":
        print_json({"mode": actual.mode, "converged": plan.converged, **plan_json(plan)})
    if timed_out:
        return options.CHANGES
    if plan.converged and (later := needs_serve(desired)):
        tell(f"Run `realmctl serve` for what goes on from here: {later}.")
    return exit_status(plan)
