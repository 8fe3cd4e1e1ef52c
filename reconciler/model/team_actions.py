"""The steps of a summons: one for each member of the team."""

from dataclasses import dataclass

from reconciler.model.actions import Action, Login
from reconciler.model.teams import Summons


@dataclass(frozen=True, slots=True)
class AnswerCall(Login):
    """A login that a human is waiting for."""

    paced = False
    urgent = True


@dataclass(frozen=True, slots=True)
class Summon(Action):
    """Puts a member in the human's group, and brings it to their side."""

    kind = "summon"
    needs = "summon"
    urgent = True
    team: str
    summons: Summons
    #: Its place in the team, which decides where it stands.
    place: int
    raid: bool


@dataclass(frozen=True, slots=True)
class Dismiss(Action):
    """Takes a member out of that group, and home."""

    kind = "dismiss"
    needs = "dismiss"
    team: str
    summons: Summons
