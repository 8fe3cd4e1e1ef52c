"""Skips a stage that had no step to add, for as long as nothing that it goes by has changed."""

from collections.abc import Callable, Hashable
from math import inf
from typing import Any, NamedTuple, TypeVar

from reconciler.plan.builder import PlanBuilder

T = TypeVar("T")


class _Outcome(NamedTuple):
    inputs: object
    until: float
    remarks: list[list[Any]]
    value: Any


class _Outcomes(dict[Hashable, _Outcome]):
    """By stage."""


def unless_settled(
    builder: PlanBuilder, stage: Hashable, inputs: object, run: Callable[[], T]
) -> T:
    """`inputs` is all that `run` reads, but for the realm file and what voids a `Carryover`.

    If time alone can change its mind, it says when through `builder.review_at`.
    """
    outcomes, inputs = builder.carryover.kept(_Outcomes), (builder.desired, inputs)
    lists: list[list[Any]] = [
        builder.notes,
        builder.blocked,
        builder.warnings,
        builder.routine_notes,
    ]
    last = outcomes.get(stage)
    if last and last.inputs == inputs and builder.now < last.until:
        for each, remarks in zip(lists, last.remarks, strict=True):
            each += remarks
        value: T = last.value
        return value
    steps, lengths = len(builder.actions), [len(each) for each in lists]
    builder.holds_until = inf
    value = run()
    if len(builder.actions) == steps:
        added = [each[length:] for each, length in zip(lists, lengths, strict=True)]
        outcomes[stage] = _Outcome(inputs, builder.holds_until, added, value)
    return value
