"""Chooses a character's appearance from what the creation screen offers its race and gender."""

from typing import NamedTuple

from reconciler.model.blueprint import Blueprint
from reconciler.plan.generate.dice import Dice, derive


class Looks(NamedTuple):
    skin: int
    face: int
    hair_style: int
    hair_color: int
    facial_style: int


# The highest value of each feature, by race, male then female. The client's CharSections.dbc is the
# authority and cannot be shipped, so these are model-supplied. They leave out the looks of barber
# shops and death knights, which not every character may have.
_HIGHEST = {
    1: (Looks(9, 11, 11, 9, 8), Looks(9, 14, 18, 9, 6)),
    2: (Looks(8, 8, 6, 7, 10), Looks(8, 8, 7, 7, 6)),
    3: (Looks(8, 9, 10, 9, 10), Looks(8, 9, 13, 9, 5)),
    4: (Looks(8, 8, 6, 7, 5), Looks(8, 8, 6, 7, 9)),
    5: (Looks(5, 9, 9, 9, 16), Looks(5, 9, 9, 9, 7)),
    6: (Looks(18, 4, 7, 2, 6), Looks(10, 3, 6, 2, 4)),
    7: (Looks(4, 6, 6, 8, 7), Looks(4, 6, 6, 8, 2)),
    8: (Looks(5, 4, 5, 9, 10), Looks(5, 5, 4, 9, 5)),
    10: (Looks(9, 9, 9, 9, 9), Looks(9, 9, 12, 9, 9)),
    11: (Looks(11, 9, 7, 6, 7), Looks(11, 9, 10, 6, 6)),
}


def looks(blueprint: Blueprint) -> Looks:
    dice = Dice(derive(blueprint.seed, "looks"))
    highest = _HIGHEST[blueprint.race][blueprint.gender]
    return Looks(*[dice.below(value + 1) for value in highest])
