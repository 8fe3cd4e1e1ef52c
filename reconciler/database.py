"""Connections to MySQL or SQLite that always time out, and fail with the cause and the fix."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Select, create_engine, func, make_url
from sqlalchemy.exc import DBAPIError

from reconciler.model.errors import RealmctlError

CONNECT_TIMEOUT_S = 5
QUERY_TIMEOUT_S = 30
_ROWS_AT_ONCE = 500

_GRANT = "grant what sql/grants lists for this user; `realmctl doctor` says what is missing"
_UNREACHABLE = "start MySQL, or correct the address in {setting}"
_FULL = "see whether the disk that holds {setting} is full"
_PLAINLY_A_NAME = re.compile(r"(\w+_)?(auth|chars|characters|world|playerbots|realmctl)")
#: For an unknown user MySQL picks a login plugin at random, which may be one that is off: 1524.
_LOGIN_REFUSED = (1045, 1524, 1698)
_HINTS = {
    **dict.fromkeys((2002, 2003, 2006, 2013), _UNREACHABLE),
    **dict.fromkeys((1021, 1030, 1114, "database or disk is full"), _FULL),
    1044: _GRANT,
    **dict.fromkeys((1045, 1524), "check the user and password in {setting}"),
    1049: "check the database's name in {setting}",
    1142: _GRANT,
    1143: _GRANT,
    1146: "check that {setting} names the right database",
}


class DatabaseError(RealmctlError):
    """A database can't be reached, or refused a statement."""


class Database:
    def __init__(self, url: str, setting: str) -> None:
        self.url = make_url(url)
        self.setting = setting
        self.is_mysql = self.url.get_backend_name() == "mysql"
        timeouts = (
            {
                "connect_timeout": CONNECT_TIMEOUT_S,
                "read_timeout": QUERY_TIMEOUT_S,
                "write_timeout": QUERY_TIMEOUT_S,
            }
            if self.is_mysql
            else {"timeout": QUERY_TIMEOUT_S}
        )
        self.engine = create_engine(
            self.url, connect_args=timeouts, pool_pre_ping=self.is_mysql, hide_parameters=True
        )

    @property
    def name(self) -> str:
        return Path(self.url.database or "").name

    @cached_property
    def place(self) -> str:
        """Eight characters that tell this database from one of the same name on another host."""
        if self.is_mysql:
            with self.reading() as db:
                known = db.exec_driver_sql("SHOW VARIABLES LIKE 'server_uuid'").first()
            where = known[1] if known else f"{self.url.host}:{self.url.port}"
        else:
            where = Path(self.url.database or "").resolve().as_uri()
        return hashlib.sha256(where.encode()).hexdigest()[:8]

    @property
    def is_missing_file(self) -> bool:
        return not self.is_mysql and not Path(self.url.database or "").is_file()

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise self._explain(error) from error

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        # SQLite would make the file, and reading must write nothing.
        if self.is_missing_file:
            raise DatabaseError(
                f"the database file {self.url.database} does not exist",
                f"check {self.setting}, or start the simulator with `realmctl sim`",
            )
        with self.explaining(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self.explaining(), self.engine.begin() as connection:
            yield connection

    def close(self) -> None:
        self.engine.dispose()

    def _explain(self, error: DBAPIError) -> DatabaseError:
        details = error.orig.args if error.orig and error.orig.args else (0, "no reply")
        hint = _HINTS.get(details[0], "`realmctl doctor` checks {setting} and the rest")
        where, cause = self.url.database, str(details[-1])
        if self.is_mysql:
            # In an address that was mistyped, the user or the database may be part of the password.
            name = f"{self.name} " if _PLAINLY_A_NAME.fullmatch(self.name) else ""
            where = f"{name}of {self.setting} at {self.url.host}:{self.url.port or 3306}"
        if details[0] in _LOGIN_REFUSED:
            cause = re.sub(r"user '.*'@", "user at ", cause)
        return DatabaseError(
            f"can't use the database {where}: {cause}", hint.format(setting=self.setting)
        )


def many_rows(db: Connection, query: Select[*tuple[Any, ...]]) -> Iterator[list[Any]]:
    """For numbers and text only. PyMySQL decodes each field in Python; JSON is decoded in C."""
    packed = query.with_only_columns(func.json_array(*query.selected_columns))
    for rows in db.scalars(packed).partitions(_ROWS_AT_ONCE):
        yield from json.loads(f"[{','.join(rows)}]")
