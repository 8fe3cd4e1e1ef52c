"""The map: the catalog's points on one sheet, and who is in which zone, now or as planned.

The script reports zones and no positions, so a page scatters each zone's people over it.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from bridge.dashboard.picture import Picture
from reconciler.engine.report.parties import parties_json
from reconciler.engine.state.observe import ActualState
from reconciler.model.catalog import RACES, Point, Region, Zone
from reconciler.model.day import STAY
from reconciler.model.in_flight import Duty
from reconciler.model.inventory import Bot
from reconciler.model.journal import Json
from reconciler.model.realm import Surplus
from reconciler.model.realm.windows import Moment
from reconciler.model.teams import AnyPool, TeamId
from reconciler.model.world import BOT, DEAD, Player
from reconciler.plan.census import Census
from reconciler.plan.claims import HANDS_OFF, Claim, claim_on
from reconciler.plan.desired import DesiredState
from reconciler.plan.population.attendance import generated_online, identity_online
from reconciler.plan.population.targets import scheduled

#: Where each continent lies on the sheet, in yards to the right and down.
_ON_THE_SHEET = {
    Region.KALIMDOR: (-17_000, 500),
    Region.NORTHREND: (1_000, -2_200),
    Region.OUTLAND: (5_500, 7_500),
    Region.EASTERN_KINGDOMS: (12_000, -2_000),
}
#: The blood elves' and the draenei's lands are kept on Outland's map, far from their coasts.
_OUTLAND_MAP = 530
_TO_ITS_COAST = {Region.EASTERN_KINGDOMS: (-2_400, 2_400), Region.KALIMDOR: (-17_600, -10_100)}


class Dot(NamedTuple):
    name: str
    zone: int
    #: A faction, `humans`, or `others` where the race isn't known.
    side: str
    activity: str
    level: int
    #: Its party's leader.
    party: str | None = None


def atlas(desired: DesiredState) -> Json:
    zones = [zone for zone in desired.catalog.values() if zone.parent is None and zone.points]
    return {
        "zones": [
            {
                "id": zone.id,
                "name": zone.name,
                "region": zone.region,
                "capital": zone.kind == "capital",
                "points": [(*_on_sheet(zone, point), point.kind) for point in zone.points],
            }
            for zone in zones
        ]
    }


def activity_of(player: Player, duty: Duty | None) -> str:
    """What a bot was last told and confirmed, unless something has taken it over."""
    if not player.flags & BOT:
        return "playing"
    if player.flags & DEAD:
        return "dead"
    if (claim := claim_on(player)) in HANDS_OFF:
        return "paused" if claim is Claim.PAUSE else "company"
    return duty.doing.intent if duty and duty.doing else "undirected"


def people_now(actual: ActualState, desired: DesiredState) -> list[Dot]:
    rows, duties = actual.observed.roster.characters, actual.in_flight.duties or {}
    parties = parties_json(actual, desired)["parties"]
    leaders = {each["name"]: party["leader"] for party in parties for each in party["members"]}
    dots = []
    for guid, player in actual.observed.live.players.items():
        race = RACES.get(rows[guid].race) if guid in rows else None
        side = "humans" if not player.flags & BOT else race.faction if race else "others"
        activity, name = activity_of(player, duties.get(guid)), player.name
        dots.append(Dot(name, player.zone, side, activity, player.level, leaders.get(name)))
    return dots


def people_planned(picture: Picture, local: datetime) -> tuple[list[Dot], int]:
    """By the schedules and the day plans; and how many more are due, with no day plan yet."""
    actual, desired, _ = picture
    census = Census(actual.inventory.bots.values(), actual.observed, ())
    moment = Moment.of(local, census.live.game_events)
    days = actual.inventory.days
    today = {key: day for key, day in days.items() if day.date == local.date().isoformat()}
    dots, due = [], 0
    for bots, wanted in _due(desired, census, moment):
        planned = [bot for bot in bots if bot.key in today]
        planned.sort(key=lambda bot: bot.key not in census.online)
        due += wanted
        for bot in planned[:wanted]:
            seen = census.online.get(bot.key) or census.row(bot)
            intent, area = today[bot.key].slots[local.hour]
            parent = desired.catalog[area].parent if area in desired.catalog else None
            zone = seen.zone if area == STAY else parent or area
            dots.append(Dot(bot.name, zone, bot.faction, intent, seen.level))
    return dots, due - len(dots)


def _due(desired: DesiredState, census: Census, moment: Moment) -> Iterator[tuple[list[Bot], int]]:
    realm = desired.realm
    drains = realm.loader.surplus is Surplus.DRAIN
    targets: dict[AnyPool, int] = {
        id_: max(scheduled(pool, moment)[0], 0 if drains else census.online_in[id_])
        for id_, pool in desired.pools.items()
    }
    targets |= {TeamId.of(name): generated_online(x, moment) for name, x in realm.teams.items()}
    for pool, target in targets.items():
        yield census.pools[pool], target
    names = [n for n, each in desired.identities.items() if identity_online(realm, n, each, moment)]
    yield [census.owned[name] for name in names if name in census.owned], len(names)


def _on_sheet(zone: Zone, point: Point) -> tuple[int, int]:
    right, down = _ON_THE_SHEET[zone.region]
    across, along = _TO_ITS_COAST.get(zone.region, (0, 0)) if point.map == _OUTLAND_MAP else (0, 0)
    # The game's x runs north and its y west.
    return round(right + across - point.y), round(down + along - point.x)
