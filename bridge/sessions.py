"""Browsers that have signed in, and the cookie that they hold."""

import hmac
import re
import secrets
import threading
from collections.abc import Callable

import structlog

from bridge.tokens import Role, Tokens
from reconciler.database import DatabaseError
from reconciler.store import reads
from reconciler.store.changes import Changes
from reconciler.store.store import Store

COOKIE = "realmctl_session"
SESSION_S = 12 * 3600
SESSIONS_PER_ROLE = 100

_STORED_AS = "browser_sessions"
_ID = re.compile(r"[\w-]{43}", re.ASCII)
_MOST_IN_A_COOKIE = 16

log = structlog.get_logger()


def ids_in(cookie: str) -> list[str]:
    """A browser has one cookie for all ports of a host, so it holds a session for each realm."""
    return list(filter(_ID.fullmatch, cookie.split(".")))[-_MOST_IN_A_COOKIE:]


class Sessions:
    """Requests are answered from memory, so that nobody is shut out while the store is down."""

    def __init__(self, now: Callable[[], float], tokens: Tokens | None = None) -> None:
        self._now = now
        self._tokens = tokens
        self._open: dict[str, tuple[Role, float]] = {}
        self._saving = threading.Lock()

    def open(self, role: Role) -> str:
        # Counted for each role, so that a viewer can't push the operator out.
        peers = [key for key, (its_role, _) in self._open.items() if its_role is role]
        if len(peers) >= SESSIONS_PER_ROLE:
            del self._open[peers[0]]
        id_ = secrets.token_urlsafe(32)
        self._open[self._key(role, id_)] = (role, self._now() + SESSION_S)
        return id_

    def role_of(self, id_: str) -> Role | None:
        for role in Role:
            its_role, ends = self._open.get(self._key(role, id_), (None, 0.0))
            if its_role is role and self._now() < ends:
                return role
        return None

    def close(self, id_: str) -> None:
        for role in Role:
            self._open.pop(self._key(role, id_), None)

    def load(self, store: Store) -> None:
        try:
            with store.reading() as db:
                rows = reads.state(db, _STORED_AS).get(_STORED_AS, ())
        except DatabaseError as error:
            log.warning("browsers have to sign in again", cause=error.message)
            return
        self._open = {key: (Role(role), ends) for key, role, ends in rows} | self._open

    def save(self, store: Store) -> None:
        with self._saving:
            kept = self._open.copy().items()
            rows = [(key, role, ends) for key, (role, ends) in kept if self._now() < ends]
            try:
                store.save(Changes(state={_STORED_AS: rows}))
            except DatabaseError as error:
                log.warning("a sign-in or sign-out won't outlast a restart", cause=error.message)

    def _key(self, role: Role, id_: str) -> str:
        # Keyed by the token: a new token ends its sessions, and the store alone can forge none.
        token = getattr(self._tokens, role, None) or ""
        return hmac.new(token.encode(), f"{role}:{id_}".encode(), "sha256").hexdigest()
