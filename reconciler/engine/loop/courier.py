"""Steps about one character that no plan makes, and that go on while the realm is suspended.

Each is safe to ask for again, so its caller asks until it sees the effect, and keeps no state.
"""

from reconciler.engine.loop.backups import about
from reconciler.engine.loop.session import OUTBOX_S, Session
from reconciler.engine.state.safekeeping import back_up
from reconciler.model.backup import BackUp, Backup, Loss
from reconciler.model.inventory import Bot
from reconciler.model.journal import Entry, Json, Operation, State

_FIRST_WAIT_S = 5
_LONGEST_WAIT_S = 120


class Courier:
    def __init__(self, session: Session, kind: str, actor: str, name: str | None) -> None:
        self._session, self._kind, self._actor, self._name = session, kind, actor, name
        self._key = f"{kind}:{name or ''}"
        self._op: Operation | None = None
        self._step = ""
        self._due_at = 0.0
        self._tries = 0

    @property
    def waiting(self) -> bool:
        return bool(self._op and self._op.open)

    @property
    def refusal(self) -> Json | None:
        """The script's answer to the last step, if that was no."""
        answer = self._op and self._op.answer
        return answer if answer and not answer["ok"] else None

    def done(self, step: str) -> bool:
        """The script has said yes to it, which for a queued command proves no effect."""
        return self._step == step and bool(self._op and self._op.answer and not self.refusal)

    def gave_up(self, most_tries: int) -> bool:
        """The last step was sent that often, and its last try has had its time."""
        return self._tries >= most_tries and self.is_due(self._step)

    @property
    def why_not(self) -> str:
        return self.refusal["error"] if self.refusal else f"the server did not {self._step}"

    def is_due(self, step: str) -> bool:
        left = self._due_at - self._session.now
        # The clock can be set back.
        return not self.waiting and (step != self._step or not 0 < left <= _LONGEST_WAIT_S)

    def ask(self, step: str, message: Json, operation_id: str | None = None) -> None:
        """Does nothing while the last request for that step may yet take effect."""
        if not self.is_due(step):
            return
        session = self._session
        self._tries = self._tries + 1 if step == self._step else 1
        wait = min(_FIRST_WAIT_S * 2 ** min(self._tries - 1, 10), _LONGEST_WAIT_S)
        self._step, self._due_at = step, session.now + wait
        session.backoff.forget(self._key)
        self._op = session.begin(
            self._key,
            self.entry(State.PENDING, step)._replace(routine=True),
            {**message, "boot": session.live.boot},
            operation_id=operation_id,
            waits_s=OUTBOX_S,
        )

    def entry(self, state: State, reason: str) -> Entry:
        return Entry(self._session.now, self._actor, self._kind, state, reason, self._name)

    def log_out(self, bot: Bot, *, spare_grouped: bool, **pace: int) -> None:
        message = {"kind": "logout", "target": bot.target, "spare_grouped": spare_grouped}
        self.ask("log it out", message | pace)

    def erase(self, bot: Bot, loss: Loss | None, **pace: int) -> Backup | None:
        """For an offline bot whose row is saved. With a `loss`, not without a backup."""
        step, session, backup = "erase it", self._session, None
        if not self.is_due(step):
            return None
        if loss:
            backup = back_up(session.game, session.ledger, bot, loss, session.now)
            entry = self.entry(State.SUCCEEDED, f"it is about to be {loss}")
            session.ledger.record(about(entry._replace(kind=BackUp.kind), backup))
        self.ask(step, {"kind": "erase", "target": bot.target, **pace})
        return backup
