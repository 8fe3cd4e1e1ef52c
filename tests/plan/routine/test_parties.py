"""Who is put in a party with whom, and when it ends. The planner alone."""

from collections import Counter
from dataclasses import replace

import pytest

from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import CLASSES, ZONES, Role
from reconciler.model.day import STAGGER_S, Day, Intent, Slot
from reconciler.model.dungeons import DUNGEONS
from reconciler.model.in_flight import Duty, InFlight
from reconciler.model.inventory import Applied, Bot, Inventory
from reconciler.model.parties import ForgetParty, FormParty, LeaveParty
from reconciler.model.realm import PoolId
from reconciler.model.world import (
    BOT,
    IN_PARTY,
    WITH_HUMAN,
    Character,
    Live,
    Observed,
    Player,
    Roster,
)
from reconciler.plan.generate.places import open_dungeons
from reconciler.plan.generate.profiles import make_profile, seeded_trait
from reconciler.plan.planner import plan
from reconciler.plan.routine.days import plan_day
from tests.support.characters import recipe
from tests.support.rig import desired_state

# Ten past eight, in UTC.
NOW, HOUR = 1_800_000_600, 8
DUSKWOOD, WETLANDS = 10, 11
KINDS = [(class_id, spec.index) for class_id in (1, 4, 5, 11) for spec in CLASSES[class_id].specs]
SOME = "parties: {share: 0.3, instances: true, max_instances: 3}"


class Crowd:
    """Bots at their day, of levels 20 to 39. A party that is planned simply comes about."""

    def __init__(self, size=200, recipe=None):
        self.bots, self.rows, self.players, self.duties, self.slots = {}, {}, {}, {}, {}
        self.parties, self.operations, self.script = {}, {}, None
        for guid in range(1, size + 1):
            pool = PoolId.ALLIANCE_PERSISTENT if guid % 2 else PoolId.HORDE_PERSISTENT
            (class_id, spec), level = KINDS[guid * 7 % len(KINDS)], 20 + guid // 2 % 20
            race = 4 if guid % 2 else 2
            made = Blueprint(f"Bot{guid}", race, class_id, 0, level, spec, guid * 7919, recipe)
            key, slot = f"{pool}#{guid}", Slot(Intent.GRIND, DUSKWOOD)
            self.bots[key] = Bot(key, pool, made, 1, guid, guid)
            self.rows[guid] = Character(guid, 1, *made[:5], DUSKWOOD, True, guid)
            self.players[guid] = Player(guid, 1, made.name, level, 0, DUSKWOOD, BOT, 0)
            self.duties[guid] = Duty(slot, checked_at=2 * NOW)
            ends = HOUR + 1 + guid // 2 % 3
            self.slots[key] = (slot,) * ends + (Slot(Intent.WANDER, WETLANDS),) * (24 - ends)

    def plan(self, text, now=NOW):
        desired = desired_state("realm: {timezone: UTC}\n" + text)
        date = desired.local(now).date().isoformat()
        inventory = Inventory(
            {key: bot._replace(declared=desired.declared(bot)) for key, bot in self.bots.items()},
            days={key: Day(date, desired.day_basis, each) for key, each in self.slots.items()},
            applied=Applied(desired.digest, desired.realm_json),
            parties=self.parties,
        )
        live = Live(self.players, script=1, operations=self.script)
        in_flight = InFlight(self.operations, duties=self.duties)
        return plan(desired, Observed(Roster(self.rows), live), inventory, in_flight, now)

    def steps(self, kind, text, now=NOW):
        return [step for step in self.plan(text, now).routine if isinstance(step, kind)]

    def form(self, text):
        formed = [step.party for step in self.steps(FormParty, text)]
        for party in formed:
            self.parties[party.id] = party
            for member in party.members:
                self.revise(member, flags=BOT | IN_PARTY)
        return formed

    def player(self, member):
        return self.players[self.bots[member.key].guid]

    def revise(self, member, **fields):
        self.players[self.player(member).guid] = self.player(member)._replace(**fields)

    def leaving(self, text, now=NOW + 60):
        return {step.key: step.reason for step in self.steps(LeaveParty, text, now)}


def keys(*parties):
    return [member.key for party in parties for member in party.members]


def test_the_share_is_met_by_parties_of_one_faction_close_levels_and_sensible_roles():
    crowd = Crowd()
    parties = crowd.form(SOME)
    assert 59 <= len(keys(*parties)) == len(set(keys(*parties))) <= 62
    assert {len(party.members) for party in parties} == {2, 3, 4, 5}
    for party in parties:
        levels = [crowd.player(member).level for member in party.members]
        roles = Counter(member.role for member in party.members)
        assert len({crowd.bots[key].faction for key in keys(party)}) == 1
        assert max(levels) - min(levels) <= 4
        assert max(roles[Role.TANK], roles[Role.HEALER]) <= 1
    assert crowd.steps(FormParty | LeaveParty, SOME, NOW + 60) == []


def test_the_same_bots_make_the_same_parties_in_whatever_order_they_are_stored():
    crowd, other = Crowd(), Crowd()
    other.bots = dict(reversed(other.bots.items()))
    assert crowd.form(SOME) == other.form(SOME) != []


def test_a_realm_without_parties_plans_none_and_says_nothing_of_them():
    planned = Crowd().plan("")
    assert (planned.routine, list(planned.routine_notes)) == ([], [])


def test_visits_have_a_tank_a_healer_whole_hours_and_a_limit():
    crowd = Crowd()
    visits = [party for party in crowd.form(SOME) if party.visits_dungeon]
    assert len(visits) == 3
    for party in visits:
        leader, faction = party.members[0], crowd.bots[party.leader].faction
        assert (leader.role, party.ends % 3600 < STAGGER_S) == (Role.TANK, True)
        assert Role.HEALER in {member.role for member in party.members}
        for member in party.members:
            fitting = open_dungeons(ZONES, faction, crowd.player(member).level)
            assert DUNGEONS[party.goal.zone] in fitting
    more = SOME.replace("0.3", "0.9")
    assert {party.visits_dungeon for party in crowd.form(more)} == {False}
    assert set(crowd.leaving(more.replace("max_instances: 3", "max_instances: 2"))) in [
        set(keys(party)) for party in visits
    ]


def test_one_whose_day_says_dungeon_waits_in_town_and_gets_a_party_over_the_share():
    crowd, stockade = Crowd(), Slot(Intent.DUNGEON, 717)
    key = next(key for key, bot in crowd.bots.items() if bot.guid % 2 and bot.blueprint.level == 24)
    crowd.slots[key] = (stockade,) * 24
    planned = crowd.plan("")
    assert [step.slot for step in planned.routine] == [Slot(Intent.TOWN, 1657)]
    assert "parties: {instances: true}" in planned.notes[-1]
    (party,) = crowd.form("parties: {instances: true}")
    assert (party.goal, key in keys(party)) == (stockade, True)


def test_a_small_realm_whose_share_is_full_still_has_one_visit():
    crowd = Crowd()
    crowd.form("parties: {share: 0.3}")
    assert [party.visits_dungeon for party in crowd.form(SOME)] == [True]
    assert crowd.steps(FormParty | LeaveParty, SOME, NOW + 60) == []


def test_no_visit_is_planned_while_a_party_that_may_be_one_is_being_made():
    crowd = Crowd()
    crowd.operations = {next(iter(crowd.bots)): "party"}
    assert {party.visits_dungeon for party in crowd.form(SOME)} == {False}


def test_a_dungeon_is_closed_by_its_zone_its_faction_and_its_era():
    def names(text, faction, level):
        return {d.name for d in open_dungeons(desired_state(text).catalog, faction, level)}

    alliance, horde = (bot.faction for bot in Crowd(2).bots.values())
    assert names("", alliance, 17) == {"The Deadmines"}
    assert names("", horde, 17) == {"Ragefire Chasm", "Wailing Caverns"}
    assert names("zones: {Westfall: {enabled: false}}", alliance, 17) == set()
    assert names("", horde, 60) - names("realm: {era: classic}", horde, 60) == {"Hellfire Ramparts"}


def test_the_sociable_join_and_the_loyal_stay():
    def parties(traits):
        text = f"recipes: {{r: {{personality: {traits}}}}}\nparties: {{share: 0.3}}"
        return Crowd(recipe="r").form(text)

    def early(traits):
        return [m for party in parties(traits) for m in party.members if m.until < party.ends]

    assert parties("{sociability: 0}") == []
    assert early("{group_loyalty: 1}") == []
    assert len(early("{group_loyalty: 0}")) > 5
    crowd = Crowd()
    chosen = keys(*crowd.form("parties: {share: 0.3}"))
    sociability = {k: seeded_trait(b.blueprint.seed, "sociability") for k, b in crowd.bots.items()}
    assert sum(map(sociability.get, chosen)) / 60 > sum(sociability.values()) / 200 + 0.05
    made = crowd.bots[chosen[0]].blueprint
    assert make_profile(made, None, ZONES).personality.sociability == sociability[chosen[0]]


def test_a_party_ends_with_its_leaders_block_its_leader_or_its_route():
    crowd, text = Crowd(), "parties: {share: 0.3}"
    first, second, third, *_ = (party for party in crowd.form(text) if len(party.members) > 2)
    hours = crowd.slots[first.leader].index(Slot(Intent.WANDER, WETLANDS)) - HOUR
    assert first.ends // 3600 == NOW // 3600 + hours
    assert first.leader not in crowd.leaving(text, first.ends - 1)
    assert set(keys(first)) <= crowd.leaving(text, first.ends).keys()

    crowd.revise(first.members[1], flags=BOT | WITH_HUMAN)
    assert crowd.leaving(text) == {}
    crowd.revise(second.members[0], flags=BOT | WITH_HUMAN)
    guid = crowd.bots[third.leader].guid
    crowd.duties[guid] = crowd.duties[guid]._replace(avoid=frozenset({DUSKWOOD}))
    assert crowd.leaving(text) == {
        **dict.fromkeys(keys(second)[1:], "its party has lost its leader"),
        **dict.fromkeys(keys(third), "its party could not get to its goal"),
    }


def test_the_record_of_an_offline_party_is_kept_for_a_week():
    crowd = Crowd(40)
    party, *_ = crowd.form(SOME)
    crowd.players, crowd.parties = {}, {party.id: party}
    assert crowd.steps(ForgetParty, SOME, party.ends + 6 * 86_400) == []
    assert len(crowd.steps(ForgetParty, SOME, party.ends + 8 * 86_400)) == 1


def test_an_older_script_blocks_parties_and_walking_and_nothing_else():
    crowd = Crowd(40)
    crowd.script, crowd.duties[1] = ("direct", "outfit", "login"), Duty(checked_at=2 * NOW)
    planned = crowd.plan(SOME + "\ntravel: {walk: true}")
    assert [step.kind for step in planned.routine] == ["move"]
    assert ["walk" in each.message for each in planned.blocked] == [True, False]


@pytest.mark.parametrize(("level", "intent"), [(18, Intent.DUNGEON), (10, Intent.GRIND)])
def test_a_dungeon_weight_is_hours_in_a_dungeon_of_its_level_if_there_is_one(level, intent):
    made = Blueprint("Ulla", 1, 1, 0, level, 0, 7)
    profile = make_profile(made, recipe(activities={"dungeon": 1, "town": 1}), ZONES)
    slots = set(plan_day(profile, "2027-01-15", ZONES, level=level))
    assert {slot.intent for slot in slots} == {intent, Intent.TOWN}
    assert all((slot.zone in DUNGEONS) == (slot.intent is Intent.DUNGEON) for slot in slots)
    pinned = plan_day(replace(profile, zone=40), "2027-01-15", ZONES, level=level)
    assert set(pinned) == {Slot(Intent.GRIND, 40), Slot(Intent.TOWN, 40)}
