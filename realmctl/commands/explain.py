"""`why`, `profile`, `day` and `zones`. They go by the applied realm, so they need no files."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import rich_click as click

from realmctl.commands.options import format_option, load_settings, print_json, tell

if TYPE_CHECKING:
    from reconciler.engine.observe import Sight
    from reconciler.plan.wishes import Wishes
    from reconciler.store.store import Store


@click.command()
@click.argument("name")
@format_option
def why(name: str, output: str) -> None:
    """Explain a character: whose it is, what wants it, what was done and what it waits for."""
    from reconciler.engine import explain
    from reconciler.render.explain import why_text

    with _looking() as (store, sight, wishes):
        found = explain.why(store, sight, wishes, sight.plan(wishes), name)
    _print(output, found, why_text(found))


@click.command()
@click.argument("name")
@format_option
def profile(name: str, output: str) -> None:
    """Show who a bot is: its origin, personality, professions and mounts."""
    from reconciler.engine import explain
    from reconciler.render.profile import profile_json, profile_text

    with _looking() as (store, sight, wishes):
        found = explain.profile_of(store, sight, wishes, explain.our_bot(sight, name))
    _print(output, profile_json(found, wishes.catalog), profile_text(found, wishes.catalog))


@click.command()
@click.argument("name")
@format_option
def day(name: str, output: str) -> None:
    """Show a bot's plan for today."""
    from reconciler.engine import explain
    from reconciler.render.day import day_json, day_text

    with _looking() as (store, sight, wishes):
        bot = explain.our_bot(sight, name)
        found = explain.day_of(store, sight, wishes, bot)
    text = day_text(bot.name, found, wishes.catalog, wishes.local(sight.now).hour)
    _print(output, day_json(found, wishes.catalog), text)


@click.command()
@format_option
def zones(output: str) -> None:
    """List the zones: bots wanted, bots and humans there, and the reason for each gap."""
    from reconciler.engine import explain
    from reconciler.render.explain import zones_text

    with _looking() as (_, sight, wishes):
        found = explain.zones(sight, wishes, sight.plan(wishes))
    _print(output, {"mode": sight.mode, "zones": found}, zones_text(found))


@contextmanager
def _looking() -> Iterator[tuple["Store", "Sight", "Wishes"]]:
    from realmctl.realm import open_realm

    with open_realm(load_settings()) as realm:
        sight = realm.look()
        for remark in sight.remarks():
            tell(remark)
        yield realm.store, sight, sight.applied_wishes()


def _print(output: str, fields: object, text: str) -> None:
    if output == "json":
        print_json(fields)
    else:
        click.echo(text)
