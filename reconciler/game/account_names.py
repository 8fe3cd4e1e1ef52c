"""Which of some accounts the auth database still has."""

from collections.abc import Collection

from sqlalchemy import column, select, table

from reconciler.database import Database

_account = table("account", column("id"), column("username"))


def account_names(auth: Database, ids: Collection[int]) -> dict[int, str]:
    if not ids:
        return {}
    with auth.reading() as db:
        return dict(db.execute(select(_account).where(_account.c.id.in_(ids))).all())
