"""What the model has been asked in the last hour, against what it may be."""

from collections import Counter, deque
from dataclasses import dataclass

from reconciler.model.realm import Budgets

_HOUR_S = 3600


@dataclass(slots=True)
class Call:
    time: float
    resident: str
    #: The most that it can take, until the model has said what it took.
    tokens: int


class Spending:
    def __init__(self) -> None:
        self._calls: deque[Call] = deque()
        self._calls_by: Counter[str] = Counter()
        self._tokens_by: Counter[str] = Counter()

    def exceeded_by(self, call: Call, budgets: Budgets, share: float) -> str | None:
        """The budget that this call would pass that share of, if any."""
        while self._calls and self._calls[0].time <= call.time - _HOUR_S:
            old = self._calls.popleft()
            self._calls_by[old.resident] -= 1
            self._tokens_by[old.resident] -= old.tokens
        after = {
            "calls_per_hour": len(self._calls) + 1,
            "tokens_per_hour": self._tokens_by.total() + call.tokens,
            "resident_calls_per_hour": self._calls_by[call.resident] + 1,
            "resident_tokens_per_hour": self._tokens_by[call.resident] + call.tokens,
        }
        return next((name for name, n in after.items() if n > getattr(budgets, name) * share), None)

    def add(self, call: Call) -> None:
        self._calls.append(call)
        self._calls_by[call.resident] += 1
        self._tokens_by[call.resident] += call.tokens

    def shift(self, seconds: float) -> None:
        for call in self._calls:
            call.time += seconds

    def correct(self, call: Call, tokens: int) -> None:
        if self._calls and call.time >= self._calls[0].time:
            self._tokens_by[call.resident] += tokens - call.tokens
            call.tokens = tokens
