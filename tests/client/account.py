"""An account whose row holds a session key, as if the auth server had just let it in."""

import secrets
from dataclasses import dataclass, field

from sqlalchemy import text

from reconciler.game.accounts import ensure_account

MARK = "scripted client"
_SIGN_IN = "UPDATE account SET session_key = :key, os = 'Win', last_login = NOW() WHERE id = :id"
_GRANT = "REPLACE INTO account_access (id, gmlevel, RealmID) VALUES (:id, :level, -1)"


@dataclass(frozen=True)
class Account:
    id: int
    name: str
    session_key: bytes = field(repr=False)


def sign_in(auth, name, *, gm_level=0, mark=MARK):
    """Makes the account if need be. One that was not made with this mark is left alone."""
    name, key = name.upper(), secrets.token_bytes(40)
    number = ensure_account(auth, name, mark)
    assert number, f"the account {name} is someone else's"
    with auth.writing() as db:
        db.execute(text(_SIGN_IN), {"id": number, "key": key})
        if gm_level:
            db.execute(text(_GRANT), {"id": number, "level": gm_level})
    return Account(number, name, key)
