"""Carries a restore from the command line to a controller, and waits for its end."""

import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from realmctl.attending import LOOK_EVERY_S, attending
from realmctl.client import post
from realmctl.realm import Realm, actor
from realmctl.settings import Settings
from realmctl.terminal import read_realm, tell
from reconciler.engine import restore
from reconciler.engine.loop.restorer import KIND
from reconciler.engine.loop.session import Session
from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Entry, Json
from reconciler.plan.desired import DesiredState
from reconciler.store import reads, state
from reconciler.store.lock import LockHeld

_ACCEPT_S = 20
_STUCK_AFTER_S = 90
_AGAIN = "nothing is lost: a running service goes on with it, and so does this command, run again"
_ENTRIES_SEARCHED = 50


class Restore:
    """By the running service and its realm or, if there is none, by the realm's files here."""

    def __init__(
        self, settings: Settings, realm: Realm, path: Path | None, request: restore.Request
    ) -> None:
        self._settings, self._realm, self._path, self._request = settings, realm, path, request

    def preview(self) -> Json:
        if found := self._ask_service(self._request, dry_run=True):
            return found
        realm, actual = self._realm, self._realm.look()
        desired = self._desired or actual.applied_state()
        return restore.preview(realm.game, realm.store, actual, desired, self._request).as_json()

    def carry_out(self, agreed: Json) -> tuple[Json, Entry]:
        """What was begun, and the journal's entry of its end."""
        request = self._request
        # Pinning the backup would allow more than was agreed to, were the name taken meanwhile.
        if agreed["replaces"]:
            request = request._replace(backup=agreed["backup"]["id"])
        if begun := self._ask_service(request, dry_run=False):
            return begun, self._wait(begun, lambda: time.sleep(LOOK_EVERY_S))

        def start(session: Session) -> restore.Preview:
            found = restore.look_ahead(session, self._realm.store, self._desired, request)
            return restore.begin(session, found, actor())

        try:
            with attending(self._settings, self._realm, "restore", _AGAIN) as attendant:
                if agreed["backup"]:
                    attendant.sees_the_world()
                begun = attendant.call(start).as_json()
                return begun, self._wait(begun, attendant.pause)
        except LockHeld as held:
            hint = "set REALMCTL_URL to where that service listens, or try again in a moment"
            raise RealmctlError(held.message, hint) from None

    def suspended(self) -> bool:
        with self._realm.store.reading() as db:
            return bool(state.controls(db).suspended)

    @cached_property
    def _desired(self) -> DesiredState | None:
        if self._path is None and not Path("realm").exists():
            return None
        return DesiredState(read_realm(self._path or Path("realm"), None))

    def _ask_service(self, request: restore.Request, *, dry_run: bool) -> Json | None:
        if not self._realm.store.running_status(time.time()):
            return None
        body = request._asdict() | {"dry_run": dry_run}
        route = "/api/backups/restore"
        return post(self._settings, route, body, expecting="notes", wait_s=_ACCEPT_S)

    def _wait(self, begun: Json, pause: Callable[[], None]) -> Entry:
        last, since = None, time.monotonic()
        while True:
            with self._realm.store.reading() as db:
                jobs = reads.state_under(db, state.RESTORE).values()
                job = next((each for each in jobs if each["id"] == begun["id"]), None)
                if job is None:
                    only = reads.JournalFilter(name=begun["name"], kinds=[KIND], routine=False)
                    return self._end_of(begun, reads.journal(db, only, _ENTRIES_SEARCHED))
            if (now := (job["stage"], job["problem"])) != last:
                last, since = now, time.monotonic()
                if job["problem"]:
                    tell(f"It waits: {job['problem']}")
            if time.monotonic() - since > _STUCK_AFTER_S:
                why = job["problem"] or "the worldserver does not answer"
                raise RealmctlError(f"the restore has not ended: {why}", _AGAIN)
            pause()

    def _end_of(self, begun: Json, entries: list[Entry]) -> Entry:
        if ours := [entry for entry in entries if entry.operation == begun["id"]]:
            return ours[-1]
        hint = "check that REALMCTL_URL and the database settings name the same realm"
        raise RealmctlError("the service that took it keeps another realm's journal", hint)
