"""What the planners of both queues give: places to fill, and bots to let go."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from reconciler.model.catalog import Faction, Levels, Role
from reconciler.model.inventory import Bot
from reconciler.model.queue_actions import Enlist
from reconciler.model.queues import Post, QueueReport
from reconciler.model.world import Live
from reconciler.plan.desired import DesiredState


class Serving(NamedTuple):
    bot: Bot
    level: int
    post: Post


class Vacancy(NamedTuple):
    faction: Faction
    levels: Levels
    #: The best of those levels.
    level: int
    #: What a new bot would be. With `any_role`, one that exists may be anything.
    role: Role
    #: All of the step but its bot.
    order: Enlist
    any_role: bool = False


class Release(NamedTuple):
    bot: Bot
    reason: str
    unfit: bool = False


@dataclass
class Demand:
    """One party, or one bracket."""

    report: QueueReport
    since: float
    kept: list[Serving] = field(default_factory=list)
    released: list[Release] = field(default_factory=list)
    vacancies: list[Vacancy] = field(default_factory=list)

    def refuse(self, problem: str) -> None:
        self.report = self.report._replace(problem=problem)


def beyond_reach(desired: DesiredState) -> str:
    return f"bots keep to {desired.era.era}, and to level {desired.level_cap}"


def names_of(guids: Iterable[int], live: Live) -> tuple[str, ...]:
    return tuple(live.players[guid].name for guid in guids if guid in live.players)


def levels_of(guids: Iterable[int], live: Live) -> list[int]:
    return [live.players[guid].level for guid in guids if guid in live.players]


def nearest_in(levels: Levels, level: int) -> int:
    return min(max(level, levels.low), levels.high)
