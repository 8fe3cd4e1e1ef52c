"""What realmctl's MySQL users need, table by table. sql/grants is made from this, and `doctor`
probes it.

Neither user can write to `characters` or to what a character owns, or read a password verifier.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from reconciler.game import character_rows, spawns
from reconciler.store.tables import VERSION_TABLE, metadata

Role = Literal["service", "reader"]

DEFAULT_DATABASES = {
    "auth": "acore_auth",
    "characters": "acore_characters",
    "store": "acore_characters",
    "world": "acore_world",
    "playerbots": "acore_playerbots",
}
DEFAULT_USERS: Mapping[Role, str] = {"service": "realmctl", "reader": "realmctl_reader"}


class Need(NamedTuple):
    database: str
    table: str
    verbs: tuple[str, ...] = ("SELECT",)
    #: Empty for all of them.
    columns: tuple[str, ...] = ()
    may_be_absent: bool = False


_STORE_TABLES = (VERSION_TABLE, *metadata.tables)
_READ_IN_FULL = (
    "characters",
    "character_social",
    "guild",
    "guild_member",
    "profanity_name",
    "reserved_name",
)

READER = (
    Need("auth", "account", columns=("id", "username", "reg_mail")),
    Need("auth", "uptime"),
    *(Need("characters", table) for table in _READ_IN_FULL),
    # Only a simulated realm has it, and without a grant MySQL won't say whether it is there.
    Need("characters", "simulation", may_be_absent=True),
    *(Need("store", table, may_be_absent=True) for table in _STORE_TABLES),
    Need("world", "version"),
    Need("playerbots", "playerbots_account_type"),
    Need("playerbots", "playerbots_random_bots"),
)
#: Granted to both users, but not probed with the rest: without them, the catalog stands in.
_SPAWNS = tuple(Need("world", table, may_be_absent=True) for table in spawns.TABLES)
# Commands that write migrate the store when they start.
_KEEPING = ("INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "INDEX")
SERVICE_ONLY = (
    Need("auth", "account", ("INSERT",), ("username", "salt", "verifier", "expansion", "reg_mail")),
    Need("auth", "realmcharacters", ("INSERT",)),
    Need("auth", "realmlist", columns=("id",)),
    # For `adopt`.
    Need("auth", "account", columns=("last_login", "email")),
    Need("auth", "account_access", columns=("id", "gmlevel")),
    Need("characters", "character_skills"),
    # For backups. The simulator has only some of these.
    *(
        Need("characters", table, may_be_absent=True)
        for table in (*character_rows.TABLES, "guild_bank_item")
        if table not in ("characters", "character_skills")
    ),
    # A restore puts friends back.
    Need("characters", "character_social", ("INSERT",)),
    *(Need("store", table, _KEEPING, may_be_absent=True) for table in _STORE_TABLES),
)

_PURPOSE: Mapping[Role, str] = {
    "service": "every command. Of the game's rows it adds only accounts and restored friends",
    "reader": "`diff`, `status`, `doctor` and the other commands that only read",
}


def quoted(identifier: str) -> str:
    return "`" + identifier.replace("`", "``") + "`"


def grant_script(role: Role, databases: Mapping[str, str], user: str, host: str) -> str:
    """A database that is left out of `databases` gets no grants."""
    grantee = f"{quoted(user)}@{quoted(host)}"
    needs = (*SERVICE_ONLY, *READER) if role == "service" else READER
    head = [
        f"-- Least privilege for {_PURPOSE[role]}.",
        f"-- `realmctl db grants {role}` prints this with your own databases' names.",
        "-- Run it as MySQL's root, and again after upgrading realmctl. First make the user:",
        f"--   CREATE USER {grantee} IDENTIFIED BY 'a password of your own';",
        "-- MySQL grants on a table that doesn't exist yet only together with CREATE, so where",
        "-- that isn't needed it is revoked at once.",
    ]
    wanted = [need for need in (*needs, *_SPAWNS) if need.database in databases]
    return "\n".join([*head, "", *grants(wanted, databases, grantee)])


def grants(needs: Iterable[Need], databases: Mapping[str, str], grantee: str) -> Iterator[str]:
    tables: dict[tuple[str, str], list[Need]] = {}
    for need in needs:
        tables.setdefault((databases[need.database], need.table), []).append(need)
    for (database, table), wanted in sorted(tables.items()):
        place = f"{quoted(database)}.{table}"
        rights = [
            verb + f" ({', '.join(need.columns)})" * bool(need.columns)
            for need in wanted
            for verb in need.verbs
        ]
        if wanted[0].may_be_absent and "CREATE" not in rights:
            yield f"GRANT {', '.join(rights)}, CREATE ON {place} TO {grantee};"
            yield f"REVOKE CREATE ON {place} FROM {grantee};"
        else:
            yield f"GRANT {', '.join(rights)} ON {place} TO {grantee};"
