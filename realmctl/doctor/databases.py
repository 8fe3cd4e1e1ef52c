"""Each database: whether it answers, is the right one, and grants what realmctl needs.

A privilege is probed by preparing a statement, which MySQL checks and never runs.
"""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import DBAPIError

from realmctl.doctor.findings import Finding, Level, failed, failure, ok, skipped, warning
from realmctl.doctor.privileges import READER, SERVICE_ONLY, Need, grants, quoted
from realmctl.settings import Settings
from reconciler.database import Database, DatabaseError

_DENIED, _NO_TABLE, _NO_COLUMN = (1142, 1143), 1146, 1054
_STATEMENTS_SHOWN = 4
_UNSET = {
    "world": skipped(
        "database.world", "REALMCTL_WORLD_DB is not set, so bots hunt at the catalog's places"
    ),
    "playerbots": warning(
        "database.playerbots_unset",
        "REALMCTL_PLAYERBOTS_DB is not set, so `adopt` can't tell whom Playerbots controls",
        "set it to the value of PlayerbotsDatabaseInfo in playerbots.conf",
    ),
}


class _Probed(NamedTuple):
    finding: Finding
    name: str = ""
    #: As GRANT names it; empty on SQLite.
    user: str = ""
    denied: Sequence[Need] = ()
    writes_characters: bool = False


def urls_of(settings: Settings) -> dict[str, str]:
    """Those that are set, by the names that `privileges` gives them."""
    auth, characters, store = settings.require_databases()
    urls = {"auth": auth, "characters": characters, "store": store}
    optional = {"world": settings.world_db, "playerbots": settings.playerbots_db}
    return urls | {role: url for role, url in optional.items() if url}


def check_databases(settings: Settings) -> tuple[list[Finding], set[str]]:
    """The findings, and the databases that can be read."""
    urls = urls_of(settings)
    # Side by side, so that a host that never answers costs one timeout.
    with ThreadPoolExecutor(len(urls)) as threads:
        probed = dict(zip(urls, threads.map(_probe, urls, urls.values()), strict=True))
    shared = {"store"} if urls["store"] == urls["characters"] else set()
    findings = [each.finding for role, each in probed.items() if role not in shared]
    findings += [finding for role, finding in _UNSET.items() if role not in urls]
    reached = {role: each for role, each in probed.items() if each.finding.level is Level.OK}
    findings += _judge_grants({role: each for role, each in reached.items() if each.user})
    return findings, {role for role, each in reached.items() if set(each.denied).isdisjoint(READER)}


def _probe(role: str, url: str) -> _Probed:
    setting = f"REALMCTL_{role.upper()}_DB"
    needs = [need for need in (*READER, *SERVICE_ONLY) if need.database == role]
    with closing(Database(url, setting)) as database:
        try:
            with database.reading() as db:
                return _inspect(database, db, role, needs)
        except DatabaseError as error:
            finding = failed(f"database.{role}_unusable", error)
            # Without the world database, the catalog stands in for its spawns.
            return _Probed(finding._replace(level=Level.WARNING) if role == "world" else finding)


def _inspect(database: Database, db: Connection, role: str, needs: Sequence[Need]) -> _Probed:
    found = ok(f"database.{role}", f"{role}: {database.name}")
    if database.is_mysql:
        errors = {need: {_try(db, sql) for sql in _statements(need)} for need in needs}
        absent = [need for need in needs if errors[need] & {_NO_TABLE, _NO_COLUMN}]
    else:
        absent = [need for need in needs if not inspect(db).has_table(need.table)]
    if lacking := sorted({need.table for need in absent if not need.may_be_absent}):
        message = (
            f"{database.name} is not AzerothCore's {role} database as realmctl knows it: "
            f"these tables are missing or lack a column: {', '.join(lacking)}"
        )
        fix = f"correct {database.setting}, or start the worldserver once to update its tables"
        return _Probed(failure(f"database.{role}_wrong", message, fix))
    if not database.is_mysql:
        return _Probed(found)
    user, _, host = db.exec_driver_sql("SELECT CURRENT_USER()").scalar_one().rpartition("@")
    where = database.url.query.get("unix_socket") or database.url.host
    return _Probed(
        found._replace(message=f"{found.message} at {where}, as {user}"),
        database.name,
        f"{quoted(user)}@{quoted(host)}",
        [need for need in needs if errors[need].intersection(_DENIED)],
        role == "characters" and _try(db, "DELETE FROM characters") is None,
    )


def _statements(need: Need) -> Iterator[str]:
    """ALTER and INDEX are checked only when they run, so they can't be probed."""
    columns, defaults = ", ".join(need.columns), ", ".join("DEFAULT" for _ in need.columns)
    probes = {
        "SELECT": f"SELECT {columns or '*'} FROM {need.table}",
        "INSERT": f"INSERT INTO {need.table} ({columns}) VALUES ({defaults})",
        "UPDATE": f"UPDATE {need.table} SET no_such_column = 0",
        "DELETE": f"DELETE FROM {need.table}",
        "CREATE": f"CREATE TABLE {need.table} (id INT)",
    }
    return (probes[verb] for verb in need.verbs if verb in probes)


def _try(db: Connection, statement: str) -> int | None:
    """MySQL's objection to a statement, if it is one that says something of the table."""
    try:
        db.exec_driver_sql("PREPARE probe FROM %s", (statement,))
    except DBAPIError as error:
        code: int = error.orig.args[0] if error.orig else 0
        if code not in (*_DENIED, _NO_TABLE, _NO_COLUMN):
            raise
        return code
    return None


def _judge_grants(probed: Mapping[str, _Probed]) -> Iterator[Finding]:
    if not probed:
        return
    denied = [need for each in probed.values() for need in each.denied]
    writes = {need for need in SERVICE_ONLY if need.database in probed and "INSERT" in need.verbs}
    read_only = writes.issubset(denied)
    if missing := [need for need in denied if need in READER or not read_only]:
        tables = sorted({need.table for need in missing})
        more = f" and {len(tables) - _STATEMENTS_SHOWN} more" * (len(tables) > _STATEMENTS_SHOWN)
        message = f"MySQL denies what realmctl needs of {', '.join(tables[:_STATEMENTS_SHOWN])}"
        yield failure("grants.missing", message + more, _how_to_grant(probed, missing, read_only))
    elif read_only:
        yield warning(
            "grants.read_only",
            "this user can only read: enough for `diff` and `status`, not for `apply` or `serve`",
            "to act on the realm, use a user made with `realmctl db grants service`",
        )
    elif "characters" in probed and probed["characters"].writes_characters:
        yield warning(
            "grants.too_wide",
            "this user may write to `characters`, which realmctl never needs",
            "make a user for realmctl with what `realmctl db grants service` prints",
        )
    else:
        yield ok("grants.enough", "all that realmctl needs is granted")


def _how_to_grant(probed: Mapping[str, _Probed], missing: Sequence[Need], read_only: bool) -> str:
    # A table's needs go together, since granting on an absent one may end by revoking CREATE.
    tables = {need[:2] for need in missing}
    needs = [n for n in (READER if read_only else (*SERVICE_ONLY, *READER)) if n[:2] in tables]
    statements = [
        statement
        for role, each in probed.items()
        for statement in grants(
            (need for need in needs if need.database == role), {role: each.name}, each.user
        )
    ]
    if len(statements) <= _STATEMENTS_SHOWN:
        return "\n  ".join(["as MySQL's root, run:", *statements])
    user, host = probed[missing[0].database].user.strip("`").split("`@`")
    command = f"realmctl db grants {'reader' if read_only else 'service'} --user {user}"
    return f"as MySQL's root, run what this prints: {command} --host {host}"
