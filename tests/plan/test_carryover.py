"""A pass that goes on from the last one comes to the plan that a pass from scratch does."""

from contextlib import contextmanager
from unittest.mock import Mock

import pytest

from reconciler.engine.report.parties import PartyTally
from reconciler.model.catalog import Role
from reconciler.model.day import Intent, Slot
from reconciler.model.in_flight import Retry
from reconciler.model.parties import Member, Party
from reconciler.model.queues import Post, QueueView
from reconciler.model.teams import Summons
from reconciler.model.world import BOT, IN_PARTY
from reconciler.plan.carryover import Carryover
from reconciler.plan.census import Census
from tests.support.paper_life import DUSKWOOD, WARSONG_MAP, WETLANDS, PaperLife
from tests.support.rig import desired_state

COMMON = """
queues: {dungeon_finder: true}
parties: {share: 0.5, instances: true}
protected: [Zaku, Nobody]
"""
PEOPLE = """
realm: {timezone: UTC}
loader: {surplus: drain}
maintenance: {interval_s: 900}
identities:
  Brannoc: {race: dwarf, class: warrior, level: 30}
  Ulla: {race: human, class: priest, level: 30, schedule: [{from: "09:00", to: "10:10"}]}
  Gorm: {race: human, class: mage, level: 30, guild: Watch, guild_rank: 2}
  Vesh: {race: orc, class: rogue, level: 30, state: offline}
guilds:
  Watch: {leader: Brannoc, pool_members: 3}
teams:
  Raid: {members: [Ulla], fill: {damage: 1}, level: 30, schedule: []}
pools:
  alliance:
    persistent: {target: 6, levels: {28-31: 1}, fixed_level: false}
    temporary:
      target: 6
      levels: {28-31: 1}
      schedule: [{from: "08:30", to: "09:30", target: 2}]
"""
DIRECTED = """
realm: {timezone: UTC}
maintenance: {enabled: false}
director: {enabled: true, bots_near_player: 3}
zones: {Duskwood: {min_bots: 6}}
pools: {alliance: {persistent: {target: 16, levels: {26-30: 1}}}}
"""
SHAPED = """
realm: {timezone: UTC, era: classic}
loader: {surplus: drain}
rotation: {percent: 100, min_age_hours: 1}
director: {enabled: true, bots_near_player: 2}
pools:
  alliance:
    persistent: {target: 4, follow_humans: {share: 0.5}}
    temporary: {target: 8, levels: {28-31: 1}, when_empty: {target: 3}}
"""
REALMS = {"identities and guilds": PEOPLE, "the director": DIRECTED, "eras and rotation": SHAPED}
PASSES = 400


class Watched(PaperLife):
    """Each of its plans is made both ways."""

    def __init__(self, text, seed=0):
        super().__init__(seed)
        self.carryover, self.tally, self.desired = Carryover(), PartyTally(), desired_state(text)

    def both_ways(self):
        kept, fresh = self.actual(), self.actual(dict)
        plan = fresh.plan(self.desired)
        assert kept.plan(self.desired, self.carryover) == plan
        assert self.tally.counts(kept) == PartyTally().counts(fresh)
        return plan

    def come_to_rest(self):
        for _ in range(8):
            self.carry_out(self.desired, self.both_ways())
        return self

    @contextmanager
    def noticing(self):
        """What is done inside, to a realm with no drift, changes this plan and the next."""
        before = self.both_ways()
        assert not before.actions
        yield
        assert self.both_ways() != before
        self.both_ways()

    def bot(self, number=0):
        return sorted(self.bots.values())[number]


@pytest.mark.parametrize("text", REALMS.values(), ids=list(REALMS))
def test_whatever_happens_the_plan_is_that_of_a_pass_from_scratch(text):
    realm, followed = Watched(COMMON + text), 0
    other = desired_state(COMMON.replace("0.5", "0.2") + text.replace("28-31", "29-33"))
    for number in range(1, PASSES):
        if number % 150 == 0:
            realm.desired, other = other, realm.desired
        realm.live_on(realm.desired, realm.both_ways())
        followed += bool(realm.carryover.changed)
    assert followed > PASSES / 2


def test_the_engine_goes_on_from_its_last_pass_until_it_reads_the_roster(rig, monkeypatch):
    rig.apply("parties: {share: 0.5}\npools: {horde: {persistent: {target: 6, levels: {20: 1}}}}")
    counted, plans = Mock(wraps=Census), []
    monkeypatch.setattr("reconciler.plan.carryover.Census", counted)
    for _ in range(60):
        rig.tick(1)
        view = rig.engine.view
        if not plans or view.plan is not plans[-1]:
            plans.append(view.plan)
    assert len(plans) > 10 and counted.call_count == 1
    assert view.plan == view.actual.plan(view.desired)


# What chance seldom brings about.

ULLA = "realm: {timezone: UTC, era: classic}\nidentities:\n  Ulla: {race: human, class: mage, %s}\n"
THREE = "pools: {alliance: {temporary: {target: 3, levels: {30: 1}}}}\n"
TWO = THREE.replace("target: 3", "target: 2")
ROTATING = "rotation: {percent: 100, min_age_hours: 1}\n"
PARTIES = """
realm: {timezone: UTC}
maintenance: {enabled: false}
parties: {share: 0.5}
pools: {alliance: {persistent: {target: 20, levels: {30: 1}}}}
"""


@pytest.mark.parametrize("edit", [ULLA % "state: offline", ULLA % "" + "zones: {40: {weight: 3}}"])
def test_an_edit(edit):
    realm = Watched(ULLA % "").come_to_rest()
    with realm.noticing():
        realm.desired = desired_state(edit)


def test_a_saved_level():
    realm = Watched(ULLA % "state: offline").come_to_rest()
    guid, realm.bots["Ulla"] = realm.bot().guid, realm.bot()._replace(owed=frozenset())
    with realm.noticing():
        realm.characters[guid] = realm.characters[guid]._replace(level=70)


def test_a_guild_that_a_player_founds():
    realm = Watched(ULLA % "guild: Watch").come_to_rest()
    with realm.noticing():
        realm.guilds = {"watch": 1}


def test_the_end_of_a_battle():
    realm = Watched(ULLA % "state: offline").come_to_rest()
    realm._log_in(realm.characters[guid := realm.bot().guid], BOT)
    realm.revise(guid, map=WARSONG_MAP)
    with realm.noticing():
        realm.revise(guid, map=0)


def test_a_summons():
    realm = Watched(ULLA % "schedule: []" + "teams: {Raid: {members: [Ulla]}}").come_to_rest()
    realm.come_or_go(realm.characters[1])
    with realm.noticing():
        realm.summons = {"raid": Summons(realm.now, "Zaku", 1)}


def test_a_rank_that_waits_for_a_schedule():
    leader = "  Gorm: {race: human, class: mage}\nguilds: {Watch: {leader: Gorm}}"
    hours = 'guild: Watch, guild_rank: 2, schedule: [{from: "09:00", to: "10:00"}]'
    realm = Watched(ULLA % hours + leader).come_to_rest()
    with realm.noticing():
        realm.now += 3600


def test_a_bot_that_is_no_longer_in_its_guild():
    realm = Watched(
        ULLA % "" + THREE + "guilds: {Watch: {leader: Ulla, pool_members: 3}}"
    ).come_to_rest()
    with realm.noticing():
        realm.revise(realm.bot(1).guid, guild=0)


def test_a_bot_that_the_director_can_no_longer_count_on():
    realm = Watched(THREE + "zones: {Duskwood: {min_bots: 3}}\nmaintenance: {enabled: false}")
    realm.come_to_rest()
    for key, day in list(realm.days.items()):
        realm.days[key] = day._replace(slots=(Slot(Intent.GRIND, DUSKWOOD),) * 24)
    realm.come_to_rest().revise(realm.bot().guid, zone=WETLANDS)
    with realm.noticing():
        realm.operations[realm.bot().key] = "logout"


def test_an_erasure_that_is_no_longer_under_way():
    realm = Watched(ULLA % "state: offline").come_to_rest()
    realm.desired = desired_state("")
    realm.come_to_rest().operations["Ulla"] = "delete"
    del realm.characters[realm.bot().guid]
    with realm.noticing():
        realm.operations.clear()


def test_a_stall_that_is_accepted():
    realm = Watched(THREE).come_to_rest()
    realm.players.clear()
    realm.characters.clear()
    with realm.noticing():
        realm.approve(realm.both_ways().stall.id)


def test_a_logout_under_way():
    realm = Watched(THREE).come_to_rest()
    with realm.noticing():
        realm.operations[realm.bot().key] = "logout"


def test_a_bot_that_is_lent_to_a_queue():
    realm = Watched(THREE).come_to_rest()
    realm.desired = desired_state(TWO)
    with realm.come_to_rest().noticing():
        realm.queues = QueueView(posts=(Post(realm.bot().guid, "proposed", realm.now, lent=True),))


def test_the_record_of_a_bot_that_was_made_for_queues():
    realm = Watched(THREE).come_to_rest()
    realm.desired = desired_state(TWO)
    made = realm.bots.pop(realm.bot().key)._replace(key="queue/alliance#1")
    realm.bots[made.key], realm.ordinals["queue/alliance"] = made, 1
    del realm.players[made.guid]
    with realm.come_to_rest().noticing():
        realm.bots[made.key] = made._replace(misnamed=True)


def test_a_human_to_follow():
    realm = Watched(THREE.replace("levels: {30: 1}", "follow_humans: {share: 1}")).come_to_rest()
    with realm.noticing():
        realm.come_or_go(realm.characters[1])


def with_one_to_rotate():
    realm = Watched(THREE + ROTATING).come_to_rest()
    realm.desired = desired_state(TWO + ROTATING)
    del realm.players[realm.bot().guid]
    realm.run += 1
    return realm.come_to_rest()


def test_a_bot_that_comes_of_age_for_rotation():
    realm = with_one_to_rotate()
    with realm.noticing():
        realm.now += 3600


def test_a_replacement_that_backs_off_no_more():
    realm = with_one_to_rotate()
    new = realm.bot()._replace(key="alliance/temporary#4", guid=None, created=0)
    realm.bots[new.key] = new._replace(replaces=realm.bot().key)
    realm.backoff = {new.key: Retry(realm.now, 1, "it failed")}
    with realm.noticing():
        realm.backoff = {}


def with_a_party(size=3, stays_s=900):
    """Of the first bots, the last of which stays for so long. No other party forms."""
    realm = Watched(PARTIES.replace("share: 0.5", "share: 0")).come_to_rest()
    realm.desired, now = desired_state(PARTIES), realm.now
    for bot in realm.bots.values():
        realm.revise_duty(bot.guid, alone_until=now + 3600)
    bots = [realm.bot(number) for number in range(size)]
    members = [Member(bot.key, Role.DAMAGE, now + 900) for bot in bots]
    members[-1] = members[-1]._replace(until=now + stays_s)
    goal = Slot(Intent.WANDER, WETLANDS)
    realm.parties["1"] = Party("1", bots[0].key, bots[0].name, goal, now, now + 900, tuple(members))
    for bot in bots:
        realm.revise(bot.guid, flags=BOT | IN_PARTY)
    return realm.come_to_rest()


def test_a_member_whose_own_day_goes_on():
    realm = with_a_party(stays_s=100)
    realm.now += 20
    with realm.noticing():
        realm.now += 100


def test_a_member_that_never_shows_in_its_party():
    realm = with_a_party()
    realm.revise(realm.bot(2).guid, flags=BOT)
    with realm.noticing():
        realm.now += 20


def test_a_member_whose_errand_is_over():
    realm = with_a_party()
    realm.now += 20
    errand = Slot(Intent.REST, WETLANDS)
    realm.revise_duty(realm.bot(2).guid, errand=errand, errand_until=realm.now + 20)
    with realm.noticing():
        realm.now += 30


def test_a_party_that_is_too_large_for_those_who_are_left():
    realm = with_a_party(size=8)
    realm.desired = desired_state(PARTIES.replace("0.5", "0.2") + "loader: {enabled: false}")
    with realm.come_to_rest().noticing():
        for number in range(8, 20):
            del realm.players[realm.bot(number).guid]


def test_a_party_that_leaves_the_record():
    realm = with_a_party()
    with realm.noticing():
        realm.parties.clear()


def test_a_member_that_has_another_character_now():
    realm = with_a_party()
    with realm.noticing():
        realm.bots[realm.bot(2).key] = realm.bot(2)._replace(guid=99)
