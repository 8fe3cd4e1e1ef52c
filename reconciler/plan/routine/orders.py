"""The details of an action that take the bot's profile: its build, day, conduct and landing places.

A plan can hold 20,000 actions and is made again in seconds, and profiles stay in the store. So an
action carries only what these functions need beside the profile, and they run when it starts.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from reconciler.model.actions import Direct, Pause, PlanDay
from reconciler.model.catalog import Point
from reconciler.model.day import Day, Intent
from reconciler.model.dungeons import DUNGEONS
from reconciler.model.in_flight import Duty
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json
from reconciler.model.profile import Profile
from reconciler.model.world import Player
from reconciler.plan.desired import DesiredState
from reconciler.plan.generate.builds import build_for, conduct_for, era_limits
from reconciler.plan.generate.dice import derive
from reconciler.plan.generate.gear import gear_build
from reconciler.plan.generate.places import birthplaces, landing_points, may_visit
from reconciler.plan.routine.days import plan_day

PAUSED_INTENT = "paused"
_MOST_CAMPS = 40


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
        fixed = desired.holds_level(bot)
        build = build_for(self.profile, level=self._level, fixed_level=fixed, era=desired.era)
        if not desired.knows_spec(bot):
            del build["spec"], build["tab"]
        return build | gear_build(desired.written(bot))

    def owed_parts(self) -> list[str]:
        """Every outfit teaches the build's skills, so they are no part of their own."""
        return sorted(self.bot.owed - {"skills"})

    def day(self, action: PlanDay) -> Day:
        catalog, avoid = self.desired.catalog, self.duty.avoid
        profile = self._profile_in_era
        slots = plan_day(profile, action.date, catalog, level=self._level, avoid=avoid)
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
            profile,
            intent,
            level=player.level,
            map_id=map_id,
            seed=self.seed,
            zone=zone,
            era=desired.era,
        )
        if desired.supplies(self.bot):
            spec = {"spec": profile.spec} if desired.knows_spec(self.bot) else {}
            limits = {**era_limits(profile, desired.era), **gear_build(desired.written(self.bot))}
            conduct["upkeep"] = {"quality": profile.gear_quality, **spec, **limits}
        return conduct

    def landing_points(
        self, action: Direct, camps: Mapping[int, Sequence[Point]]
    ) -> Sequence[Point]:
        intent, zone_id = action.slot
        zone, level = self.desired.catalog[zone_id], self.player.level
        return landing_points(zone, self.bot.faction, intent, level, camps.get(zone_id, ()))

    def walk(self, zone_id: int | None, camps: Sequence[Point] = (), *, last: bool = False) -> Json:
        return walk_into(self.desired, self.bot, self.player.level, zone_id, camps, last=last)

    def way_out(self, dungeon_id: int | None) -> Json:
        """Near the door if it may be there. The script takes the first that no human can see."""
        dungeon = DUNGEONS.get(dungeon_id or 0)
        if dungeon is None:
            return {}
        catalog, faction, level = self.desired.catalog, self.bot.faction, self.player.level
        outside = catalog.get(dungeon.outside)
        near: Sequence[Point] = ()
        if outside and may_visit(outside, faction, level):
            near = landing_points(outside, faction, Intent.TOWN, level)
        exits = [*near, *birthplaces(self.profile, catalog)[1]]
        return {"dungeon": dungeon.map, "exits": _places(exits)}

    @property
    def _profile_in_era(self) -> Profile:
        """Without a `zone` that the era doesn't have yet."""
        pinned = self.desired.catalog.get(self.profile.zone or 0)
        too_early = pinned and not self.desired.era.has_zone(pinned)
        return replace(self.profile, zone=None) if too_early else self.profile

    @property
    def _level(self) -> int:
        return self.desired.intended_level(self.bot, self.player.level)


def walk_into(
    desired: DesiredState,
    bot: Bot,
    level: int,
    zone_id: int | None,
    camps: Sequence[Point] = (),
    *,
    last: bool = False,
) -> Json:
    """With `travel.walk`: where in a zone a bot may land, if humans can see the place itself.

    The list is most of a message, and seldom needed. Without a zone it is left empty.
    """
    if not desired.realm.travel.walk:
        return {}
    zone = desired.catalog.get(zone_id or 0)
    if zone is None:
        return {"walk": {"via": [], "open": False, "last": last}}
    whole = desired.catalog.get(zone.parent or zone.id, zone)
    points = [*whole.points, *(() if whole.own_points else camps[:_MOST_CAMPS])]
    via = [p for p in points if p.welcomes(bot.faction) and (p.level or 0) <= level + 1]
    return {"walk": {"via": _places(via), "open": whole.kind != "capital", "last": last}}


def _places(points: Sequence[Point]) -> list[list[float]]:
    return [[point.map, point.x, point.y, point.z] for point in points]
