"""Keeps the realm's parties: ends those that are over, and makes new ones up to the share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from math import ceil
from typing import NamedTuple

from reconciler.model.actions import Action
from reconciler.model.day import Slot
from reconciler.model.in_flight import Duty
from reconciler.model.inventory import Inventory
from reconciler.model.parties import ForgetParty, FormParty, LeaveParty, Party
from reconciler.model.plan import Blocked
from reconciler.model.realm import PoolId
from reconciler.model.server_build import UPGRADE_SCRIPT
from reconciler.model.world import DEAD, IN_INSTANCE
from reconciler.plan.builder import PlanBuilder
from reconciler.plan.claims import Claim, claim_on
from reconciler.plan.routine.party_forming import FEWEST_IN_A_DUNGEON, Candidate, Matchmaker
from reconciler.plan.routine.party_roll import Register, Roll
from reconciler.plan.settled import unless_settled

_LARGEST = 5
#: With `instances`, one visit is wanted for so many places in parties.
_PLACES_PER_VISIT = 15
_MOST_FORMED = 100
#: Matching looks at every free bot, so a large realm lets this much of its share fall empty first.
_SLACK = 0.02
#: The server lets an account into five instances an hour.
_AFTER_A_DUNGEON_S = 900
_OFFLINE_KEPT_S = 7 * 86_400
_FRESH = Duty()


class Place(NamedTuple):
    """What its party has a bot do."""

    goal: Slot
    leads: bool


class Parties(NamedTuple):
    """The parties as they stand, before any new one."""

    rolls: list[Roll]
    #: By key.
    places: dict[str, Place]
    #: Keys of those that get no other work until they have been let go.
    leaving: Set[str]
    #: Those that someone is to leave, or that are over.
    parting: list[Roll]
    pool_bots: int
    visits: int


def wanted_in_parties(builder: PlanBuilder) -> int:
    online = sum(builder.census.online_in[pool] for pool in PoolId)
    return round(builder.desired.realm.parties.share * online)


def review_parties(builder: PlanBuilder, inventory: Inventory) -> Parties:
    carryover, duties = builder.carryover, builder.in_flight.duties or {}
    register = carryover.kept(Register)
    register.call(inventory.parties, carryover.changed, builder.census.online, duties, builder.now)
    inputs = (register.revision, wanted_in_parties(builder))
    return unless_settled(builder, review_parties, inputs, lambda: _review(builder, register.rolls))


def _review(builder: PlanBuilder, called: Iterable[Roll]) -> Parties:
    rolls = list(_within_the_file(builder, called))
    places = {}
    for party, present, _ in rolls:
        following = Place(party.goal, leads=False)
        for key, _, _ in present:
            places[key] = Place(party.goal, leads=True) if key == party.leader else following
    parting = [roll for roll in rolls if roll.leaving or not roll.present]
    # An older script can't let them go, so they would wait for ever.
    leaving = {key for roll in parting for key in roll.leaving} if _has_parties(builder) else set()
    pool_bots, visits = _pool_bots(builder, places), instances_in_use(rolls)
    parties = Parties(rolls, places, leaving, parting, pool_bots, visits)
    _describe(builder, parties)
    return parties


def plan_partings(builder: PlanBuilder, parties: Parties, strays: Iterable[str]) -> list[Action]:
    """`strays` are in a party that the store doesn't have, as a crash can leave one."""
    census, duties, now = builder.census, builder.in_flight.duties or {}, builder.now
    actions: list[Action] = []

    def let_go(key: str, reason: str, party: Party | None) -> None:
        if duties.get(census.online[key].guid, _FRESH).retry_at <= now:
            bot, id_ = census.owned[key], party.id if party else None
            dungeon = party.goal.zone if party and party.visits_dungeon else None
            pause = now + _AFTER_A_DUNGEON_S if dungeon else 0
            actions.append(LeaveParty(key, bot.name, bot.pool, reason, id_, dungeon, pause))

    for party, _, leaving in parties.parting:
        # The leader goes last, since its going breaks up the group.
        for key, reason in reversed(leaving.items()):
            let_go(key, reason, party)
        if _is_deserted(builder, party):
            reason = "none of its members is coming back"
            actions.append(ForgetParty(party.id, party.leader_name, None, reason, party.id))
    for key in strays:
        if key not in builder.in_flight.operations:
            let_go(key, "its party is not on record", None)
    return actions


def plan_new_parties(
    builder: PlanBuilder, inventory: Inventory, parties: Parties, seekers: Sequence[str]
) -> list[Action]:
    """`seekers` are those whose own day says `dungeon`. They get a party even over the share."""
    settings, wanted = builder.desired.realm.parties, wanted_in_parties(builder)
    if seekers and not settings.instances:
        name = builder.census.owned[seekers[0]].name
        builder.notes.append(
            f"{name}'s day says dungeon, which needs `parties: {{instances: true}}`"
        )
        seekers = ()
    if not (wanted or seekers):
        return []
    forming = sum(kind == FormParty.kind for kind in builder.in_flight.operations.values())
    short = wanted - parties.pool_bots - forming
    # Those on their way may be going to a dungeon, and are not counted yet.
    visits = settings.max_instances if forming else parties.visits
    room = settings.max_instances - visits if settings.instances else 0
    due = min(room, ceil(wanted / _PLACES_PER_VISIT) - visits)
    # A small realm seldom has enough places free at once, so its only visit may exceed the share.
    owed = due > 0 and visits == 0 and wanted * _SLACK < FEWEST_IN_A_DUNGEON
    if short < max(2, wanted * _SLACK) and not (owed or (seekers and room > 0)):
        return []
    free = _free(builder, inventory, parties, seekers)
    made = _match(Matchmaker(builder, free), short, room, due, owed=owed)
    return [_form(builder, party) for party in made]


def instances_in_use(rolls: Iterable[Roll]) -> int:
    return sum(roll.party.visits_dungeon and bool(roll.present or roll.leaving) for roll in rolls)


def _match(matchmaker: Matchmaker, short: int, room: int, due: int, *, owed: bool) -> list[Party]:
    made: list[Party] = []
    for seeker in matchmaker.seekers():
        if len(made) < room and (party := matchmaker.visit(seeker)):
            made.append(party)
            short -= len(party.members) - 1
    for tank in matchmaker.tanks() if due > 0 else ():
        if len(made) >= due or (short < FEWEST_IN_A_DUNGEON and (made or not owed)):
            break
        if party := matchmaker.visit(tank):
            made.append(party)
            short -= len(party.members)
    for leader in matchmaker.leaders():
        if short < 2 or len(made) >= _MOST_FORMED:
            break
        if party := matchmaker.outing(leader, short):
            made.append(party)
            short -= len(party.members)
    return made


def _free(
    builder: PlanBuilder, inventory: Inventory, parties: Parties, seekers: Sequence[str]
) -> Iterator[Candidate]:
    census, desired, now = builder.census, builder.desired, builder.now
    duties, today = builder.in_flight.duties or {}, desired.local(now).date().isoformat()
    taken = {member.key for roll in parties.rolls for member in roll.party.members}
    taken.update(builder.in_flight.operations, *(action.subjects for action in builder.actions))
    pool_bots = (bot.key for pool in PoolId for bot in census.pools[pool])
    for key in {*seekers, *pool_bots} - taken:
        player, day = census.online.get(key), inventory.days.get(key)
        if player is None or player.flags & (DEAD | IN_INSTANCE) or not day or day.date != today:
            continue
        bot, duty = census.owned[key], duties.get(player.guid, _FRESH)
        written = desired.written(bot)
        if (
            duty.doing
            and duty.alone_until <= now
            and claim_on(player, duty, now) in (Claim.DAY, Claim.DIRECTOR)
            and not (written and written.zone)
        ):
            yield Candidate(bot, player, duty, day)


def _form(builder: PlanBuilder, party: Party) -> FormParty:
    owned = builder.census.owned
    others = ", ".join(owned[member.key].name for member in party.members[1:])
    leader = owned[party.leader]
    return FormParty(leader.key, leader.name, leader.pool, f"it sets out with {others}", party)


def _within_the_file(builder: PlanBuilder, rolls: Iterable[Roll]) -> Iterator[Roll]:
    """After an edit or a drain, the newest parties are the ones to go."""
    settings, catalog = builder.desired.realm.parties, builder.desired.catalog
    wanted = wanted_in_parties(builder)
    # With some slack, or each logout would end a party.
    places = wanted + max(_LARGEST, wanted // 10) if wanted else 0
    instances = settings.max_instances if settings.instances else 0
    for roll in rolls:
        zone = catalog.get(roll.party.goal.zone)
        if not roll.present:
            yield roll
        elif roll.party.visits_dungeon:
            instances -= 1
            yield roll if instances >= 0 else roll.ended("fewer dungeon visits are wanted")
        elif not (zone and zone.enabled):
            yield roll.ended("its party's zone is closed")
        else:
            places -= len(roll.present)
            yield roll if places >= 0 else roll.ended("fewer bots are wanted in parties")


def _is_deserted(builder: PlanBuilder, party: Party) -> bool:
    if builder.now < party.ends:
        return False
    census, long_over = builder.census, builder.now > party.ends + _OFFLINE_KEPT_S
    awaited = census.online if long_over else census.owned
    return not any(member.key in awaited for member in party.members)


def _has_parties(builder: PlanBuilder) -> bool:
    operations = builder.census.live.operations
    return operations is None or LeaveParty.needs in operations


def _pool_bots(builder: PlanBuilder, places: Mapping[str, Place]) -> int:
    return sum(isinstance(builder.census.owned[key].pool, PoolId) for key in places)


def _describe(builder: PlanBuilder, parties: Parties) -> None:
    realm, live = builder.desired.realm, builder.census.live
    if realm.travel.walk and not _has_parties(builder):
        message = f"version {live.script} of the Lua script can't have bots walk"
        builder.blocked.append(Blocked("travel.walk", message, UPGRADE_SCRIPT))
    share, instances = realm.parties.share, realm.parties.instances
    if not (share or instances or parties.places or parties.leaving):
        return
    note = f"parties for {share:.0%} of pool bots"
    note += instances * f", up to {realm.parties.max_instances} in dungeons"
    # Rows don't show who is in a party.
    if live.from_bridge:
        going = sum(bool(roll.present) for roll in parties.rolls)
        note += f"; now {len(parties.places)} bots in {going}"
        note += instances * f", {parties.visits} in dungeons"
        note += bool(parties.leaving) * f"; {len(parties.leaving)} go back to their own day"
    builder.routine_notes.append(note)
