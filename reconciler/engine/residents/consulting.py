"""Asks the model on other threads, within its budgets, and lets it rest when it is overloaded."""

import threading
from collections.abc import Callable
from concurrent.futures import Future

from reconciler.model.errors import RealmctlError
from reconciler.model.realm import Residents
from reconciler.residents.budget import Call, Spending
from reconciler.residents.model_calls import Answer, Overloaded, Unavailable, most_tokens
from reconciler.residents.providers import Models
from reconciler.residents.situation import Situation

#: Unprompted decisions leave the rest of each budget for answering humans.
_UNPROMPTED_SHARE = 0.5


class OverBudget(RealmctlError):
    pass


class Consulting:
    def __init__(self, models: Models, wake: Callable[[], None]) -> None:
        self._models = models
        self._wake = wake
        self._spending = Spending()
        #: A call that was given up on counts against the concurrency until it ends.
        self._calls: dict[Future[Answer], Call] = {}
        self._resting: Overloaded | None = None
        self._resting_until = 0.0

    def keeps_waiting(self, settings: Residents, now: float) -> bool:
        """Whether a further call would have to wait for one to end."""
        for answer in [each for each in self._calls if each.done()]:
            call = self._calls.pop(answer)
            if not answer.exception() and (tokens := answer.result().tokens):
                self._spending.correct(call, tokens)
        return len(self._calls) >= settings.budgets.concurrency and now >= self._resting_until

    def ask(
        self, key: str, settings: Residents, situation: Situation, *, routine: bool
    ) -> Future[Answer]:
        answer: Future[Answer] = Future()
        call = Call(situation.now, key, most_tokens(situation))
        share = _UNPROMPTED_SHARE if routine else 1

        def ask() -> None:
            try:
                answer.set_result(self._models.ask(settings, situation))
            except RealmctlError as error:
                answer.set_exception(error)
            except Exception as error:
                failure = f"the call to the model failed with {type(error).__name__}"
                answer.set_exception(Unavailable(failure))
            self._wake()

        if self._resting and situation.now < self._resting_until:
            answer.set_exception(Unavailable(self._resting.message, self._resting.hint))
        elif spent := self._spending.exceeded_by(call, settings.budgets, share):
            answer.set_exception(OverBudget(f"`residents.budgets.{spent}` is spent for now"))
        else:
            self._spending.add(call)
            self._calls[answer] = call
            # Not a pool, whose threads would hold up the end of the process.
            threading.Thread(target=ask, name="resident", daemon=True).start()
        return answer

    def rest(self, cause: Overloaded, now: float) -> None:
        self._resting, self._resting_until = cause, now + cause.rest_s

    def shift(self, seconds: float) -> None:
        self._resting_until += seconds
        self._spending.shift(seconds)
