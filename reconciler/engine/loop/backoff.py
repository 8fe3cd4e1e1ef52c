"""Backoff for actions that fail, and for those that succeed again and again to no effect."""

from typing import NamedTuple

from reconciler.model.in_flight import Retry

FIGHT = "something else keeps undoing this"
_FIRST_WAIT_S = 5
_LONGEST_WAIT_S = 900
_LONGEST_DEFERRAL_S = 300
_PATIENCE_S = 30
_FIGHT_ROUNDS = 3
_LOGIN, _LOGOUT = "login", "logout"
#: Longer than the longest wait, or backing off would itself end the fight.
_FIGHT_MEMORY_S = 2 * _LONGEST_WAIT_S


def key_of(step: str) -> str:
    return step.partition("|")[0]


class _Streak(NamedTuple):
    rounds: int
    at: float


class Backoff:
    def __init__(self) -> None:
        #: By an action's `step`, which for most is its key.
        self.by_key: dict[str, Retry] = {}
        self._streaks: dict[str, dict[str, _Streak]] = {}
        self._deferred_since: dict[str, float] = {}
        #: When each was first and last declined, in an unbroken run.
        self._declined: dict[str, tuple[float, float]] = {}

    def waiting(self, now: float) -> set[str]:
        return {key for key, retry in self.by_key.items() if retry.until > now}

    def failed(self, key: str, reason: str, now: float) -> None:
        self._back_off(key, self._failures(key) + 1, reason, now)

    def deferred(self, key: str, reason: str, now: float) -> None:
        """Not a failure, but each try is journalled, so the tries thin out all the same."""
        waited = now - self._deferred_since.setdefault(key, now)
        wait = min(max(waited, _FIRST_WAIT_S), _LONGEST_DEFERRAL_S)
        self.by_key[key] = Retry(now + wait, self._failures(key), reason)

    def keeps_being_declined(self, key: str, now: float) -> bool:
        """Once, a step has lost a race, and the next plan knows better. This one doesn't."""
        first, last = self._declined.get(key, (now, now))
        if now - last > _PATIENCE_S and key not in self.by_key:
            first = now
        self._declined[key] = (first, now)
        return now - first >= _PATIENCE_S

    def succeeded(self, key: str, what: str, now: float, step: str | None = None) -> bool:
        """True when this success shows a fight with another manager."""
        streaks = self._streaks.get(key, {})
        last = streaks.get(what)
        rounds = last.rounds + 1 if last and now - last.at < _FIGHT_MEMORY_S else 1
        self.reset(key)
        self.reset(step or key)
        # Other steps follow every login, so only our own logout explains another login.
        self._streaks[key] = {k: v for k, v in streaks.items() if k == _LOGIN and what != _LOGOUT}
        self._streaks[key][what] = _Streak(rounds, now)
        if rounds >= _FIGHT_ROUNDS:
            self._back_off(step or key, rounds + 1, FIGHT, now)
        return rounds == _FIGHT_ROUNDS

    def reset(self, step: str) -> None:
        for record in (self.by_key, self._streaks, self._deferred_since, self._declined):
            record.pop(step, None)

    def forget(self, key: str) -> None:
        """With all of its steps."""
        for step in [key, *(step for step in self.by_key if key_of(step) == key)]:
            self.reset(step)

    def clear(self) -> None:
        """An edit or a restart may have removed the cause, and explains any repeat."""
        self.by_key.clear()
        self._streaks.clear()
        self._deferred_since.clear()
        self._declined.clear()

    def _failures(self, key: str) -> int:
        return self.by_key[key].failures if key in self.by_key else 0

    def _back_off(self, key: str, failures: int, reason: str, now: float) -> None:
        wait = min(_FIRST_WAIT_S * 2 ** min(failures - 1, 10), _LONGEST_WAIT_S)
        self.by_key[key] = Retry(now + wait, failures, reason)
