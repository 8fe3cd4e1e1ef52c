"""`db migrate` and `db grants`: realmctl's own tables, and its MySQL users."""

from typing import TYPE_CHECKING

import rich_click as click

from realmctl.commands.options import format_option, load_settings
from realmctl.terminal import print_json
from reconciler.model.errors import RealmctlError

if TYPE_CHECKING:
    from realmctl.doctor.privileges import Role


@click.group()
def db() -> None:
    """Manage realmctl's tables and its MySQL users."""


@db.command()
@format_option
def migrate(output: str) -> None:
    """Create the realmctl_* tables, or bring them up to date.

    Every command that writes does this when it starts. No table of the game's is touched.
    """
    from realmctl.realm import open_realm
    from reconciler.store import schema
    from reconciler.store.schema import HOW_TO_MIGRATE, stored_version
    from reconciler.store.tables import SCHEMA_VERSION

    with open_realm(load_settings()) as realm:
        store = realm.store.database
        before = stored_version(store)
        if before not in (None, SCHEMA_VERSION):
            # An older service would go on writing to tables that have changed under it.
            realm.refuse_if_controlled()
            schema.migrate(store)
        realm.prepare_to_write()
        if stored_version(store) != SCHEMA_VERSION:
            message = f"the store still has schema {before}: this MySQL user may not add a table"
            raise RealmctlError(message, HOW_TO_MIGRATE)
    changed = before != SCHEMA_VERSION
    if output == "json":
        print_json({"was": before, "schema": SCHEMA_VERSION, "changed": changed})
    else:
        state = "now has" if changed else "already has"
        click.echo(f"The store in {store.name} {state} schema {SCHEMA_VERSION}.")


@db.command()
@click.argument("role", type=click.Choice(["service", "reader"], case_sensitive=False))
@click.option("--user", help="The MySQL user.  [default: realmctl, or realmctl_reader]")
@click.option("--host", default="%", show_default=True, help="Where it may connect from.")
def grants(role: "Role", user: str | None, host: str) -> None:
    """Print the SQL that gives a MySQL user least privilege. It connects to nothing.

    A `service` can run every command; a `reader` can run diff, status and doctor. The databases'
    names come from the settings, or else are AzerothCore's usual ones.

    \b
    realmctl db grants service | mysql -u root -p
    realmctl db grants reader --user ci --host 10.0.0.5
    """
    from sqlalchemy import make_url

    from realmctl.doctor.databases import urls_of
    from realmctl.doctor.privileges import DEFAULT_DATABASES, DEFAULT_USERS, grant_script

    settings, names = load_settings(), DEFAULT_DATABASES
    if settings.characters_db:
        names = {key: make_url(url).database or "" for key, url in urls_of(settings).items()}
    click.echo(grant_script(role, names, user or DEFAULT_USERS[role], host))
