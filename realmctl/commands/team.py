"""`team summon` and `team dismiss`."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import rich_click as click

from realmctl.commands.options import CHANGES, format_option, load_settings
from realmctl.terminal import print_json
from reconciler.model.errors import RealmctlError

if TYPE_CHECKING:
    from realmctl.realm import Realm
    from realmctl.settings import Settings
    from reconciler.model.journal import Json

_LOOK_EVERY_S = 0.2

_timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(min=0),
    default=180,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait. A running service goes on afterwards.",
)


@click.group()
def team() -> None:
    """Bring a team to a human, and send it home."""


@team.command()
@click.argument("name", metavar="TEAM")
@click.option("--to", required=True, metavar="NAME", help="A human who is online.")
@_timeout_option
@format_option
def summon(name: str, to: str, timeout: float, output: str) -> int:
    """Log a team in, put it in a human's raid, and bring it to their side.

    \b
    realmctl team summon raiders --to Zaku
    """
    from realmctl.realm import actor
    from reconciler.engine.operator import teams

    def ask(realm: "Realm") -> "Json":
        return teams.summon(realm.store, realm.look(), name, to, actor(), time.time())

    return _carry_out(ask, timeout, output, dismissal=False)


@team.command()
@click.argument("name", metavar="TEAM")
@_timeout_option
@format_option
def dismiss(name: str, timeout: float, output: str) -> int:
    """Take a summoned team out of its raid, and send it home. Its schedule holds again.

    \b
    realmctl team dismiss raiders
    """
    from realmctl.realm import actor
    from reconciler.engine.operator import teams

    def ask(realm: "Realm") -> "Json":
        return teams.dismiss(realm.store, realm.look(), name, actor(), time.time())

    return _carry_out(ask, timeout, output, dismissal=True)


def _carry_out(
    ask: Callable[["Realm"], "Json"], timeout: float, output: str, *, dismissal: bool
) -> int:
    from realmctl.realm import open_realm
    from reconciler.render.teams import outcome_text

    settings = load_settings()
    with open_realm(settings) as realm:
        realm.prepare_to_write()
        asked = ask(realm)
        count = _follow(settings, realm, asked, timeout) if asked["asked_at"] else None
    outcome = {
        **asked,
        "done": not asked["asked_at"] or bool(count and not count["awaited"]),
        "summoned": count["summoned"] if count else None,
        "awaited": count["awaited"] if count else {},
        "left_out": count["left_out"] if count else {},
    }
    if output == "json":
        print_json(outcome)
    else:
        click.echo(outcome_text(outcome, dismissal=dismissal))
    return 0 if outcome["done"] and not outcome["left_out"] else CHANGES


def _follow(settings: "Settings", realm: "Realm", asked: "Json", timeout: float) -> "Json | None":
    """The team's part of the status, once the request has ended or time has run out."""
    deadline = time.monotonic() + timeout
    while status := realm.store.running_status(time.time()):
        count = _count_for(asked, status.get("teams", ()))
        if (count and not count["awaited"]) or time.monotonic() >= deadline:
            return count
        time.sleep(_LOOK_EVERY_S)
    return _count_for(asked, _without_service(settings, realm, deadline - time.monotonic()))


def _without_service(settings: "Settings", realm: "Realm", timeout: float) -> list["Json"]:
    """Does what `apply` would do with the applied realm."""
    import logging

    from realmctl import logs
    from realmctl.converge import converge
    from realmctl.hosting import Host

    logs.configure(level=logging.WARNING)
    actual = realm.look()
    if actual.inventory.held:
        hint = "run `realmctl serve` or `realmctl apply` within 15 minutes, and it goes ahead"
        raise RealmctlError("no service is running, and a change is held", hint)
    desired, host = actual.applied_state(), Host(settings, realm, "team")
    left, _ = converge(host, realm, desired, actual.plan(desired), max(timeout, 0))
    return [count._asdict() for count in left.teams]


def _count_for(asked: "Json", counts: "list[Json]") -> "Json | None":
    about = (asked["team"], asked["asked_at"])
    return next((each for each in counts if (each["name"], each["asked_at"]) == about), None)
