"""Runs the simulator with the shipped Lua script, and puts its failures in an operator's words."""

import threading
from collections.abc import Callable
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from realmctl.setup.addresses import database_server_url, parse_listen
from reconciler.model.errors import RealmctlError
from reconciler.shipped import shipped
from simulator import SceneError, ServerDown, service


def simulate(
    folder: Path,
    listen: str,
    stop: threading.Event,
    on_ready: Callable[[Path], None],
    *,
    mysql: str | None = None,
    humans: int = 0,
    soap: bool = True,
    soap_port: int | None = None,
    random_bots: int | None = None,
) -> None:
    parse_listen(listen, "--listen")
    if mysql is not None and not mysql.startswith(("mysql://", "mysql+pymysql://")):
        raise RealmctlError("--mysql is not a MySQL URL", "write mysql://user:password@host:3306")
    try:
        service.run(
            folder,
            script=shipped("ale") / "azerothai_bridge.lua",
            stop=stop,
            mysql=mysql and database_server_url(mysql, "--mysql"),
            listen=listen,
            humans=humans,
            soap=soap,
            soap_port=soap_port,
            random_bots=random_bots,
            on_ready=on_ready,
        )
    except SceneError as error:
        raise RealmctlError(str(error)) from error
    except ServerDown as error:
        raise RealmctlError(f"a real worldserver would be down now: {error}") from error
    except DBAPIError as error:
        raise RealmctlError(f"the simulator can't use its database: {error.orig}") from error
