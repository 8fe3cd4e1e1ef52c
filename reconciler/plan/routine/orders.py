"""The details of an action that take the bot's profile: its build, day, conduct and landing places.

A plan can hold 20,000 actions and is made again in seconds, and profiles stay in the store. So an
action carries only what these functions need beside the profile, and they run when it starts.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reconciler.model.actions import Direct, Pause, PlanDay
from reconciler.model.catalog import Point
from reconciler.model.day import Day, Intent
from reconciler.model.in_flight import Duty
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json
from reconciler.model.profile import Profile
from reconciler.model.world import Player
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.builds import build_for, conduct_for
from reconciler.plan.generate.dice import derive
from reconciler.plan.generate.places import landing_points
from reconciler.plan.routine.days import plan_day

PAUSED_INTENT = "paused"


class Orders(NamedTuple):
    """For one online bot, at one moment."""

    desired: DesiredState
    bot: Bot
    player: Player
    duty: Duty
    profile: Profile
    now: float

    @property
    def seed(self) -> int:
        """Another for each move, so that a second try goes to another point."""
        return derive(self.bot.blueprint.seed, int(self.now))

    def build(self) -> Json:
        desired, bot = self.desired, self.bot
        build = build_for(self.profile, level=self._level, fixed_level=desired.holds_level(bot))
        if not desired.knows_spec(bot):
            del build["spec"], build["tab"]
        return build

    def owed_parts(self) -> list[str]:
        """Every outfit teaches the build's skills, so they are no part of their own."""
        return sorted(self.bot.owed - {"skills"})

    def day(self, action: PlanDay) -> Day:
        catalog, avoid = self.desired.catalog, self.duty.avoid
        slots = plan_day(self.profile, action.date, catalog, level=self._level, avoid=avoid)
        return Day(action.date, action.basis, slots)

    def conduct(self, action: Direct | Pause) -> Json:
        if isinstance(action, Pause):
            return self.conduct_in(
                self.player.zone, PAUSED_INTENT if action.paused else Intent.REST
            )
        return self.conduct_in(action.slot.zone or self.player.zone, action.slot.intent)

    def conduct_in(self, zone_id: int, intent: str) -> Json:
        desired, profile, player = self.desired, self.profile, self.player
        zone = desired.catalog.get(zone_id)
        map_id = zone.map if zone else player.map
        conduct = conduct_for(
            profile, intent, level=player.level, map_id=map_id, seed=self.seed, zone=zone
        )
        if desired.supplies(self.bot):
            spec = {"spec": profile.spec} if desired.knows_spec(self.bot) else {}
            conduct["upkeep"] = {"quality": profile.gear_quality, **spec}
        return conduct

    def landing_points(
        self, action: Direct, camps: Mapping[int, Sequence[Point]]
    ) -> Sequence[Point]:
        intent, zone_id = action.slot
        zone, level = self.desired.catalog[zone_id], self.player.level
        return landing_points(zone, self.bot.faction, intent, level, camps.get(zone_id, ()))

    @property
    def _level(self) -> int:
        return self.desired.intended_level(self.bot, self.player.level)
