"""Commands that steer the service. They are rows in the store, so they work while it is down."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import rich_click as click

from realmctl.commands.options import format_option, load_settings
from realmctl.terminal import print_json
from reconciler.model.errors import RealmctlError

if TYPE_CHECKING:
    from reconciler.model.journal import Json
    from reconciler.store.store import Store


@click.command()
@click.argument("change_id", metavar="ID")
@format_option
def approve(change_id: str, output: str) -> None:
    """Let a held change go ahead. `diff` and `status` show its ID; any further edit changes it.

    \b
    realmctl approve 9f2c41d07a3e
    """
    change_id = change_id.strip().lower()
    if not re.fullmatch("[0-9a-f]{12}", change_id):
        raise RealmctlError(
            f"{change_id!r} is not an id", "copy the one that `realmctl diff` shows"
        )
    with _steering() as (store, actor, status):
        store.approve(change_id, actor, time.time())
    waiting = status and (status["held"] or status["stall"])
    if status is None:
        message = f"Approved {change_id}. Run `realmctl apply` or `realmctl serve` to carry it out."
    elif waiting == change_id:
        message = f"Approved {change_id}. The service is going ahead."
    else:
        instead = f"it is waiting for {waiting}" if waiting else "it holds nothing now"
        message = f"Approved {change_id} for when the service sees that change; {instead}."
    _report(output, message, {"approved": change_id, "waiting_for": waiting})


@click.command()
@format_option
def suspend(output: str) -> None:
    """Stop acting on the realm, across restarts too, until `resume`. Plot armor still holds."""
    with _steering() as (store, actor, _):
        store.suspend(actor, time.time())
    _report(output, "Suspended. Run `realmctl resume` to go on.", {"suspended": True})


@click.command()
@format_option
def resume(output: str) -> None:
    """Act on the realm again after `suspend`."""
    with _steering() as (store, actor, _):
        store.resume(actor, time.time())
    _report(output, "Resumed.", {"suspended": False})


@click.command()
@format_option
def reload(output: str) -> None:
    """Have the service read its folder or git repository now."""
    with _steering() as (store, _, status):
        if status is None:
            raise RealmctlError("no service is running", "start one with `realmctl serve`")
        store.request_reload()
    _report(output, "The service is reading its source; see `realmctl status`.", {"reload": True})


@contextmanager
def _steering() -> Iterator[tuple["Store", str, "Json | None"]]:
    from realmctl.realm import actor, open_realm

    with open_realm(load_settings()) as realm:
        realm.prepare_to_write()
        yield realm.store, actor(), realm.store.running_status(time.time())


def _report(output: str, message: str, fields: "Json") -> None:
    if output == "json":
        print_json(fields)
    else:
        click.echo(message)
