"""Routine work: each online bot lives its day, is kept in repair, and goes where it is wanted."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from reconciler.model.actions import Action, Direct, Maintain, PlanDay, Resurrect
from reconciler.model.catalog import MAX_LEVEL, RACES
from reconciler.model.day import STAGGER_S, STAY, Intent, Slot
from reconciler.model.dungeons import DUNGEONS
from reconciler.model.in_flight import Duty
from reconciler.model.inventory import Bot, Inventory
from reconciler.model.plan import ZoneCount
from reconciler.model.world import BOT, DEAD, Player
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.claims import HANDS_OFF, Claim, claim_on
from reconciler.plan.generate.places import may_visit
from reconciler.plan.routine.director import Post, direct, zones_in_demand
from reconciler.plan.routine.parties import (
    Parties,
    Place,
    plan_new_parties,
    plan_partings,
    review_parties,
)

#: After so many tries, a bot is moved even in a human's sight; one that walks goes elsewhere.
_HIDDEN_TRIES = 4
_FRESH = Duty()
_JUST_ARRIVED = "it has nothing to do yet"


class Routine(NamedTuple):
    actions: list[Action]
    zones: list[ZoneCount]
    idle_bots: int = 0


class _Days(NamedTuple):
    to_plan: list[Action]
    posts: list[Post]
    #: Keys of those whose hour is for a dungeon, and that have no party yet.
    seekers: list[str]
    #: Keys of those in a party that is not on record.
    strays: list[str]


def plan_routine(builder: PlanBuilder, inventory: Inventory) -> Routine:
    census, parties = builder.census, review_parties(builder, inventory)
    if builder.in_flight.duties is None:
        as_they_stand = [
            Post(key, census.owned[key], player, _FRESH, Slot(Intent.REST, player.zone))
            for key, player in census.online.items()
        ]
        return Routine([], direct(builder, as_they_stand)[1])
    days, posts, seekers, strays = _read_days(builder, inventory, parties)
    postings, zones = direct(builder, posts)
    wanted = (_move(builder, p, postings.get(p.key), parties.places.get(p.key)) for p in posts)
    moves = [move for move in wanted if move]
    # A bot with nothing to do comes before one that is only due for a change.
    moves.sort(key=lambda move: move.reason != _JUST_ARRIVED)
    idle = len(days) + sum(post.duty.doing is None for post in posts)
    urgent = [*_resurrections(builder), *plan_partings(builder, parties, strays)]
    new_parties = plan_new_parties(builder, inventory, parties, seekers)
    return Routine([*urgent, *days, *moves, *_checks(builder, posts), *new_parties], zones, idle)


def _read_days(builder: PlanBuilder, inventory: Inventory, parties: Parties) -> _Days:
    """The day plans to make, and what each bot that has one would do by itself now.

    One that is doing that, and needs no check, is left out unless the director may want it.
    """
    census, desired, now = builder.census, builder.desired, builder.now
    duties, basis = builder.in_flight.duties or {}, desired.day_basis
    local = desired.local(now)
    into_hour = local.minute * 60 + local.second
    this_hour, last_hour = _date_and_hour(local), _date_and_hour(desired.local(now - into_hour - 1))
    backoff = builder.in_flight.backoff
    # An update that keeps failing must not cost the bot its day.
    steps = (x for x in builder.actions if not backoff or x.step == x.key or x.step not in backoff)
    changing = {key for action in steps for key in action.subjects}
    changing |= parties.leaving
    to_plan, posts, seekers, strays = found = _Days([], [], [], [])
    places, in_party, in_dungeon = parties.places, Claim.PARTY, Intent.DUNGEON
    owned, days, staggered = census.owned, inventory.days, into_hour < STAGGER_S
    everyone, is_due = bool(zones_in_demand(builder)), _check_is_due(builder)
    limits = {z.id: z.max_level for z in desired.catalog.values() if z.max_level < MAX_LEVEL}
    for key, player in census.online.items():
        duty = duties.get(player.guid, _FRESH)
        # Nearly all have no flag and no errand, and this loop is a third of a pass.
        claim = claim_on(player, duty, now) if player.flags != BOT or duty.errand else None
        if (claim and claim in HANDS_OFF) or key in changing:
            continue
        if claim is in_party and key not in places:
            strays.append(key)
            continue
        bot, day = owned[key], days.get(key)
        late = staggered and into_hour < bot.blueprint.seed % STAGGER_S and duty.doing
        date, hour = last_hour if late and day and day.date == last_hour[0] else this_hour
        if day is None or day.date != date or day.basis != basis:
            to_plan.append(PlanDay(key, bot.name, bot.pool, "it has no current plan", date, basis))
            continue
        own = day.slots[hour]
        limit = limits.get(own.zone) if limits else None
        if limit and player.level > limit and _must_leave(builder, bot, player, limit):
            reason = "it has passed its zone's max_level"
            to_plan.append(PlanDay(key, bot.name, bot.pool, reason, date, basis))
            continue
        if duty.errand and claim is Claim.ERRAND:
            own = duty.errand
        if key in places:
            own = places[key].goal
        elif own.intent is in_dungeon:
            seekers.append(key)
            own = _waiting_place(builder, bot, player)
        if everyone or duty.doing != own or is_due(bot, duty):
            posts.append(Post(key, bot, player, duty, own))
    return found


def _waiting_place(builder: PlanBuilder, bot: Bot, player: Player) -> Slot:
    """It looks for a party in its capital, as a player would."""
    capital = builder.desired.catalog.get(RACES[bot.blueprint.race].capital)
    is_open = capital and may_visit(capital, bot.faction, player.level)
    return Slot(Intent.TOWN, capital.id if capital and is_open else STAY)


def _must_leave(builder: PlanBuilder, bot: Bot, player: Player, limit: int) -> bool:
    """Only if a new plan would take it elsewhere, or it would be planned for ever."""
    written = builder.desired.written(bot)
    return (
        not (written and written.zone) and builder.desired.intended_level(bot, player.level) > limit
    )


def _date_and_hour(local: datetime) -> tuple[str, int]:
    return local.date().isoformat(), local.hour


def _move(
    builder: PlanBuilder, post: Post, posting: Slot | None, place: Place | None
) -> Direct | None:
    bot, player, duty = post.bot, post.player, post.duty
    posting = None if place else posting
    slot = posting or post.own
    if duty.doing == slot:
        return None
    key, name, pool = bot.key, bot.name, bot.pool
    if duty.retry_at > builder.now:
        if duty.doing:
            return None
        return Direct(key, name, pool, _JUST_ARRIVED, slot._replace(zone=STAY), False, stopgap=True)
    zone = builder.desired.catalog.get(slot.zone)
    # After a login or a restart of realmctl, one that is in the right zone carries on where it is.
    teleport = zone is not None and (bool(duty.doing) or player.zone != (zone.parent or zone.id))
    if place:
        # The others come to their leader by themselves.
        teleport = place.leads and not _is_at(builder, player, slot)
        reason = "it leads its party there" if place.leads else "it follows its party"
    elif posting:
        reason = "the director wants more bots there"
    elif not duty.doing:
        reason = _JUST_ARRIVED
    else:
        reason = "it chose to" if slot is duty.errand else "its day plan says so"
    in_sight = duty.deferrals >= _HIDDEN_TRIES
    return Direct(key, name, pool, reason, slot, teleport, in_sight, drawn=posting is not None)


def _is_at(builder: PlanBuilder, player: Player, slot: Slot) -> bool:
    if slot.intent is Intent.DUNGEON:
        return player.map == DUNGEONS[slot.zone].map
    zone = builder.desired.catalog[slot.zone]
    return player.zone == (zone.parent or zone.id)


def _check_is_due(builder: PlanBuilder) -> Callable[[Bot, Duty], bool]:
    """Each bot has its own moment in the interval, and is due if that has come since its check."""
    maintenance, second = builder.desired.realm.maintenance, int(builder.now)
    enabled, interval = maintenance.enabled, maintenance.interval_s

    def is_due(bot: Bot, duty: Duty) -> bool:
        last = duty.checked_at
        return enabled and (
            last is None or last < second - (second + bot.blueprint.seed) % interval
        )

    return is_due


def _checks(builder: PlanBuilder, posts: list[Post]) -> list[Action]:
    is_due = _check_is_due(builder)
    at_login: list[Action] = []
    periodic: list[Action] = []
    for post in posts:
        bot, duty = post.bot, post.duty
        if not (is_due(bot, duty) and builder.desired.maintains(bot)):
            continue
        if builder.census.row(bot).class_id != bot.blueprint.class_id:
            builder.notes.append(
                f"{bot.name}'s class is not its profile's, so it is not maintained"
            )
            continue
        check = Maintain(bot.key, bot.name, bot.pool, "its check is due")
        (at_login if duty.checked_at is None else periodic).append(check)
    return at_login + periodic


def _resurrections(builder: PlanBuilder) -> list[Action]:
    backoff, protected = builder.in_flight.backoff, builder.protected
    found: list[Action] = []
    for player in builder.census.live.players.values() if protected else ():
        if player.flags & DEAD and player.name in protected:
            key = f"resurrect:{player.name}"
            if key not in backoff or backoff[key].until <= builder.now:
                found.append(Resurrect(key, player.name, None, "it is protected, and dead"))
    return found
