"""Says which version the store's tables have, and brings them up to date."""

from sqlalchemy import Connection, column, inspect, select, table

from reconciler.database import Database, DatabaseError
from reconciler.model.errors import RealmctlError
from reconciler.shipped import shipped
from reconciler.store.tables import SCHEMA_VERSION, VERSION_TABLE, backups

HOW_TO_MIGRATE = (
    "as MySQL's root, run what `realmctl db grants service` prints; then stop the service, and "
    "start it again or run `realmctl db migrate`"
)

_version = table(VERSION_TABLE, column("version_num"))


def stored_version(database: Database) -> str | None:
    """None where realmctl has never been."""
    if database.is_missing_file:
        return None
    with database.reading() as db:
        version = db.scalar(select(_version)) if inspect(db).has_table(VERSION_TABLE) else None
    if version is not None and int(version) > int(SCHEMA_VERSION):
        raise RealmctlError(
            f"the store has schema {version}, and this realmctl knows up to {SCHEMA_VERSION}",
            "upgrade realmctl",
        )
    return None if version is None else str(version)


def is_current(db: Connection) -> bool:
    return bool(db.scalar(select(_version)) == SCHEMA_VERSION)


def require_current(db: Connection) -> None:
    if not is_current(db):
        raise RealmctlError("the store has no table for backups yet", HOW_TO_MIGRATE)


def migrate(database: Database) -> bool:
    """True if it has reached the current schema by this call.

    The grants of schema 1 don't allow the table for backups. Such a store is still good for all
    else, so an upgrade that nobody attends doesn't stop the service.
    """
    before = stored_version(database)
    if before == SCHEMA_VERSION:
        return False
    try:
        _upgrade(database)
    except DatabaseError as error:
        if before and "denied" in error.message and backups.name in error.message:
            return False
        raise
    return True


def _upgrade(database: Database) -> None:
    # Alembic takes half a second to import, and nearly every start has nothing to migrate.
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(shipped("sql") / "migrations").replace("%", "%%"))
    with database.writing() as db:
        config.attributes["connection"] = db
        command.upgrade(config, "head")
