"""Erases an offline character. It has succeeded once the row is gone."""

from collections.abc import Sequence
from dataclasses import dataclass

from reconciler.engine.operations.base import (
    Declined,
    Handler,
    Send,
    Subjects,
    Timing,
    Verdict,
    target_guid,
)
from reconciler.engine.operations.batch import Batch
from reconciler.engine.operations.evidence import judge_queued
from reconciler.engine.state.ledger import Ledger
from reconciler.game.rows import Game
from reconciler.model.actions import (
    Delete,
)
from reconciler.model.journal import Operation, State
from reconciler.model.world import Character
from reconciler.plan.population.rotation import spared_by_acquaintance


@dataclass
class EraseHandler(Handler[Delete]):
    handles = Delete
    subjects = Subjects.OFFLINE

    game: Game
    ledger: Ledger
    characters: dict[int, Character]

    def start(self, action: Delete, batch: Batch) -> Send | Declined:
        bot = batch.bots[action.key]
        row = batch.rows[bot.guid or 0]
        if row.online:
            # The logout's save is still queued. Confirm it before the erase.
            return Declined(State.DEFERRED, "its logout is not saved yet")
        if spared_by_acquaintance(bot) and not all(
            map(self._is_ours, self.game.acquaintances(row))
        ):
            return Declined(reread_rows=True)
        before = {"guid": row.guid, "account": row.account, "level": row.level}
        return Send({"target": bot.target}, before)

    def look(self, operations: Sequence[Operation]) -> bool:
        guids = [target_guid(op) for op in operations]
        for guid in guids:
            self.characters.pop(guid, None)
        self.characters.update(self.game.by_guid(guids))
        return False

    def judge(self, op: Operation, timing: Timing) -> Verdict | None:
        bot, row = self.ledger.bots[op.key], self.characters.get(target_guid(op))
        if row is None or (row.account, row.created) != (bot.account, bot.created):
            return Verdict(State.SUCCEEDED)
        verdict = judge_queued(op, timing)
        # No guid is reused within a run, so a second erase can do no more than the first.
        if not (verdict or op.answer) and timing.beyond_answer:
            return Verdict(State.DEFERRED, "no answer came, and the character is still there")
        return verdict

    def effects(self, op: Operation, now: float) -> None:
        self.ledger.remove_bot(op.key)

    def _is_ours(self, row: Character) -> bool:
        ledger = self.ledger
        return any(ledger.bots[key].is_in(row) for key in ledger.keys_on.get(row.account, ()))
