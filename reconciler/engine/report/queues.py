"""How long humans wait in the game's queues, for the journal and for `why`."""

from reconciler.engine.loop.session import Session
from reconciler.engine.state.observe import ActualState
from reconciler.model.journal import Json, State
from reconciler.model.plan import Plan
from reconciler.model.queues import A_DUNGEON, battleground

#: The kind of the journal's entry, and of the script's event.
WAIT, WAIT_ENDED = "queue", "queue_ended"


def journal_wait(session: Session, event: Json) -> None:
    wanted = session.desired.realm.queues if session.desired else None
    battle = event.get("battleground", 0)
    if not (wanted and (wanted.battlegrounds if battle else wanted.dungeon_finder)):
        return
    name = battleground(battle).name if battle else event.get("text") or A_DUNGEON
    waited_s, got_in = event["waited_s"], event["got_in"]
    reason = f"{'entered' if got_in else 'left the queue for'} {name} after {waited_s} s"
    entry = session.entry(WAIT, State.SUCCEEDED, reason, event["who"][2])
    kind = "battleground" if battle else "dungeon"
    after = {"queue": kind, "name": name, "waited_s": waited_s, "got_in": got_in}
    session.ledger.record(entry._replace(after=after, routine=True))


def queue_of(actual: ActualState, plan: Plan, name: str) -> Json | None:
    """The one that this human waits in, or that this bot serves."""
    # Only the controller knows whom it has sent for.
    known = actual.status.get("queues") if actual.status else None
    queues: list[Json] = known or [each.as_json(actual.now) for each in plan.queues]
    return next((q for q in queues if name in (*q["humans"], *q["bots"], *q["coming"])), None)
