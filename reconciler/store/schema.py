"""Says which version the store's tables have, and brings them up to date."""

from sqlalchemy import column, inspect, select, table

from reconciler.database import Database
from reconciler.model.errors import RealmctlError
from reconciler.shipped import shipped
from reconciler.store.tables import SCHEMA_VERSION, VERSION_TABLE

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


def migrate(database: Database) -> bool:
    """True if there was something to do."""
    if stored_version(database) == SCHEMA_VERSION:
        return False
    # Alembic takes half a second to import, and nearly every start has nothing to migrate.
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(shipped("sql") / "migrations").replace("%", "%%"))
    with database.writing() as db:
        config.attributes["connection"] = db
        command.upgrade(config, "head")
    return True
