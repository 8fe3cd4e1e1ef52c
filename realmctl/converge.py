"""Hosts the bridge until a plan is carried out, or can't be, and shows how far it has come."""

import time
from collections import Counter
from contextlib import suppress

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from realmctl.hosting import Host
from realmctl.realm import Realm
from realmctl.signals import stopping_on_signals
from realmctl.terminal import tell
from reconciler.engine.engine import Engine, View
from reconciler.engine.loop import revisions
from reconciler.engine.report.status import STUCK_AFTER, condition, in_control, stuck_actions
from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Entry, State
from reconciler.model.plan import Plan
from reconciler.plan.desired import DesiredState
from reconciler.render.plan import duration, plan_text

#: The script tries every 15 s while nobody answers it.
_OUTAGE_S = 60
_ROWS_FOLLOW_S = 5
_LOOK_EVERY_S = 0.1
_REPORT_EVERY_S = 10
_FAILURES_SHOWN = 5
_AGAIN = "nothing is lost: run `realmctl apply` again to go on"


def converge(
    host: Host, realm: Realm, desired: DesiredState, plan: Plan, timeout: float | None
) -> tuple[Plan, bool]:
    """The plan that is left, and whether time ran out."""
    with stopping_on_signals(host.stop), host.running():
        in_time = watch(host, desired, plan, timeout)
        left = host.engine.view.plan or plan
    if in_time:
        _let_rows_follow(realm, desired, left)
    return left, not in_time


def watch(host: Host, desired: DesiredState, plan: Plan, timeout: float | None) -> bool:
    """Sets a running engine to work, and waits. False if time ran out."""
    engine = host.engine
    began = well_at = time.monotonic()
    with _Meter(plan) as meter:
        engine.listeners.append(meter.count)
        engine.offer(desired)
        while not finished(engine.view):
            if host.stop.wait(_LOOK_EVERY_S):
                raise RealmctlError("interrupted", _AGAIN)
            now, trouble = time.monotonic(), _trouble(engine.view)
            meter.show(trouble)
            if timeout is not None and now - began >= timeout:
                cause = trouble or condition(engine.view.status, "Ready")["message"]
                tell(f"Timed out after {timeout:g} s: {cause}\n  hint: {_AGAIN}")
                return False
            if not trouble:
                well_at = now
            elif now - well_at > _OUTAGE_S:
                raise RealmctlError(trouble, _AGAIN)
    tell(f"Applied in {duration(time.monotonic() - began)}: {meter.summary()}.")
    if (left := engine.view.plan) and not left.converged:
        tell(plan_text(left))
    return True


def record_unchanged(engine: Engine, desired: DesiredState, plan: Plan) -> None:
    """With nothing to do no worldserver is needed, but the guards must learn of the revision."""
    engine.start()
    try:
        saved = engine.call(lambda session: revisions.accept_or_hold(session, desired, plan))
        engine.step()
        saved.result(0)
    finally:
        engine.close()


def needs_serve(desired: DesiredState) -> str:
    realm, pools = desired.realm, desired.pools
    bots = any(pool.target for pool in pools.values()) or bool(realm.identities)
    features = {
        "logging bots in again after a worldserver restart": bots,
        "day plans": bots,
        "maintenance": bots and realm.maintenance.enabled,
        "rotation": realm.rotation.percent
        and any(p.target and i.temporary for i, p in pools.items()),
        "schedules": any(pool.schedule or pool.when_empty for pool in pools.values()),
        "the director": realm.director.enabled or any(z.min_bots for z in realm.zones.values()),
        "residents' decisions": bool(realm.identities),
        "resurrecting a protected character that dies all the same": bool(realm.protected),
    }
    return ", ".join(name for name, used in features.items() if used)


def finished(view: View) -> bool:
    """Raises where waiting longer would not help."""
    bridge = condition(view.status, "BridgeConnected")
    if bridge["reason"] == "Refused":
        raise RealmctlError(bridge["message"])
    plan, actual = view.plan, view.actual
    if plan is None or actual is None:
        return False
    if plan.stall:
        return True
    if not actual.observed.live.from_bridge:
        return False
    if not actual.observed.live.can_log_in and plan.blocked:
        blocked = plan.blocked[0]
        raise RealmctlError(f"{blocked.name} blocked: {blocked.message}", blocked.hint)
    if view.status["in_flight"] or not view.current:
        return False
    failing = {key for key, s in actual.in_flight.backoff.items() if s.failures >= STUCK_AFTER}
    if plan.actions and all({x.key, x.step} & failing for x in plan.actions):
        stuck = stuck_actions(plan, actual)
        listed = "".join(f"\n  {line}" for line in stuck[:10])
        raise RealmctlError(f"all else is done, but {len(stuck)} keep failing:{listed}", _AGAIN)
    return not (plan.actions or plan.idle_bots)


def _trouble(view: View) -> str | None:
    bridge, stalled = condition(view.status, "BridgeConnected"), condition(view.status, "Stalled")
    if not in_control(view.status) or stalled["reason"] == "OutcomeUnknown":
        return str(stalled["message"])
    if view.status["suspended"]:
        return "the realm has been suspended: run `realmctl resume`"
    return None if bridge["status"] else str(bridge["message"])


def _let_rows_follow(realm: Realm, desired: DesiredState, left: Plan) -> None:
    """The server writes `online` a moment later, and with no service that is what `diff` reads."""
    deadline = time.monotonic() + _ROWS_FOLLOW_S
    while (
        len(realm.look().plan(desired).actions) > len(left.actions) and time.monotonic() < deadline
    ):
        time.sleep(_LOOK_EVERY_S)


class _Meter:
    """A bar on a terminal; elsewhere, a line now and then."""

    def __init__(self, plan: Plan) -> None:
        self._planned = Counter(action.kind for action in plan.actions)
        self._done: Counter[str] = Counter()
        self._failures = 0
        self._bar = Progress(
            *(BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()),
            TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            transient=True,
        )
        self._task = self._bar.add_task("", total=len(plan.actions))
        self._reported_at = time.monotonic()

    def __enter__(self) -> "_Meter":
        if self._bar.console.is_terminal:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar.console.is_terminal:
            self._bar.stop()

    def count(self, entry: Entry) -> None:
        if entry.state is State.SUCCEEDED and entry.kind in self._planned:
            self._done[entry.kind] += 1
        elif entry.state is State.FAILED and not entry.routine:
            self._failures += 1
            if self._failures <= _FAILURES_SHOWN:
                self._say(f"{entry.kind} {entry.name or ''} failed: {entry.detail or entry.reason}")

    def summary(self) -> str:
        done = (f"{self._done[kind]} {kind}" for kind in self._planned if self._done[kind])
        return ", ".join(done) or "no step was left to take"

    def show(self, trouble: str | None) -> None:
        steps = sum(min(self._done[kind], planned) for kind, planned in self._planned.items())
        waiting = "waiting for the worldserver" if trouble else ""
        self._bar.update(self._task, completed=steps, description=waiting)
        quiet = self._bar.console.is_terminal and not trouble
        if not quiet and time.monotonic() - self._reported_at >= _REPORT_EVERY_S:
            self._reported_at = time.monotonic()
            failures = self._failures and f"{self._failures} failed tries: see `realmctl journal`"
            parts = (f"{steps}/{self._planned.total()} steps", failures, trouble)
            self._say("; ".join(part for part in parts if part))

    def _say(self, line: str) -> None:
        # The engine's thread says it, and must outlive a terminal that has gone.
        with suppress(OSError):
            self._bar.console.print(line, markup=False, highlight=False, soft_wrap=True)
