"""Which revision is the applied one: a change becomes that once it has passed the guards."""

from collections.abc import Set
from dataclasses import asdict

from reconciler.engine.loop.session import Session
from reconciler.model.inventory import Applied
from reconciler.model.journal import State
from reconciler.model.plan import Plan
from reconciler.plan.desired import DesiredState
from reconciler.store import state


def accept_or_hold(session: Session, desired: DesiredState, plan: Plan) -> None:
    note_proposal(session, desired, plan)
    if not plan.hold:
        accept(session, desired, plan)


def note_proposal(session: Session, desired: DesiredState, plan: Plan) -> None:
    """Also in an outage and while suspended: a revert must end a hold and its approval then too."""
    approvals = session.controls.approvals
    _drop(session, session.approvals.dead(approvals, desired.digest, plan, session.now))
    if plan.stall:
        return
    ledger = session.ledger
    held_before = ledger.inventory.held
    held = plan.id if plan.hold else None
    if held != held_before:
        ledger.revise(held=held)
        ledger.set_state(state.HELD, held)
        if plan.hold:
            reason = f"{'; '.join(plan.hold.reasons)}: run `realmctl approve {plan.id}`"
            ledger.record(session.entry("hold", State.DEFERRED, reason))


def accept(session: Session, desired: DesiredState, plan: Plan) -> None:
    ledger, revision = session.ledger, desired.artifact.revision
    applied = ledger.inventory.applied
    changed = applied is None or applied.digest != desired.digest
    if not changed and ledger.revision == revision:
        return
    before = {"revision": ledger.revision.id} if ledger.revision else None
    entry = session.entry("revision", State.SUCCEEDED, "this revision is now the one enforced")
    ledger.record(entry._replace(before=before, after={"revision": revision.id}))
    ledger.revision = revision
    ledger.set_state(state.APPLIED, {"digest": desired.digest, "revision": asdict(revision)})
    ledger.set_state(state.APPLIED_PLACES, desired.places())
    if changed:
        ledger.revise(applied=Applied(desired.digest, desired.realm_json), recent=plan.recent)
        ledger.set_state(state.APPLIED_REALM, desired.realm_json)
        ledger.set_state(state.RECENT, plan.recent and state.recent_value(plan.recent))
        # Kept, it would let the same change through another day.
        _drop(session, session.controls.approvals & {plan.id})


def _drop(session: Session, approvals: Set[str]) -> None:
    for approval in approvals:
        session.ledger.set_state(state.APPROVAL + approval, None)
    if approvals:
        left = session.controls.approvals - approvals
        session.controls = session.controls._replace(approvals=left)


def note_stall(session: Session, plan: Plan) -> None:
    stall, before = plan.stall, session.stall_id
    session.stall_id = stall.id if stall else None
    if stall and stall.id != before:
        session.ledger.record(
            session.entry("stall", State.FAILED, f"{stall.message}; {stall.hint}")
        )
