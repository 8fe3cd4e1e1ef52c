"""The store as commands and routes use it: without the controller's lock."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from reconciler.database import Database
from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Entry, Json, State
from reconciler.store import reads, schema, state
from reconciler.store.changes import Changes


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database

    def exists(self) -> bool:
        return schema.stored_version(self.database) is not None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.database.reading() as db:
            yield db

    def running_status(self, now: float) -> Json | None:
        if not self.exists():
            return None
        with self.reading() as db:
            return state.fresh_status(db, now)

    def save(self, changes: Changes) -> None:
        with self.database.writing() as db:
            changes.save(db)

    def approve(self, change_id: str, actor: str, now: float) -> None:
        entry = Entry(now, actor, "approve", State.SUCCEEDED, f"approved {change_id}")
        self.save(Changes(state={state.APPROVAL + change_id: actor}, entries=[entry]))

    def suspend(self, actor: str, now: float) -> None:
        entry = Entry(now, actor, "suspend", State.SUCCEEDED, "reconciling is suspended")
        self.save(Changes(state={state.SUSPENDED: actor}, entries=[entry]))

    def resume(self, actor: str, now: float) -> None:
        entry = Entry(now, actor, "resume", State.SUCCEEDED, "reconciling goes on")
        self.save(Changes(state={state.SUSPENDED: None}, entries=[entry]))

    def request_reload(self) -> None:
        self.save(Changes(state={state.RELOAD: True}))


def belongs_to(db: Connection, store: Database, characters: Database, mode: str) -> Json | None:
    """The store's record of its realm; None if it has none yet. It refuses any other realm."""
    realm: Json | None = reads.state(db, state.REALM).get(state.REALM)
    if realm is None:
        return None
    # Inside the characters database it moves with the characters, whatever that is called now.
    elsewhere = store.url != characters.url and realm["database"] != characters.name
    if realm["mode"] != mode or elsewhere:
        raise RealmctlError(
            f"the store belongs to the {realm['mode']} realm in {realm['database']}, "
            f"not to the {mode} realm in {characters.name}",
            "give each realm a store of its own: check REALMCTL_STORE_DB",
        )
    return realm


def new_realm(characters: Database, mode: str) -> Json:
    return {"id": secrets.token_hex(8), "mode": mode, "database": characters.name}
