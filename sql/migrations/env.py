"""Alembic's entry point. `realmctl db migrate` supplies the connection."""

from alembic import context

from reconciler.store.tables import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
with context.begin_transaction():
    context.run_migrations()
