"""What the controller does to the store on a timer: controls in, heartbeat out, old rows gone."""

import math
from datetime import timedelta

from reconciler.engine.loop.backups import expire_backups
from reconciler.engine.loop.session import Session
from reconciler.model.journal import Json
from reconciler.model.world import Live
from reconciler.store import changes, state

_CONTROLS_EVERY_S = 0.5
_HEARTBEAT_EVERY_S = 3
_TRIM_EVERY_S = 60
_EXPIRE_EVERY_S = 3600
#: A safety net under the events, and the only news of what has no event.
_SNAPSHOT_EVERY_S = 900
#: The saved view is written whole, so the more players, the less often: sooner for what `diff`
#: would notice than for a change of zone.
_NEWS_SAVED_PER_S = 2000
_MOVES_SAVED_PER_S = 100


class Housekeeping:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._last: dict[str, float] = {"snapshot": session.now}
        self._saved_status: Json | None = None
        self._saved_live: Live | None = None
        self._live_gist: object = None

    def read_controls(self) -> bool:
        """True when a reload is asked for. The read also proves that the lock is still held."""
        session = self._session
        if not self._due("controls", _CONTROLS_EVERY_S):
            return False
        with session.ledger.lock.transaction() as db:
            controls = state.controls(db)
        session.ledger.check_serial(controls.serial)
        session.controls = controls._replace(reload=False, serial=0)
        if controls.reload:
            session.ledger.set_state(state.RELOAD, None)
        return controls.reload

    def publish(self, status: Json, live: Live | None) -> None:
        session = self._session
        news = _gist(status) != _gist(self._saved_status)
        if self._due("heartbeat", _CONTROLS_EVERY_S if news else _HEARTBEAT_EVERY_S):
            self._saved_status = status
            session.ledger.set_state(state.HEARTBEAT, {"at": session.now, "status": status})
            if session.link.heard_at not in (None, session.last_seen):
                session.last_seen = session.link.heard_at
                session.ledger.set_state(state.SIGHTING, {"at": session.last_seen})
        if live is None or not live.from_bridge:
            if self._saved_live:
                self._saved_live = None
                session.ledger.set_state(state.LIVE, None)
        elif live is not self._saved_live:
            self._save_live(live, status)

    def tidy(self) -> None:
        session = self._session
        if self._due("snapshot", _SNAPSHOT_EVERY_S):
            session.link.request_snapshot()
        if self._due("trim", _TRIM_EVERY_S):
            with session.ledger.lock.transaction() as db:
                changes.trim_events(db)
        if session.desired and self._due("expire", _EXPIRE_EVERY_S):
            # Yesterday's is in use for the first minutes of today.
            today = session.desired.local(session.now).date()
            oldest = (today - timedelta(days=1)).isoformat()
            with session.ledger.lock.transaction() as db:
                changes.expire(db, session.now)
            expire_backups(session)
            for key in [key for key, day in session.ledger.days.items() if day.date < oldest]:
                session.ledger.put_day(key, None)

    def _save_live(self, live: Live, status: Json) -> None:
        session, saved = self._session, self._saved_live
        realm_id = session.live.hello.realm_id if session.live.hello else None
        confirmed = state.confirmed_value(live, realm_id)
        if confirmed != session.confirmed:
            session.confirmed = confirmed
            session.ledger.set_state(state.BRIDGE, confirmed)
        per_s = _NEWS_SAVED_PER_S if _gist(status) != self._live_gist else _MOVES_SAVED_PER_S
        every_s = len(live.players) / per_s
        if self._due("live", every_s):
            self._saved_live, self._live_gist = live, _gist(status)
            if live != saved:
                session.ledger.set_state(state.LIVE, state.live_value(live))

    def _due(self, chore: str, every_s: float) -> bool:
        # Either way, since the clock can be set back.
        if abs(self._session.now - self._last.get(chore, -math.inf)) < every_s:
            return False
        self._last[chore] = self._session.now
        return True


def _gist(status: Json | None) -> object:
    return status and [status[part] for part in ("conditions", "pools", "online", "revision")]
