"""Makes game accounts by SQL, which the server does not cache, with passwords that nobody keeps."""

import hashlib
import secrets

from sqlalchemy import column, insert, literal, select, table

from reconciler.database import Database

CHARACTERS_PER_ACCOUNT = 10

_MODULUS = 0x894B645E89E1535BBDAD5B8B290650530801B18EBFBF5E8FAB3C82872A3E9BB7
_GENERATOR = 7
_WRATH = 2

_account = table(
    "account", *map(column, ("id", "username", "salt", "verifier", "expansion", "reg_mail"))
)
_counts = table("realmcharacters", column("realmid"), column("acctid"), column("numchars"))
_realms = table("realmlist", column("id"))


def verifier(name: str, password: str, salt: bytes) -> bytes:
    """SRP6, as the auth server computes it."""
    credentials = hashlib.sha1(f"{name}:{password}".upper().encode()).digest()
    exponent = int.from_bytes(hashlib.sha1(salt + credentials).digest(), "little")
    return pow(_GENERATOR, exponent, _MODULUS).to_bytes(32, "little")


def mark_for(store_id: str, characters_db: str) -> str:
    """What `reg_mail` holds in our accounts. Unlike `email`, players can't change it."""
    return f"realmctl:{store_id}:{characters_db}"


def placed(mark: str, place: str) -> str:
    """The mark, with the `place` of its characters database. An account may have either form."""
    return f"{mark}:{place}"


def mark_pattern(store_id: str | None, characters_db: str) -> str:
    """A LIKE pattern for our mark; with no id, for any store's that served a database so named."""
    escaped = "".join(f"/{c}" if c in "/%_" else c for c in characters_db)
    return mark_for(store_id or "%", escaped)


def ensure_account(auth: Database, name: str, mark: str, place: str = "") -> int | None:
    """The id of our account of that name, made if need be. None if someone else has the name."""
    written = placed(mark, place) if place else mark
    find = select(_account.c.id, _account.c.reg_mail).where(_account.c.username == name)
    with auth.writing() as db:
        if found := db.execute(find).first():
            return int(found.id) if found.reg_mail in (mark, written) else None
        salt = secrets.token_bytes(32)
        db.execute(
            insert(_account).values(
                username=name,
                salt=salt,
                verifier=verifier(name, secrets.token_hex(8), salt),
                expansion=_WRATH,
                reg_mail=written,
            )
        )
        account_id = int(db.execute(find).one().id)
        for_each_realm = select(_realms.c.id, literal(account_id), literal(0))
        db.execute(insert(_counts).from_select(list(_counts.c), for_each_realm))
        return account_id


def account_name(auth: Database, account_id: int) -> str | None:
    with auth.reading() as db:
        name = db.scalar(select(_account.c.username).where(_account.c.id == account_id))
    return None if name is None else str(name)
