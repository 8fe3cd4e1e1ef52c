"""Opens the databases that the settings name."""

import getpass
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from realmctl.settings import Settings
from reconciler.database import Database
from reconciler.engine.state.observe import ActualState, look
from reconciler.game.rows import Game
from reconciler.store import schema
from reconciler.store.lock import Lock
from reconciler.store.store import Store, belongs_to


class Realm(NamedTuple):
    game: Game
    store: Store

    def look(self) -> ActualState:
        return look(self.game, self.store, time.time())

    def refuse_if_controlled(self) -> None:
        Lock(self.store.database).release()

    def prepare_to_write(self) -> None:
        mode = self.game.mode()
        # A service of an earlier release would refuse the store at its next reconnection.
        if not self.store.running_status(time.time()):
            schema.migrate(self.store.database)
        with self.store.reading() as db:
            belongs_to(db, self.store.database, self.game.characters, mode)


@contextmanager
def open_realm(settings: Settings) -> Iterator[Realm]:
    auth_url, characters_url, store_url = settings.require_databases()
    characters = Database(characters_url, "REALMCTL_CHARACTERS_DB")
    world = Database(settings.world_db, "REALMCTL_WORLD_DB") if settings.world_db else None
    game = Game(Database(auth_url, "REALMCTL_AUTH_DB"), characters, world)
    store = characters if store_url == characters_url else Database(store_url, "REALMCTL_STORE_DB")
    try:
        yield Realm(game, Store(store))
    finally:
        game.close()
        store.close()


def actor() -> str:
    """Who ran the command, for the journal."""
    try:
        return f"cli:{getpass.getuser()}"
    except (KeyError, OSError):
        # A container's user often has no name.
        return "cli"
