"""Carries an operator's request from the command line to the worldserver, and waits for its end."""

import logging
import time
from collections.abc import Callable

from pydantic import ValidationError

from realmctl import logs
from realmctl.client import post
from realmctl.realm import Realm, actor
from realmctl.settings import Settings
from realmctl.signals import stopping_on_signals
from realmctl.terminal import tell
from reconciler.engine.operator.record import operation_json
from reconciler.engine.operator.requests import OperatorRequest, Request
from reconciler.engine.report.status import condition
from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Json, State
from reconciler.store import reads
from reconciler.store.lock import LockHeld

_LOOK_EVERY_S = 0.1
_PATIENCE_S = 3
#: Beyond its expiry, an operation that was fetched has this long to be answered.
_ANSWER_S = 45
_ACCEPT_S = 20


def request_of(fields: Json) -> Request:
    try:
        return OperatorRequest.model_validate(fields).root
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise RealmctlError(f"{first['loc'][1]}: {cause}") from None


def through_bridge(settings: Settings, realm: Realm, request: Request) -> Json:
    """By the running service or, if there is none, by hosting the bridge until it has ended."""
    if realm.store.running_status(time.time()):
        body = request.model_dump()
        if begun := post(settings, "/api/ale/operator", body, expecting="id", wait_s=_ACCEPT_S):
            return _wait(realm, begun, request, lambda: None)
    try:
        return _hosted(settings, realm, request)
    except LockHeld as held:
        hint = "set REALMCTL_URL to where that service listens, or try again in a moment"
        raise RealmctlError(held.message, hint) from None


def _hosted(settings: Settings, realm: Realm, request: Request) -> Json:
    from realmctl.hosting import Host

    logs.configure(level=logging.WARNING)
    host = Host(settings, realm, "ale")
    host.service.lane.check(request)

    def give_up_if_hopeless() -> None:
        bridge = condition(host.engine.view.status, "BridgeConnected")
        if bridge["reason"] == "Refused":
            raise RealmctlError(bridge["message"])
        if host.stop.is_set():
            raise RealmctlError("interrupted", "`realmctl journal` says whether it ran")

    with stopping_on_signals(host.stop), host.running():
        begun = host.service.lane.submit(request, actor()).result(_ANSWER_S)
        return _wait(realm, begun, request, give_up_if_hopeless)


def _wait(realm: Realm, begun: Json, request: Request, check: Callable[[], None]) -> Json:
    began, told = time.monotonic(), False
    while True:
        with realm.store.reading() as db:
            op = reads.operation(db, begun["id"])
        if op is None:
            hint = "check that REALMCTL_URL and the database settings name the same realm"
            raise RealmctlError("the service that took it keeps another realm's journal", hint)
        waited = time.monotonic() - began
        if not op.open or op.state is State.UNKNOWN:
            return operation_json(op)
        if waited > request.expires_in_s + _ANSWER_S:
            raise RealmctlError("the service has not ended it", "see `realmctl journal`")
        if waited > _PATIENCE_S and not told:
            told = True
            tell("Waiting for the worldserver's Lua bridge; after a silence it calls every 15 s.")
        check()
        time.sleep(_LOOK_EVERY_S)
