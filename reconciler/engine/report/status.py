"""The realm's status and conditions, as `status` and `/api/status` give them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from reconciler.engine.loop.backoff import FIGHT, key_of
from reconciler.engine.report.parties import PartyTally
from reconciler.engine.state.observe import ActualState
from reconciler.engine.state.sighting import OUT_OF_TOUCH
from reconciler.model.artifact import Revision
from reconciler.model.in_flight import Duty
from reconciler.model.journal import Json
from reconciler.model.plan import HELD_EARLIER, Hold, Plan
from reconciler.model.sighting import Unseen
from reconciler.model.tracked import select
from reconciler.model.world import Live
from reconciler.plan.claims import HANDS_OFF, Claim, claim_on

#: After this many failures in a row, an action is taken to need the operator.
STUCK_AFTER = 3
_MOST_LISTED = 200


class Finding(NamedTuple):
    reason: str
    message: str


NO_CONTROLLER = Finding(
    "NoController", "no `realmctl serve` is running, so this comes from the game's saved rows"
)


@dataclass(slots=True)
class Readings:
    """Each Finding is None where all is well."""

    mode: str
    plan: Plan | None = None
    actual: ActualState | None = None
    applied: Revision | None = None
    attempted: Revision | None = None
    controller: str | None = None
    suspended: str | None = None
    source: Finding | None = None
    bridge: Finding | None = None
    database: Finding | None = None
    fault: Finding | None = None
    in_flight: int = 0
    unknown: list[str] = field(default_factory=list)
    slowdown: float = 1.0
    #: The gap that `interval_ms: auto` has come to. None at a fixed pace.
    auto_gap_ms: int | None = None
    tick_ms: float | None = None
    #: The script's version and what its build binds.
    hello: Json | None = None
    #: When the worldserver was last heard of, where it is not in view.
    last_seen: float | None = None


def describe(now: Readings, tally: PartyTally | None = None) -> Json:
    plan, unseen = now.plan, _unseen(now)
    converged = bool(plan and plan.converged and not (now.in_flight or unseen))
    unknown = {"online": None} if unseen else {}
    live = now.actual.observed.live if now.actual else Live()
    held = plan.hold.actions if plan and plan.hold else ()
    backoff = now.actual.in_flight.backoff if now.actual else {}
    humans = len(live.humans)
    online = {"bots": len(live.players) - humans, "humans": humans}
    return {
        "mode": now.mode,
        "revision": now.applied.id if now.applied else None,
        "attempted_revision": now.attempted.id if now.attempted else None,
        "converged": converged,
        "suspended": now.suspended is not None,
        "held": plan.id if plan and plan.hold else None,
        "held_steps": [[x.name, x.kind] for x in held[:_MOST_LISTED]],
        "stall": plan.stall.id if plan and plan.stall else None,
        "controller": now.controller,
        "bridge": now.hello,
        "pools": {pool: count._asdict() | unknown for pool, count in plan.pools.items()}
        if plan
        else {},
        "online": {who: None if unseen else count for who, count in online.items()},
        "unknown": unseen and unseen.to_json(),
        "pending": dict(Counter(action.kind for action in plan.actions)) if plan else {},
        "in_flight": now.in_flight,
        "pace": {
            "auto": now.auto_gap_ms is not None,
            "interval_ms": plan and (now.auto_gap_ms or round(plan.interval_ms * now.slowdown)),
            "slowdown": round(now.slowdown, 1),
            "tick_ms": now.tick_ms,
        },
        "zones": [zone._asdict() for zone in plan.zones] if plan and not unseen else [],
        "setbacks": {
            key_of(step): each.reason for step, each in islice(backoff.items(), _MOST_LISTED)
        },
        "parties": (tally or PartyTally()).counts(now.actual)
        if now.actual and not unseen
        else None,
        "claims": _claims(now.actual) if now.actual else {},
        "warnings": list(plan.warnings) if plan else [],
        "teams": [team._asdict() | unknown for team in plan.teams] if plan else [],
        "guilds": [guild._asdict() for guild in plan.guilds] if plan else [],
        "queues": [x.as_json(now.actual.now) for x in plan.queues] if plan and now.actual else [],
        "conditions": _conditions(now, converged),
    }


def describe_unattended(actual: ActualState) -> Json:
    applied = actual.applied_revision
    plan = actual.plan(actual.applied_state()) if applied else None
    if plan and actual.inventory.held:
        plan = replace(plan, id=actual.inventory.held, hold=Hold([HELD_EARLIER], ()))
    readings = Readings(actual.mode, plan, actual, applied, applied, suspended=actual.suspended)
    return describe(replace(readings, bridge=NO_CONTROLLER))


def condition(status: Json, type_: str) -> Json:
    conditions: list[Json] = status["conditions"]
    return next(each for each in conditions if each["type"] == type_)


def in_control(status: Json) -> bool:
    return condition(status, "Stalled")["reason"] not in ("DatabaseUnavailable", "NotInControl")


def _unseen(now: Readings) -> Unseen | None:
    if now.database:
        return Unseen("the service has lost its database or its lock", now.last_seen)
    if now.controller and now.bridge:
        return Unseen(OUT_OF_TOUCH, now.last_seen)
    if now.actual is None:
        return Unseen("no realm has been read yet", now.last_seen)
    return now.actual.observed.live.unseen


def _claims(actual: ActualState) -> dict[str, Claim]:
    """By name, those that take a bot's duty to tell, which only the controller knows."""
    players = actual.observed.live.players
    found: dict[str, Claim] = {}
    for guid, duty in select(actual.in_flight.duties or {}, _is_off_its_day):
        if player := players.get(guid):
            claim = claim_on(player, duty, actual.now)
            if claim is not Claim.DAY and claim not in HANDS_OFF:
                found[player.name] = claim
    return found


def _is_off_its_day(duty: Duty) -> object:
    return duty.errand or duty.drawn_at


def _conditions(now: Readings, converged: bool) -> list[Json]:
    stalled, working = _stalled(now), _working(now)
    # With no controller, the rows are all there is to go by, and they can show a converged realm.
    cut_off = now.bridge if now.controller else None
    if not cut_off and now.actual and (unseen := now.actual.observed.live.unseen):
        cut_off = Finding("Unknown", str(unseen))
    unready = stalled or now.source or cut_off or working
    if not unready and not converged:
        unready = Finding("NothingApplied", "no realm has been applied yet")
    return [
        _condition(
            "Ready", not unready, unready or Finding("Converged", "the realm is as declared")
        ),
        _condition("Reconciling", bool(working and not now.bridge and not now.suspended), working),
        _condition("Stalled", bool(stalled), stalled),
        _condition("SourceValid", not now.source, now.source or Finding("Valid", "")),
        _condition("BridgeConnected", not now.bridge, now.bridge or Finding("Connected", "")),
        _condition("ControlPlaneFault", bool(now.fault), now.fault),
    ]


def _condition(type_: str, status: bool, finding: Finding | None) -> Json:
    reason, message = finding or ("None", "")
    return {"type": type_, "status": status, "reason": reason, "message": message}


def _stalled(now: Readings) -> Finding | None:
    plan = now.plan
    if now.database or plan is None:
        return now.database
    if plan.stall:
        return Finding(plan.stall.reason, f"{plan.stall.message}; {plan.stall.hint}")
    if plan.hold:
        reasons = "; ".join(plan.hold.reasons)
        return Finding("HeldForApproval", f"{reasons}: run `realmctl approve {plan.id}`")
    if plan.blocked:
        name, message, hint = plan.blocked[0]
        return Finding("Blocked", f"{name}: {message}; {hint}{_more(len(plan.blocked))}")
    if stuck := stuck_actions(plan, now.actual):
        reason = "Fight" if FIGHT in stuck[0] else "ActionFailing"
        return Finding(reason, stuck[0] + _more(len(stuck)))
    if now.unknown:
        message = f"the outcome for {now.unknown[0]} is not known yet{_more(len(now.unknown))}"
        return Finding("OutcomeUnknown", f"{message}; see the worldserver's log")
    return None


def stuck_actions(plan: Plan, actual: ActualState | None) -> list[str]:
    backoff = actual.in_flight.backoff if actual else {}
    stuck: dict[str, str] = {}
    for action in plan.actions if backoff else ():
        if (retry := backoff.get(action.step)) and retry.failures >= STUCK_AFTER:
            stuck.setdefault(action.key, f"{action.kind} {action.name}: {retry.reason}")
    return list(stuck.values())


def _working(now: Readings) -> Finding | None:
    if now.suspended:
        return Finding("Suspended", f"suspended by {now.suspended}: run `realmctl resume`")
    left = max(len(now.plan.actions) if now.plan else 0, now.in_flight)
    if not left:
        return None
    if now.slowdown > 1:
        tick = f"the world tick is {now.tick_ms or 0:.0f} ms"
        return Finding("Throttled", f"{left} to go, {now.slowdown:.1f} times slower: {tick}")
    return Finding("Progressing", f"{left} to go")


def _more(count: int) -> str:
    return f" (and {count - 1} more)" if count > 1 else ""
