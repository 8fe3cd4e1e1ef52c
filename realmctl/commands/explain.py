"""`why`, `profile`, `day` and `zones`. They go by the applied realm, so they need no files."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import rich_click as click

from realmctl.commands.options import format_option, load_settings
from realmctl.commands.times import at_option, event_option, previewed
from realmctl.terminal import print_json, tell

if TYPE_CHECKING:
    from reconciler.engine.state.observe import ActualState
    from reconciler.plan.desired import DesiredState
    from reconciler.store.store import Store


@click.command()
@click.argument("name")
@format_option
def why(name: str, output: str) -> None:
    """Explain a character: whose it is, what wants it, what was done and what it waits for."""
    from reconciler.engine.report import explain
    from reconciler.render.explain import why_text

    with _looking() as (store, actual, desired):
        found = explain.why(store, actual, desired, actual.plan(desired), name)
    _print(output, found, why_text(found))


@click.command()
@click.argument("name")
@format_option
def profile(name: str, output: str) -> None:
    """Show who a bot is: its origin, personality, professions and mounts."""
    from reconciler.engine.report import explain
    from reconciler.render.profile import profile_json, profile_text

    with _looking() as (store, actual, desired):
        found = explain.profile_of(store, actual, desired, explain.our_bot(actual, name))
    _print(output, profile_json(found, desired.catalog), profile_text(found, desired.catalog))


@click.command()
@click.argument("name")
@format_option
def day(name: str, output: str) -> None:
    """Show a bot's plan for today."""
    from reconciler.engine.report import explain
    from reconciler.render.day import day_json, day_text

    with _looking() as (store, actual, desired):
        bot = explain.our_bot(actual, name)
        found = explain.day_of(store, actual, desired, bot)
    text = day_text(bot.name, found, desired.catalog, desired.local(actual.now).hour)
    _print(output, day_json(found, desired.catalog), text)


@click.command()
@format_option
@at_option
@event_option
def zones(output: str, at: str | None = None, events: tuple[str, ...] = ()) -> None:
    """List the zones: bots wanted, bots and humans there, and the reason for each gap."""
    from reconciler.engine.report import explain
    from reconciler.render.explain import zones_text

    with _looking() as (_, actual, desired):
        if at is not None or events:
            # The running controller's status is of this moment.
            actual = previewed(actual, desired, at, events)._replace(status=None)
        found = explain.zones(actual, desired.at(actual.now), actual.plan(desired))
    _print(output, {"mode": actual.mode, "zones": found}, zones_text(found))


@contextmanager
def _looking() -> Iterator[tuple["Store", "ActualState", "DesiredState"]]:
    from realmctl.realm import open_realm

    with open_realm(load_settings()) as realm:
        actual = realm.look()
        for remark in actual.remarks():
            tell(remark)
        yield realm.store, actual, actual.applied_state().at(actual.now)


def _print(output: str, fields: object, text: str) -> None:
    if output == "json":
        print_json(fields)
    else:
        click.echo(text)
