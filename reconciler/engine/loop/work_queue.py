"""A plan, consumed in order: one step at a time for each character, and the pools in turn."""

from collections import deque
from collections.abc import Container, Iterable, Mapping

from reconciler.model.actions import Action
from reconciler.model.realm import PoolId


class WorkQueue:
    def __init__(self) -> None:
        self._steps: dict[str, list[Action]] = {}
        self._unpaced: deque[Action] = deque()
        self._lines: dict[PoolId | None, deque[Action]] = {p: deque() for p in (None, *PoolId)}
        self._turns = deque(self._lines.values())

    def __bool__(self) -> bool:
        return bool(self._unpaced) or any(self._turns)

    def load(
        self, actions: Iterable[Action], in_flight: Mapping[str, str], waiting: Container[str]
    ) -> None:
        self._steps = {}
        for line in (self._unpaced, *self._turns):
            line.clear()
        for action in actions:
            if action.key in self._steps:
                self._steps[action.key].append(action)
            elif action.key in in_flight:
                # A plan lists a step until its effect is seen, so this one may be under way.
                under_way = action.kind == in_flight[action.key]
                self._steps[action.key] = [] if under_way else [action]
            elif action.key not in waiting:
                self._steps[action.key] = []
                self._line(action).append(action)

    def has_work_for(self, key: str) -> bool:
        return key in self._steps

    def advance(self, key: str) -> None:
        """The next step goes first, so that a new bot comes online before more are made."""
        if steps := self._steps.get(key):
            action = steps.pop(0)
            self._line(action).appendleft(action)
        else:
            self.abandon(key)

    def abandon(self, key: str) -> None:
        self._steps.pop(key, None)

    def next_unpaced(self) -> Action | None:
        return self._unpaced.popleft() if self._unpaced else None

    def next_paced(self) -> Action | None:
        for _ in range(len(self._turns)):
            line = self._turns[0]
            self._turns.rotate(-1)
            if line:
                return line.popleft()
        return None

    def _line(self, action: Action) -> deque[Action]:
        return self._lines[action.pool] if action.paced else self._unpaced
