"""Lets no step take anything from a character that isn't backed up, and expires old backups."""

from reconciler.database import DatabaseError
from reconciler.engine.loop.session import Session
from reconciler.engine.operations.base import Declined
from reconciler.engine.operations.batch import Batch
from reconciler.engine.state.safekeeping import NoBackup, back_up
from reconciler.model.actions import Action, Outfit
from reconciler.model.backup import BackUp, Backup, Loss
from reconciler.model.inventory import Bot
from reconciler.model.journal import Entry, State
from reconciler.model.world import BOT
from reconciler.plan.safety.backups import MAY_LOSE, loss_in
from reconciler.plan.safety.holding import applied_state
from reconciler.store import backups

#: Each takes dozens of queries, and the turn must not.
_PER_TURN = 10
_FRESH_S = 600
_DAY_S = 24 * 3600


class BackupsFirst:
    """For the actions of one turn."""

    def __init__(self, session: Session, batch: Batch) -> None:
        self._session, self._batch = session, batch
        self._made = 0

    def before(self, action: Action) -> BackUp | Declined | None:
        """None if it may start. A `BackUp` starts in its place, and a later plan has it again."""
        session = self._session
        restoring = session.ledger.inventory.restoring
        if restoring and not restoring.keys().isdisjoint(action.subjects):
            return Declined()
        hello = session.live.hello
        if not (isinstance(action, MAY_LOSE) and hello and BackUp.needs in (hello.ops or ())):
            return None
        bot = session.ledger.bots[action.key]
        row, player = self._batch.rows[bot.guid or 0], session.live.players.get(bot.guid or 0)
        loss = loss_in(action, bot, (player or row).level, self._batch.desired)
        if loss is None:
            return None
        if player and self._is_covered(action, bot, player.level):
            return None
        if player and player.flags & BOT:
            return BackUp(bot.key, bot.name, bot.pool, _reason(loss))
        if player or row.online:
            return Declined(State.DEFERRED, "its logout is not saved yet")
        return self._back_up(bot, loss)

    def _back_up(self, bot: Bot, loss: Loss) -> Declined | None:
        session = self._session
        self._made += 1
        if self._made > _PER_TURN:
            return Declined()
        entry = session.entry(BackUp.kind, State.SUCCEEDED, _reason(loss), bot.name)
        try:
            backup = back_up(session.game, session.ledger, bot, loss, session.now)
        except NoBackup as error:
            session.ledger.record(entry._replace(state=State.FAILED, detail=error.one_line))
            return Declined(State.FAILED, error.one_line)
        session.ledger.record(about(entry, backup))
        return None

    def _is_covered(self, action: Action, bot: Bot, level: int) -> bool:
        """The outfit that follows an edit may come days after the backup that was made for it."""
        try:
            with self._session.ledger.lock.transaction() as db:
                made = backups.listed(db, bot.name)
        except DatabaseError:
            # The attempt to make one says why.
            return False
        return any(
            (each.key, each.created, each.loss) == (bot.key, bot.created, Loss.LEVELS)
            and each.level >= level
            and not each.restored
            and (isinstance(action, Outfit) or abs(self._session.now - each.time) < _FRESH_S)
            for each in made
        )


def about(entry: Entry, backup: Backup) -> Entry:
    return entry._replace(pool=backup.pool, after={"backup": backup.id, "level": backup.level})


def expire_backups(session: Session) -> None:
    """A shorter `keep_days` counts only once it is applied."""
    ledger, desired = session.ledger, session.desired
    applied = ledger.inventory.applied
    if desired is None or session.controls.suspended:
        return
    days = desired.realm.backups.keep_days
    if applied and applied.digest != desired.digest:
        days = max(days, applied_state(applied).realm.backups.keep_days)
    in_use = [each.name for each in ledger.inventory.restoring.values()]
    try:
        with ledger.lock.transaction() as db:
            expired = backups.expire(db, session.now - days * _DAY_S, in_use)
    except DatabaseError:
        # A user with an earlier release's grants has no backups to expire.
        return
    for backup in expired:
        reason = f"its backup is over {days:g} days old, and is removed"
        ledger.record(about(session.entry("expire", State.SUCCEEDED, reason, backup.name), backup))


def _reason(loss: Loss) -> str:
    return f"it is about to be {loss}"
