"""Writes a few words of life story that fit a character, from the parts in stories.toml."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from reconciler.plan.generate.dice import Dice


def origin(dice: Dice, race: int) -> str:
    return str(dice.choice(_parts()["races"][str(race)]["origins"]))


def vocation(dice: Dice, class_id: int, professions: Sequence[int]) -> str:
    parts = _parts()
    trades = [trade for skill in professions for trade in parts["trades"].get(str(skill), ())]
    return str(dice.choice(parts["classes"][str(class_id)]["vocations"] + trades))


def background(
    dice: Dice, race: int, class_id: int, *, origin: str, home: str, capital: str, haunt: str
) -> str:
    parts = _parts()
    upbringing = dice.choice(parts["races"][str(race)]["upbringings"])
    calling = dice.choice(parts["classes"][str(class_id)]["callings"])
    story = f"{upbringing}. Later {calling}. {dice.choice(parts['ambitions'])}."
    return story.format(origin=origin, home=home, capital=capital, haunt=haunt)


@cache
def _parts() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("stories.toml").read_text("utf-8"))
