"""What the server's configuration and script folder say of the Lua bridge."""

import sys
from collections.abc import Iterator
from urllib.parse import urlsplit

from realmctl.doctor.findings import Finding, failure, ok, warning
from realmctl.settings import Settings
from realmctl.setup import first_request
from realmctl.setup.addresses import is_loopback, join_host, local_url, service_url
from realmctl.setup.bridge_script import SCRIPT_NAME, State, find_copies, shipped_version
from realmctl.setup.server import CONTAINER_HOME, DOCKER_HOST, Server, how_to_set
from reconciler.model.errors import RealmctlError
from reconciler.model.server_build import HTTP_CURES

#: Guesses from the files on this machine, which a call from the script disproves.
DISPROVED_BY_A_CALL = (
    "server.no_ale",
    "server.script_missing",
    "server.script_not_mounted",
    "server.first_request",
)


def check_server(settings: Settings) -> Iterator[Finding]:
    if (server := settings.server) is None:
        yield warning(
            "server.unknown",
            "the server's configuration was not checked: ALE, the script, Playerbots' settings",
            "name it in REALMCTL_WORLDSERVER_CONF, or under Docker in REALMCTL_COMPOSE_FILE",
        )
        return
    for text in server.ignored:
        yield warning("server.ignored_line", text, None)
    yield from _ale(server)
    yield from _script(server)
    if (signs := first_request.signs(server)) and not first_request.has_module(server):
        yield failure(
            "server.first_request",
            f"the worldserver did not survive the script's first request, so the script makes no "
            f"other while {signs[0]} is there. The cause is a crash in mod-ale's HttpRequest",
            f"{HTTP_CURES}. After that second cure, {install_hint(server)}",
        )
    yield _url(settings, server)
    yield from _token(settings, server)


def install_hint(server: Server | None) -> str:
    folder = str((server and server.script_folder()) or "DIR")
    argument = f'"{folder}"' if " " in folder else folder
    return f"run `realmctl bridge install {argument}`, and restart the worldserver"


def token_fix(server: Server | None) -> str:
    return how_to_set(server, [("AzerothAI.Token", "<the value of ALE_BRIDGE_TOKEN>")])


def _ale(server: Server) -> Iterator[Finding]:
    config = server.config
    # A build installs a .conf.dist for each of its modules.
    folder = config.files[0].with_name("modules") if config.files else None
    modules = {path.name.partition(".")[0] for path in folder.glob("*.conf*")} if folder else set()
    if modules and "mod_ale" not in modules:
        old = "; mod-eluna is there, which mod-ale replaces" * ("mod_eluna" in modules)
        yield failure(
            "server.no_ale",
            f"mod-ale seems not to be built in: {folder} has no mod_ale.conf.dist{old}",
            "clone https://github.com/azerothcore/mod-ale into the core's modules folder, then "
            + (
                f"run `{server.container.up} --build`"
                if server.container
                else "rebuild and install"
            ),
        )
    if not config.flag("ALE.Enabled", True):
        fix = how_to_set(server, [("ALE.Enabled", "1")])
        yield failure("server.ale_off", "ALE is switched off, so no script runs", fix)
    if server.auto_reloads:
        yield warning(
            "server.auto_reload",
            f"ALE.AutoReload is on ({config.origin('ALE.AutoReload')}). Like `reload ale`, it can "
            "crash the server while a request is in flight; `realmctl ale reload` is safe",
            how_to_set(server, [("ALE.AutoReload", "0")]),
        )


def _script(server: Server) -> Iterator[Finding]:
    folder = server.script_folder()
    if folder is None:
        assert server.compose is not None
        inside = CONTAINER_HOME / server.config.text("ALE.ScriptPath", "lua_scripts")
        yield failure(
            "server.script_not_mounted",
            f"the container mounts nothing at {inside}, so ALE finds no script",
            f"add ./lua_scripts:{inside} to its volumes in {server.compose.override_file}, and run "
            "`realmctl bridge install lua_scripts` beside that file",
        )
        return
    fix = install_hint(server)
    try:
        copies = find_copies(folder)
    except OSError as error:
        message = f"can't read {error.filename}: {error.strerror}"
        yield warning("server.script_unreadable", message, "run this as a user who may read it")
        return
    if not copies:
        yield failure("server.script_missing", f"{folder} has no {SCRIPT_NAME}", fix)
    elif copies[1:]:
        paths = ", ".join(str(copy.path) for copy in copies)
        yield failure("server.script_twice", f"ALE would load several bridges: {paths}", fix)
    elif (copy := copies[0]).state is State.CURRENT:
        yield ok("server.script", f"{copy.path} is current")
    elif copy.state is State.OLD:
        message = f"{copy.path} is older than the version {shipped_version()} that realmctl ships"
        yield failure("server.script_old", message, fix)
    else:
        message = f"{copy.path} is not the script that realmctl ships: it is {copy.state}"
        yield warning("server.script_differs", message, fix.replace("install", "install --force"))


def _url(settings: Settings, server: Server) -> Finding:
    port = settings.listen_port
    host = DOCKER_HOST if server.has_own_network else settings.listen_host
    fix = how_to_set(server, [("AzerothAI.Url", local_url(host, port))])
    if server.has_own_network:
        fix += f'\nand give it extra_hosts: ["{DOCKER_HOST}:host-gateway"]'
    if not (written := server.config.text("AzerothAI.Url")):
        return failure("server.url_missing", "AzerothAI.Url is not set", fix)
    try:
        url = urlsplit(service_url(written, "AzerothAI.Url"))
    except RealmctlError as error:
        return failure("server.url_invalid", error.message, fix)
    called, called_port = url.hostname or "", url.port or (443 if url.scheme == "https" else 80)
    where = join_host(called, called_port)
    if server.has_own_network and is_loopback(called):
        message = f"AzerothAI.Url is {where}, which inside a container is the container itself"
        return failure("server.url_loopback", message, fix)
    if (is_loopback(called) or called == DOCKER_HOST) and called_port != port:
        message = f"AzerothAI.Url is {where}, and realmctl listens on port {port}"
        return warning("server.url_port", f"{message}; that works only through a proxy", fix)
    # Docker Desktop forwards that name to loopback. On Linux it is a bridge's address.
    if called == DOCKER_HOST and sys.platform == "linux" and is_loopback(settings.listen_host):
        return warning(
            "server.url_unreachable",
            "realmctl listens on loopback, which a container reaches only under Docker Desktop",
            f"set REALMCTL_LISTEN=0.0.0.0:{port} and REALMCTL_ALLOW_REMOTE=true, and let only "
            "Docker's networks through your firewall",
        )
    return ok("server.url", f"AzerothAI.Url is {where}")


def _token(settings: Settings, server: Server) -> Iterator[Finding]:
    token = server.config.text("AzerothAI.Token")
    if not token:
        yield failure("server.token_missing", "AzerothAI.Token is not set", token_fix(server))
    elif token != settings.bridge_token:
        yield failure(
            "server.token_differs",
            f"AzerothAI.Token ({server.config.origin('AzerothAI.Token')}) differs from "
            f"ALE_BRIDGE_TOKEN ({settings.origins['ALE_BRIDGE_TOKEN']})",
            token_fix(server),
        )
