"""The Lua bridge as it runs: through a running controller, or else by listening for it."""

import time
from collections.abc import Callable, Iterator

from bridge.server import listen_on
from realmctl.doctor.findings import Finding, failed, failure, ok, skipped, warning
from realmctl.doctor.listener import listen
from realmctl.doctor.server_files import install_hint, token_fix
from realmctl.settings import Settings
from realmctl.setup import first_request
from realmctl.setup.addresses import join_host
from realmctl.setup.bridge_script import shipped_version
from reconciler.engine.report.status import condition
from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Json
from reconciler.model.server_build import (
    ADD_MODULE,
    GET_BOT_CALLS,
    HTTP_CRASH,
    HTTP_CURES,
    MODULE,
    WITHOUT_MODULE,
)

CONNECTED = "bridge.connected"

_LOOK_EVERY_S = 0.5


def through_controller(
    settings: Settings, status: Json, read_status: Callable[[], Json | None], wait_s: float
) -> Iterator[Finding]:
    # One that has just started has had no call yet.
    deadline = time.monotonic() + wait_s
    while _link(status)["reason"] in ("NeverSeen", "Synchronising") and time.monotonic() < deadline:
        time.sleep(_LOOK_EVERY_S)
        status = read_status() or status
    yield ok("service.running", status["controller"])
    for type_, good in (("Stalled", False), ("SourceValid", True), ("ControlPlaneFault", False)):
        if (found := condition(status, type_))["status"] != good:
            yield warning("service.unwell", found["message"], "see `realmctl status`")
    match _link(status)["reason"]:
        case "Refused":
            yield _wrong_token(settings)
        case "NeverSeen":
            yield _never_seen(settings, "the running service")
        case "Silent":
            yield failure(
                "bridge.silent",
                "the Lua bridge has stopped calling the running service",
                "start the worldserver; if it runs, its ALE.log says what the script sees",
            )
        case _:
            yield ok(CONNECTED, "the Lua bridge calls the running service")
            yield from _judge_build(settings, status["bridge"])


def by_listening(
    settings: Settings, wait_s: float, progress: Callable[[str], None]
) -> Iterator[Finding]:
    if not wait_s:
        yield skipped("bridge.not_awaited", "--wait is 0, so the Lua bridge was not listened for")
        return
    token, _ = settings.require_service()
    address = join_host(settings.listen_host, settings.listen_port)
    try:
        listener = listen_on(settings.listen_host, settings.listen_port)
    except RealmctlError as error:
        yield failed("bridge.cannot_listen", error)
        return
    progress(f"Listening on {address} for the worldserver's call, for up to {wait_s:g} s...")
    heard = listen(listener, token, wait_s)
    if heard.wrong_token:
        yield _wrong_token(settings)
    elif not heard.called:
        yield _never_seen(settings, f"{address} in {wait_s:g} s")
    elif heard.unintelligible:
        message = "the script that calls speaks another protocol than this realmctl"
        yield failure("bridge.wrong_protocol", message, install_hint(settings.server))
    else:
        yield ok(CONNECTED, f"the Lua bridge calls {address}, with the right token")
        yield from _judge_build(settings, heard.hello)


def _link(status: Json) -> Json:
    return condition(status, "BridgeConnected")


def _wrong_token(settings: Settings) -> Finding:
    message = "the Lua bridge calls with a token that is not ALE_BRIDGE_TOKEN"
    return failure("bridge.wrong_token", message, token_fix(settings.server))


def _never_seen(settings: Settings, where: str) -> Finding:
    fix = (
        "mend any failure under `server`, and start or restart the worldserver. If that is done, "
        "its ALE.log says what the script sees; no ALE.log means that mod-ale is not built in"
    )
    if not (settings.server and first_request.state_folder(settings.server)):
        fix += (
            f".\nOne possible cause: {HTTP_CRASH}, and the script then makes no other. Look for "
            f"the file {first_request.WHERE_TO_LOOK}, and for a log line with \"mod-ale's "
            f'HttpRequest". If so, {HTTP_CURES}. After that second cure, delete the file'
        )
    return failure("bridge.never_seen", f"the Lua bridge has not called {where}", fix)


def _judge_build(settings: Settings, build: Json | None) -> Iterator[Finding]:
    if build is None:
        yield skipped(
            "bindings.unknown",
            "the script's version and bindings are behind events that wait for a service; run "
            "`realmctl doctor` while `realmctl serve` runs",
        )
        return
    version, latest = build["script"], shipped_version()
    if version < latest:
        message = f"the worldserver runs version {version} of the script, and {latest} is current"
        yield failure("bridge.old_version", message, install_hint(settings.server))
    elif version > latest:
        message = f"the worldserver runs version {version} of the script, newer than our {latest}"
        yield warning("bridge.newer_version", message, "upgrade realmctl")
    yield from _judge_calls(build)


def _judge_calls(build: Json) -> Iterator[Finding]:
    module = build.get("module")
    if not build["playerbots"]:
        if module is None:
            message = f"neither mod-ale nor {MODULE} gives the script the Playerbots bindings"
            fix = GET_BOT_CALLS
        else:
            message = f"{MODULE} is built in, but Playerbots is off or was not built with it"
            fix = "switch Playerbots on; or add mod-playerbots, run cmake again, and rebuild"
        yield failure("bindings.no_playerbots", f"{message}, so no bot can be logged in", fix)
    if not build["armor"]:
        message = "this build of ALE lacks the damage hooks, so plot armor does not hold"
        yield failure("bindings.no_armor", message, "update mod-ale, and rebuild the worldserver")
    if build["playerbots"] and build["armor"]:
        message = f"Playerbots and plot armor are usable (script {build['script']}, {build['lua']})"
        yield ok("bindings.present", message)
    if provider := build.get("bot_calls"):
        yield ok("bindings.bot_calls", f"{provider} provides the bot calls")
    if module is not None:
        requests = f"; requests go through {build['http']}" if build.get("http") else ""
        yield ok("bindings.module", f"{MODULE} {module} is built in{requests}")
    # A script that doesn't say how it makes its requests doesn't look for the module either.
    elif build.get("http"):
        message = (
            f"{MODULE} is optional, but without it {WITHOUT_MODULE}.\nTo have it, {ADD_MODULE}"
        )
        yield warning("bindings.no_module", message, None)
