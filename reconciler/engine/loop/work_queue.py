"""A plan, consumed in order: one step at a time for each character, and the pools in turn."""

from collections import deque
from collections.abc import Callable, Container, Iterable, Mapping

from reconciler.model.actions import Action
from reconciler.model.realm import PoolId


class WorkQueue:
    def __init__(self) -> None:
        self._steps: dict[str, list[Action]] = {}
        self._urgent: deque[Action] = deque()
        self._unpaced: deque[Action] = deque()
        self._lines: dict[PoolId | None, deque[Action]] = {p: deque() for p in (None, *PoolId)}
        self._turns = deque(self._lines.values())
        self._favoured: deque[Action] = deque()
        self._favoured_for: object = None
        self._rank: Callable[[Action], int | None] = lambda _: None

    def __bool__(self) -> bool:
        return bool(self._urgent or self._unpaced) or self.has_paced

    @property
    def has_paced(self) -> bool:
        return bool(self._favoured) or any(self._turns)

    def load(
        self, actions: Iterable[Action], in_flight: Mapping[str, str], waiting: Container[str]
    ) -> None:
        self._steps, self._favoured_for, self._rank = {}, None, lambda _: None
        for line in (self._urgent, self._unpaced, self._favoured, *self._turns):
            line.clear()
        postponed: set[str] = set()
        for action in actions:
            key, *others = subjects = action.subjects
            # An action about several can't wait in each one's line, so a later plan starts it.
            if not postponed.isdisjoint(subjects) or (
                others and any(each in self._steps or each in in_flight for each in subjects)
            ):
                postponed.update(subjects)
            elif key in self._steps:
                self._steps[key].append(action)
            elif key in in_flight:
                # A plan lists a step until its effect is seen, so this one may be under way.
                self._steps[key] = [] if action.kind == in_flight[key] else [action]
            elif key not in waiting:
                self._steps.update((each, []) for each in subjects)
                self._line(action).append(action)

    def favour(
        self, occasion: object, ranking: Callable[[], Callable[[Action], int | None]]
    ) -> None:
        """Puts the paced steps that have a rank before the pools' turns, once for an occasion."""
        if occasion == self._favoured_for:
            return
        self._favoured_for, self._rank = occasion, ranking()
        steps = [action for line in (self._favoured, *self._turns) for action in line]
        for line in (self._favoured, *self._turns):
            line.clear()
        for action in steps:
            self._line(action).append(action)
        self._favoured = deque(sorted(self._favoured, key=lambda x: self._rank(x) or 0))

    def has_work_for(self, key: str) -> bool:
        return key in self._steps

    def advance(self, key: str, *others: str) -> None:
        """The next step goes first, so that a new bot comes online before more are made."""
        for each in (key, *others):
            if steps := self._steps.get(each):
                action = steps.pop(0)
                self._line(action).appendleft(action)
            else:
                self.abandon(each)

    def abandon(self, key: str, *others: str) -> None:
        for each in (key, *others):
            self._steps.pop(each, None)

    def next_urgent(self) -> Action | None:
        return self._urgent.popleft() if self._urgent else None

    def next_unpaced(self) -> Action | None:
        return self._unpaced.popleft() if self._unpaced else None

    def next_paced(self) -> Action | None:
        if self._favoured:
            return self._favoured.popleft()
        for _ in range(len(self._turns)):
            line = self._turns[0]
            self._turns.rotate(-1)
            if line:
                return line.popleft()
        return None

    def _line(self, action: Action) -> deque[Action]:
        if action.urgent:
            return self._urgent
        if action.paced and self._rank(action) is not None:
            return self._favoured
        pool = action.pool if isinstance(action.pool, PoolId) else None
        return self._lines[pool] if action.paced else self._unpaced
