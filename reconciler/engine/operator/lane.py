"""The operator lane: checks a request, journals it, and hands it to the Lua bridge or to SOAP."""

import hashlib
import json
import queue
import secrets
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from reconciler.engine.engine import Engine
from reconciler.engine.loop.outcomes import conclude
from reconciler.engine.loop.requested import KEY_PREFIX, changed_hooks
from reconciler.engine.loop.session import Session
from reconciler.engine.operator.console import Console
from reconciler.engine.operator.hazards import hazard, redact, reloads_ale
from reconciler.engine.operator.record import operation_json
from reconciler.engine.operator.requests import Command, HookChange, Raw, Request
from reconciler.engine.operator.soap import SoapOutcome, run_by_soap
from reconciler.model.errors import RealmctlError
from reconciler.model.hooks import Hook
from reconciler.model.journal import Entry, Json, Operation, State
from reconciler.model.realm.words import Refusal, parse_hook
from reconciler.plan.desired import DesiredState
from reconciler.store import reads

if TYPE_CHECKING:
    from reconciler.game.soap import Soap

MAX_OPEN = 100
#: The script takes a reply of 2 MiB at most, and 32 operations share one.
MAX_REQUEST_BYTES = 48 << 10
#: What the journal's column holds, however wide the characters.
_REASON_CHARS = 16_000
_LOOK_EVERY_S = 0.2


class Unconfirmed(RealmctlError):
    """The request needs `confirm`."""


class SwitchedOff(RealmctlError):
    """The settings don't allow this kind of request."""


class Conflict(RealmctlError):
    """The request contradicts an earlier one, or the realm file."""


class Crowded(RealmctlError):
    """Too many operations are open."""


class Idempotency(NamedTuple):
    key: str
    #: Equal for equal requests. It is stored, so it must not give a password away.
    fingerprint: str


class _SoapCall(NamedTuple):
    id: str
    command: str
    expires: float


class OperatorLane:
    def __init__(
        self, engine: Engine, soap: Callable[[], "Soap"] | None = None, *, raw: bool = False
    ) -> None:
        self._engine = engine
        self._soap = soap
        self._raw = raw
        self._soap_calls = queue.SimpleQueue[_SoapCall]()
        #: Set once the controller is stopping.
        self.closing = False
        engine.participants += [self, Console(engine)]

    def submit(self, request: Request, actor: str, once: Idempotency | None = None) -> Future[Json]:
        """From any thread. The answer is the operation, as soon as it is journalled."""
        self.check(request)
        message = _message(request)
        entry = entry_for(request, actor, self._engine.now())
        id_ = hashlib.sha256(once.key.encode()).hexdigest()[:32] if once else secrets.token_hex(12)
        context = {"fingerprint": once and once.fingerprint}
        shown = redact(message)
        soap_call: list[_SoapCall] = []

        def begin(session: Session) -> Json:
            if once and (earlier := _earlier(session, id_, once)):
                return operation_json(earlier)
            if len(_open(session)) >= MAX_OPEN:
                hint = "wait for them to end; is the worldserver running?"
                raise Crowded(f"{MAX_OPEN} operations are waiting already", hint)
            if isinstance(request, HookChange):
                context.update(_hook_context(request))
                shown["hooks"] = message["hooks"] = _hooks_after(session, context)
            if message["kind"] == "soap":
                op = _begin_unposted(session, id_, entry, shown, context)
                soap_call.append(_SoapCall(id_, message["command"], session.now + waits_s))
            else:
                op = session.begin(
                    KEY_PREFIX + id_, entry, message, context, operation_id=id_, waits_s=waits_s
                )
                # The parcel keeps the true message. This one is what the store gets.
                op.message = op.message | shown
            return operation_json(op)

        def after_commit(journalled: Future[Json]) -> None:
            if soap_call and not journalled.exception():
                self._soap_calls.put(soap_call[0])

        waits_s = request.expires_in_s
        future = self._engine.call(begin)
        future.add_done_callback(after_commit)
        return future

    def check(self, request: Request) -> None:
        if isinstance(request, Raw) and not self._raw:
            hint = "set ALE_RAW_EXEC_ENABLED=true, and AzerothAI.AllowRaw = 1 in worldserver.conf"
            raise SwitchedOff("raw Lua is off", hint)
        if request.kind == "soap" and not self._soap:
            hint = 'set REALMCTL_SOAP_URL, _USER and _PASSWORD, or use the kind "command"'
            raise SwitchedOff("SOAP is not configured", hint)
        if len(request.model_dump_json().encode()) > MAX_REQUEST_BYTES:
            raise RealmctlError(f"the request is over {MAX_REQUEST_BYTES} bytes", "split it")
        why = hazard(request) or (request.kind == "soap" and "a GM command by SOAP can do anything")
        if why and not request.confirm:
            raise Unconfirmed(why, 'to go ahead, send it again with "confirm": true')

    def turn(self, session: Session, events: Sequence[Json]) -> None:
        if self.closing:
            # Left open, they would be `unknown` to the next controller, though they never ran.
            ours = {op.id: op for op in _open(session)}
            for id_ in session.link.withdraw(lambda parcel: parcel.message["id"] in ours):
                conclude(session, ours[id_], State.FAILED, "realmctl stopped before it was sent")

    def run_soap(self, stop: threading.Event) -> None:
        """A background task. The worldserver serves one call at a time, so one thread is enough."""
        while not (stop.is_set() and self._soap_calls.empty()):
            with suppress(queue.Empty):
                call = self._soap_calls.get(timeout=_LOOK_EVERY_S)
                if self._soap and not stop.is_set() and self._engine.now() <= call.expires:
                    outcome = run_by_soap(self._soap(), call.command)
                else:
                    outcome = SoapOutcome(State.FAILED, error="it expired before it was sent")
                self._engine.call(partial(_end_soap, call.id, outcome))


def entry_for(request: Request, actor: str, now: float) -> Entry:
    fields = redact(request.model_dump(exclude={"confirm", "expires_in_s"}))
    if isinstance(request, Command):
        return Entry(now, actor, "gm", State.PENDING, fields["command"])
    name, arguments = fields.pop("player", None), fields.pop("args", ())
    words = [*map(str, fields.values()), *(json.dumps(x, ensure_ascii=False) for x in arguments)]
    reason = " ".join(words)[:_REASON_CHARS]
    return Entry(now, actor, "ale", State.PENDING, reason, name and name.capitalize())


def _message(request: Request) -> Json:
    if reloads_ale(request):
        return {"kind": "reload"}
    if isinstance(request, HookChange):
        return {"kind": "hooks"}
    return request.model_dump(exclude={"confirm", "expires_in_s"})


def _open(session: Session) -> list[Operation]:
    return [op for op in session.busy.values() if op.key.startswith(KEY_PREFIX)]


def _earlier(session: Session, id_: str, once: Idempotency) -> Operation | None:
    with session.ledger.lock.transaction() as db:
        op = session.ledger.operations.get(id_) or reads.operation(db, id_)
    if op and op.context.get("fingerprint") != once.fingerprint:
        raise Conflict("that Idempotency-Key was used for another request", "use a new key")
    return op


def _hook_context(request: HookChange) -> Json:
    try:
        hook = parse_hook(request.family, request.event)
    except Refusal as refusal:
        raise RealmctlError(str(refusal), refusal.hint) from None
    return {"hook": list(hook), "subscribe": request.kind == "hook"}


def _hooks_after(session: Session, change: Json) -> list[list[str | int]]:
    """The script replaces its whole list, so this has the file's and every change under way."""
    ours, declared = frozenset(session.ledger.inventory.hooks), _declared_hooks(session)
    for op in _open(session):
        if "hook" in op.context:
            ours = changed_hooks(ours, op.context)
    if not change["subscribe"] and tuple(change["hook"]) in declared - ours:
        raise Conflict("the realm file subscribes that hook", "remove it from `hooks:` there")
    return [list(hook) for hook in sorted(declared | changed_hooks(ours, change))]


def _declared_hooks(session: Session) -> set[Hook]:
    desired, ledger = session.desired, session.ledger
    if desired is None and ledger.inventory.applied and ledger.revision:
        desired = DesiredState.of_applied(ledger.inventory.applied, ledger.revision)
    return set(desired.realm.hooks) if desired else set()


def _begin_unposted(
    session: Session, id_: str, entry: Entry, message: Json, context: Json
) -> Operation:
    """It stays `pending` until SOAP answers. After a crash, recovery makes it `unknown`."""
    context = context | {"posted_at": session.now}
    op = Operation(id_, KEY_PREFIX + id_, message, entry._replace(operation=id_), context=context)
    session.ledger.operations[id_] = session.busy[op.key] = op
    session.mark_state(op, State.PENDING)
    return op


def _end_soap(id_: str, outcome: SoapOutcome, session: Session) -> None:
    if op := session.ledger.operations.get(id_):
        op.answer = {"ok": outcome.state is State.SUCCEEDED, "value": outcome.output}
        conclude(session, op, outcome.state, outcome.error)
