"""Routine work: each online bot lives its day, is kept in repair, and goes where it is wanted."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from math import inf
from typing import NamedTuple

from reconciler.model.actions import Action, Direct, Maintain, PlanDay, Resurrect
from reconciler.model.catalog import MAX_LEVEL, RACES
from reconciler.model.day import STAGGER_S, STAY, Intent, Slot
from reconciler.model.dungeons import DUNGEONS
from reconciler.model.in_flight import Duty
from reconciler.model.inventory import Bot, Inventory
from reconciler.model.plan import ZoneCount
from reconciler.model.world import BOT, Player
from reconciler.plan.agenda import Agenda
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.claims import HANDS_OFF, Claim, claim_on
from reconciler.plan.generate.places import may_visit
from reconciler.plan.routine.director import direct, zones_in_demand
from reconciler.plan.routine.parties import (
    Parties,
    Place,
    plan_new_parties,
    plan_partings,
    review_parties,
)
from reconciler.plan.routine.party_forming import HOUR_S
from reconciler.plan.routine.posts import Post, Posts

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
    #: Those that are not doing what they would by themselves, or whose check is due.
    restless: list[Post]
    #: Keys of those whose hour is for a dungeon, and that have no party yet.
    seekers: list[str]
    #: Keys of those in a party that is not on record.
    strays: list[str]


@dataclass
class _Known:
    """What earlier passes have read of the bots' days."""

    agenda: Agenda = field(default_factory=Agenda)
    places: Mapping[str, Place] = field(default_factory=dict)
    #: Empty while the director wants nobody.
    posts: Posts = field(default_factory=Posts)

    def to_read(
        self, builder: PlanBuilder, context: object, changing: set[str], places: Mapping[str, Place]
    ) -> Iterable[str]:
        """The keys of the online bots of which that may be true no more."""
        census, before, self.places = builder.census, self.places, places
        due = self.agenda.due(context, builder.carryover.changed, builder.now)
        if due is None:
            self.posts = Posts()
            return filter(census.online.__contains__, census.owned)
        due |= changing
        if places is not before:
            due.update(before.keys() - places.keys())
            due.update(key for key, place in places.items() if place != before.get(key))
        for key in due:
            self.posts.discard(key)
        return census.in_order(key for key in due if key in census.online)


def plan_routine(builder: PlanBuilder, inventory: Inventory) -> Routine:
    census, parties = builder.census, review_parties(builder, inventory)
    if builder.in_flight.duties is None:
        as_they_stand = (
            Post(key, census.owned[key], player, _FRESH, Slot(Intent.REST, player.zone))
            for key, player in census.online.items()
        )
        return Routine([], direct(builder, as_they_stand)[1])
    known = builder.carryover.kept(_Known)
    days, restless, seekers, strays = _read_days(builder, inventory, parties, known)
    postings, zones = direct(builder, known.posts)
    posts = restless
    if postings:
        keys = census.in_order({*postings, *(post.key for post in restless)})
        posts = [known.posts.by_key[key] for key in keys]
    wanted = (_move(builder, p, postings.get(p.key), parties.places.get(p.key)) for p in posts)
    moves = [move for move in wanted if move]
    # A bot with nothing to do comes before one that is only due for a change.
    moves.sort(key=lambda move: move.reason != _JUST_ARRIVED)
    idle = len(days) + sum(post.duty.doing is None for post in posts)
    urgent = [*_resurrections(builder), *plan_partings(builder, parties, strays)]
    new_parties = plan_new_parties(builder, inventory, parties, seekers)
    return Routine([*urgent, *days, *moves, *_checks(builder, posts), *new_parties], zones, idle)


def _read_days(
    builder: PlanBuilder, inventory: Inventory, parties: Parties, known: _Known
) -> _Days:
    """The day plans to make, and what each bot that has one would do by itself now.

    One that is doing that, and needs no check, is not read again until it changes or is woken.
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
    to_plan, restless, seekers, strays = found = _Days([], [], [], [])
    places, in_party, in_dungeon = parties.places, Claim.PARTY, Intent.DUNGEON
    owned, days, staggered = census.owned, inventory.days, into_hour < STAGGER_S
    everyone, next_check = bool(zones_in_demand(builder)), _next_check(builder)
    hour_began, wake = int(now) - into_hour, known.agenda.wake
    context = (desired, this_hour, last_hour, hour_began, everyone)
    limits = {z.id: z.max_level for z in desired.catalog.values() if z.max_level < MAX_LEVEL}
    for key in known.to_read(builder, context, changing, places):
        player = census.online[key]
        duty = duties.get(player.guid, _FRESH)
        if duty.errand and duty.errand_until > now:
            wake(key, duty.errand_until)
        # Nearly all have no flag and no errand, and this loop is a third of a pass from scratch.
        claim = claim_on(player, duty, now) if player.flags != BOT or duty.errand else None
        if (claim and claim in HANDS_OFF) or key in changing:
            continue
        if claim is in_party and key not in places:
            strays.append(key)
            continue
        bot, day = owned[key], days.get(key)
        late = staggered and into_hour < bot.blueprint.seed % STAGGER_S and duty.doing
        if late:
            wake(key, hour_began + bot.blueprint.seed % STAGGER_S)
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
        check_at = next_check(bot, duty)
        if duty.doing != own or (check_at <= now and desired.maintains(bot)):
            restless.append(Post(key, bot, player, duty, own))
        elif now < check_at < hour_began + HOUR_S:
            wake(key, check_at)
        if everyone:
            known.posts.add(Post(key, bot, player, duty, own))
    with_work = ((x.key for x in to_plan), (x.key for x in restless), seekers, strays)
    known.agenda.keep_open(chain(changing, *with_work))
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


def _next_check(builder: PlanBuilder) -> Callable[[Bot, Duty], float]:
    """Each bot has its own moment in the interval, and is due at the first one after its check."""
    maintenance = builder.desired.realm.maintenance
    enabled, interval = maintenance.enabled, maintenance.interval_s

    def next_check(bot: Bot, duty: Duty) -> float:
        if not enabled:
            return inf
        if duty.checked_at is None:
            return -inf
        second = int(duty.checked_at)
        return second - (second + bot.blueprint.seed) % interval + interval

    return next_check


def _checks(builder: PlanBuilder, posts: list[Post]) -> list[Action]:
    next_check = _next_check(builder)
    at_login: list[Action] = []
    periodic: list[Action] = []
    for post in posts:
        bot, duty = post.bot, post.duty
        if builder.now < next_check(bot, duty) or not builder.desired.maintains(bot):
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
    for player in builder.census.live.dead if protected else ():
        if player.name in protected:
            key = f"resurrect:{player.name}"
            if key not in backoff or backoff[key].until <= builder.now:
                found.append(Resurrect(key, player.name, None, "it is protected, and dead"))
    return found
