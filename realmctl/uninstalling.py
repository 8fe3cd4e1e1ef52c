"""An uninstall: its preview, and its steps in an order that can be interrupted and run again."""

import time
from collections.abc import Iterator, Set
from pathlib import Path

from realmctl.attending import LOOK_EVERY_S, Attendant, attending
from realmctl.realm import Realm, actor
from realmctl.settings import Settings
from realmctl.setup import removal as server_files
from realmctl.setup.bridge_script import SCRIPT_NAME
from realmctl.terminal import tell
from reconciler.engine.loop.courier import Courier
from reconciler.engine.uninstall import KIND, Departure, parting
from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Json
from reconciler.model.server_build import MODULE
from reconciler.plan.safety.backups import can_back_up
from reconciler.render.adoption import some
from reconciler.store import removal
from reconciler.store.lock import Lock

_AGAIN = "no table was dropped: run `realmctl uninstall` again, or `serve` to go on as before"
_STUCK_AFTER_S = 90
_REPORT_EVERY_S = 10
#: Long enough for a script that has had no answer for a while.
_OPTIONAL_WAIT_S = 17
_ANSWER_S = 10
_RELOAD_S = 3


class Uninstall:
    def __init__(
        self,
        settings: Settings,
        realm: Realm,
        protected: Set[str],
        scripts: Path | None,
        archive: Path,
        *,
        erase: bool,
    ) -> None:
        self._settings, self._realm, self._archive = settings, realm, archive
        self._server = server = settings.server
        self._actual = actual = realm.look()
        self._protected = {*protected, *actual.applied_state().realm.protected}
        self._erase = erase
        self._parting = parting(actual, self._protected, erase=erase)
        self._has_store = realm.store.exists()
        self._may_drop = not self._has_store or removal.may_drop(realm.store.database)
        self._folder = scripts or (server.script_folder() if server else None)
        self._scripts = server_files.script_files(self._folder)
        self._script_runs_on = False
        self._accounts: list[str] = []

    @property
    def complete(self) -> bool:
        return self._may_drop

    @property
    def has_work(self) -> bool:
        return self._has_store or bool(self._scripts)

    def report(self) -> Json:
        erased, kept, online = self._parting
        return {
            "log_out": online,
            "erase": [bot.name for bot in erased],
            "hand_back": [bot.name for bot in kept],
            "backed_up": can_back_up(self._actual.observed.live),
            "deleted_accounts": self._accounts,
            "archive": str(self._archive) if self._has_store else None,
            "files": [str(path) for path in self._scripts],
            "tables": removal.table_names() if self._has_store and self._may_drop else [],
            "left_to_you": list(self._left_to_you()),
        }

    def carry_out(self) -> None:
        store = self._realm.store.database
        if self._actual.inventory.restoring:
            name = next(iter(self._actual.inventory.restoring.values())).name
            hint = f"let it end with `realmctl restore {name}`"
            raise RealmctlError(f"{name} is being restored, so nothing was done", hint)
        if not self._has_store:
            server_files.remove([*self._scripts, *server_files.state_files(self._server)])
            self._script_runs_on = True
            return
        self._realm.refuse_if_controlled()
        removal.write_archive(store, self._archive)
        with attending(self._settings, self._realm, KIND, _AGAIN) as attendant:
            now = parting(self._realm.look(), self._protected, erase=self._erase)
            if now.erased != self._parting.erased:
                raise RealmctlError("the realm changed after the preview", _AGAIN)
            self._leave_the_world(attendant)
        lock = Lock(store)
        try:
            # Again, now with the backups of those that were erased.
            removal.write_archive(store, self._archive)
            if self._may_drop:
                with lock.transaction() as db:
                    removal.drop_tables(db)
        finally:
            lock.release()

    def _leave_the_world(self, attendant: Attendant) -> None:
        needed = bool(self._parting.online or self._parting.erased)
        seen = attendant.sees_the_world() if needed else attendant.sees_the_world(_OPTIONAL_WAIT_S)
        if needed and not seen:
            raise RealmctlError(
                "the worldserver is not connected, and bots are to be logged out or erased",
                f"start it; {_AGAIN}",
            )
        if not seen:
            server_files.remove([*self._scripts, *server_files.state_files(self._server)])
            self._script_runs_on = bool(self._scripts)
            return
        self._see_off(attendant)
        self._ask(attendant, "end plot armor", {"kind": "protect", "names": []})
        self._ask(attendant, "end its hooks", {"kind": "hooks", "hooks": []})
        hello = attendant.call(lambda session: session.live.hello)
        # Removing a file would reload ALE while a request is in flight, which can crash it.
        if self._server and self._server.auto_reloads and not (hello and hello.module):
            self._scripts = []
        if self._scripts:
            server_files.remove(self._scripts)
            self._script_runs_on = not self._ask(attendant, "unload it", {"kind": "reload"})
            for _ in range(round(_RELOAD_S / LOOK_EVERY_S)):
                attendant.pause()
            server_files.remove(server_files.state_files(self._server))

    def _see_off(self, attendant: Attendant) -> None:
        departure = Departure(self._parting, actor())
        attendant.call(lambda _: attendant.engine.participants.append(departure))
        left, moved_at = departure.left, time.monotonic()
        told_at = moved_at
        while departure.left:
            attendant.pause()
            now = time.monotonic()
            if departure.left != left:
                left, moved_at = departure.left, now
            if now - moved_at > _STUCK_AFTER_S:
                raise RealmctlError("the worldserver has stopped answering", _AGAIN)
            if now - told_at > _REPORT_EVERY_S:
                told_at = now
                tell(f"{left} to go.")
        self._accounts = departure.deleted_accounts
        if departure.failures:
            name, why = next(iter(departure.failures.items()))
            names = some(sorted(departure.failures))
            raise RealmctlError(f"it could not finish with {names}. {name}: {why}", _AGAIN)

    def _ask(self, attendant: Attendant, step: str, message: Json) -> bool:
        courier = attendant.call(lambda session: Courier(session, KIND, actor(), None))
        attendant.call(lambda _: courier.ask(step, message))
        deadline = time.monotonic() + _ANSWER_S
        while courier.waiting and time.monotonic() < deadline:
            attendant.pause()
        return courier.done(step)

    def _left_to_you(self) -> Iterator[str]:
        store = self._realm.store.database
        if not self._may_drop:
            statement = removal.drop_statement(store.name)
            yield f"this MySQL user may not drop tables; as root, run: {statement};"
        visible = self._folder is not None and self._folder.is_dir()
        if not self._scripts and (not visible or server_files.script_files(self._folder)):
            yield (
                f"with the worldserver stopped, delete {SCRIPT_NAME} from ALE's script folder, and "
                "the azerothai_* files from its log folder"
            )
        if self._script_runs_on:
            yield "if the worldserver is running, restart it, so that it unloads the script"
        yield from server_files.settings_to_put_back(self._server)
        yield f"if you built {MODULE} in, take it out of modules/ at your next build"
        if store.is_mysql:
            yield "drop any MySQL users that you made for realmctl"
