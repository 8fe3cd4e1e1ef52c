"""What the planner answers to humans in queues."""

from collections import Counter
from dataclasses import replace

import pytest

from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import CLASSES, RACES, Faction, Role
from reconciler.model.in_flight import InFlight, Retry
from reconciler.model.inventory import Applied, Bot, Inventory
from reconciler.model.queue_actions import CallUp, Discharge, Enlist, GiveBack, MakeRoom, Recruit
from reconciler.model.queues import BattleCall, Choice, DungeonCall, Post, QueueView, Sides
from reconciler.model.realm import PoolId
from reconciler.model.world import (
    BOT,
    SERVING,
    WITH_HUMAN,
    Character,
    Live,
    Observed,
    Player,
    Roster,
)
from reconciler.plan.planner import plan
from tests.support.rig import desired_state

NOW = 1_800_000_000
ON = "queues: {dungeon_finder: true, battlegrounds: true}\n"
TANK, HEALER, DAMAGE = 2, 4, 8
DEADMINES, STOCKADE = Choice(6, 15, 25), Choice(12, 20, 30)
CLASS_AND_SPEC = {"tank": (1, 2), "healer": (5, 1), "damage": (8, 0)}


class Scene:
    def __init__(self):
        self.bots, self.rows, self.players, self.ordinals = {}, {}, {}, {}
        self.view, self.in_flight = QueueView(), InFlight()

    def character(self, level, race, class_id, flags):
        guid = len(self.rows) + 1
        name = "Char" + "".join(chr(97 + int(digit)) for digit in str(guid))
        row = self.rows[guid] = Character(guid, 1, name, race, class_id, 0, level, 12, False, guid)
        if flags is not None:
            self.players[guid] = Player(guid, 1, name, level, 0, 12, flags, 0)
        return row

    def bot(self, kind="damage", level=20, *, flags=BOT, made=False, race=1, adopted=False, **post):
        class_id, spec = CLASS_AND_SPEC[kind]
        row = self.character(level, race, class_id, flags | SERVING if post else flags)
        side = RACES[race].faction
        pool = PoolId(f"{side}/{'temporary' if made else 'persistent'}")
        series = f"queue/{side}" if made else pool
        self.ordinals[series] = row.guid
        made_as = Blueprint(row.name, race, class_id, 0, level, spec, row.guid)
        bot = Bot(f"{series}#{row.guid}", pool, made_as, 1, row.created, row.guid, adopted=adopted)
        self.bots[bot.key] = bot
        if post:
            self.add(posts=Post(row.guid, **{"since": NOW, **post}))
        return bot

    def queued_bot(self, kind="damage", **post):
        return self.bot(kind, state="queued", role=Role(kind), dungeons=(6,), **post)

    def add(self, **items):
        self.view = replace(self.view, **{k: (*getattr(self.view, k), v) for k, v in items.items()})

    def dungeon(self, *roles, level=20, dungeons=(DEADMINES,), state="queued", since=NOW, **more):
        humans = tuple(self.character(level, 1, 1, 0).guid for _ in roles)
        call = DungeonCall(humans, Faction.ALLIANCE, state, "", humans, roles, dungeons, since)
        self.add(dungeons=replace(call, **more))
        return humans[0]

    def battle(self, waiting=(1, 0), room=(0, 0), battles=(), kind=2, size=10, level=25):
        human = self.character(level, 1, 1, 0).guid
        low = level // 10 * 10
        sides = Sides(*waiting), battles, Sides(*room)
        self.add(battles=BattleCall((human,), kind, low, low + 9, size, *sides, NOW))

    def plan(self, text=ON):
        desired = desired_state(text)
        observed = Observed(Roster(self.rows), Live(self.players, queues=self.view))
        applied = Applied(desired.digest, desired.realm_json)
        inventory = Inventory(self.bots, ordinals=self.ordinals, applied=applied)
        return plan(desired, observed, inventory, self.in_flight, NOW)


@pytest.fixture
def scene():
    return Scene()


def steps(planned, kind):
    return [action for action in planned.routine if type(action) is kind]


def keys(planned, kind):
    return {action.key for action in steps(planned, kind)}


def wanted(planned):
    return "".join(sorted(action.role[0] for action in steps(planned, Enlist)))


PARTIES = {
    "a tank alone": ([[TANK]], "dddh"),
    "one who offers everything tanks": ([[TANK | HEALER | DAMAGE]], "dddh"),
    "friends": ([[HEALER | DAMAGE, HEALER]], "ddt"),
    "strangers share a party": ([[DAMAGE], [DAMAGE], [HEALER]], "dt"),
    "two tanks each get one": ([[TANK], [TANK]], "ddddddhh"),
    "five humans need no bot": ([[TANK], [HEALER], [DAMAGE, DAMAGE, DAMAGE]], ""),
}


@pytest.mark.parametrize(("groups", "missing"), PARTIES.values(), ids=list(PARTIES))
def test_bots_get_the_roles_that_the_humans_leave(scene, groups, missing):
    for roles in groups:
        scene.dungeon(*roles)
    planned = scene.plan()
    made = {
        x.key: CLASSES[x.blueprint.class_id].specs[x.blueprint.spec]
        for x in steps(planned, Recruit)
    }
    assert wanted(planned) == missing
    assert all(made[x.key].role is x.role for x in steps(planned, Enlist))
    assert planned.converged


@pytest.mark.parametrize("apart", [{"dungeons": (STOCKADE,)}, {"avoids": (1,)}])
def test_humans_whom_the_game_keeps_apart_get_a_party_each(scene, apart):
    scene.dungeon(DAMAGE)
    scene.dungeon(DAMAGE, **apart)
    assert wanted(scene.plan()) == "ddddhhtt"


def test_a_queued_bot_makes_way_for_a_human_before_the_last_one_comes(scene):
    scene.dungeon(DAMAGE)
    scene.dungeon(DAMAGE)
    scene.queued_bot("tank"), scene.queued_bot()
    surplus, healer = scene.queued_bot(), scene.bot("healer")
    assert [(type(x), x.key) for x in scene.plan().routine] == [
        (Discharge, surplus.key),
        (Enlist, healer.key),
    ]


def test_online_bots_come_before_saved_ones_and_those_before_new_ones(scene):
    scene.dungeon(DAMAGE)
    scene.bot(flags=None)
    online, saved = {scene.bot().key, scene.bot(level=22).key}, scene.bot("tank", flags=None)
    planned = scene.plan()
    (new,) = steps(planned, Recruit)
    assert keys(planned, CallUp) == {saved.key, new.key}
    assert keys(planned, Enlist) == {*online, saved.key, new.key}


UNFIT = {
    "too low": {"level": 17},
    "of the other faction": {"race": 5},
    "with another human": {"flags": BOT | WITH_HUMAN},
    "played by a human": {"flags": 0},
    "adopted, so of unknown spec": {"adopted": True},
    "too high for a dungeon that the human could get": {"level": 26},
}


@pytest.mark.parametrize("kind", UNFIT.values(), ids=list(UNFIT))
def test_a_bot_that_does_not_fit_is_passed_over(scene, kind):
    scene.dungeon(DAMAGE, level=24)
    fit, unfit = scene.bot("tank", 24), scene.bot("healer", **{"level": 24, **kind})
    assert keys(scene.plan(), Enlist) & {fit.key, unfit.key} == {fit.key}


def test_the_era_limits_the_bots_and_the_dungeons(scene):
    scene.dungeon(TANK, level=60, dungeons=(Choice(2, 55, 65), Choice(136, 57, 67, 1)))
    scene.battle(kind=7, level=61)
    planned = scene.plan(ON + "realm: {era: classic}")
    assert {x.dungeons for x in steps(planned, Enlist)} == {(2,)}
    assert 11 not in {x.blueprint.race for x in steps(planned, Recruit)}
    assert "classic" in planned.queues[1].problem


def test_a_pool_neither_drains_nor_replaces_the_bots_that_serve(scene):
    scene.dungeon(DAMAGE)
    (
        scene.queued_bot("tank"),
        scene.bot("healer"),
        scene.queued_bot(lent=True),
        scene.bot(flags=None),
    )
    assert not scene.plan(ON + "loader: {surplus: drain}").actions
    assert not scene.plan(ON + "pools: {alliance: {persistent: 4}}").actions


def test_a_pool_does_not_use_the_bots_that_were_made_for_queues(scene):
    scene.bot(flags=None, made=True)
    planned = scene.plan("pools: {alliance: {temporary: 1}}")
    assert [x.key for x in planned.actions] == ["alliance/temporary#1"] * 2


def test_only_lent_bots_are_logged_out_and_not_from_a_humans_group(scene):
    lent, borrowed = scene.bot(state="idle", lent=True), scene.queued_bot()
    scene.bot(flags=BOT | WITH_HUMAN, state="idle", lent=True)
    planned = scene.plan()
    assert (keys(planned, GiveBack), keys(planned, Discharge)) == ({lent.key}, {borrowed.key})


def test_switching_queues_off_leaves_a_human_the_party_that_is_inside(scene):
    human = scene.dungeon(DAMAGE, state="inside")
    scene.bot(state="inside", human=human, lent=True)
    scene.dungeon(DAMAGE)
    waiting = scene.queued_bot()
    assert [(type(x), x.key) for x in scene.plan("").routine] == [(Discharge, waiting.key)]


def test_no_bot_leaves_an_offer_and_none_is_added_to_it(scene):
    scene.dungeon(DAMAGE, state="proposed")
    scene.bot(state="proposed", role=Role.DAMAGE, dungeons=(6,))
    assert not scene.plan().routine


def test_a_whole_party_that_the_game_does_not_match_is_changed(scene):
    scene.dungeon(DAMAGE, since=NOW - 60)
    for kind in ("tank", "healer", "damage", "damage"):
        scene.queued_bot(kind, since=NOW - 30)
    assert [x.unfit for x in steps(scene.plan(), Discharge)] == [True] * 4


def test_a_running_dungeon_of_humans_alone_gets_no_bot_unasked(scene):
    scene.dungeon(TANK, DAMAGE, DAMAGE, DAMAGE, state="running")
    assert not scene.plan().routine


def test_at_the_limit_a_bot_that_fits_nobody_is_erased_first_and_none_if_it_was_lowered(scene):
    scene.dungeon(TANK, HEALER, DAMAGE)
    useless, _ = scene.bot(level=70, flags=None, made=True), scene.bot(flags=None, made=True)
    planned = scene.plan("queues: {dungeon_finder: true, max_bots: 2}")
    assert (keys(planned, MakeRoom), keys(planned, Recruit)) == ({useless.key}, set())
    planned = scene.plan("queues: {dungeon_finder: true, max_bots: 1}")
    assert not keys(planned, MakeRoom) | keys(planned, Recruit)
    assert (planned.queues[0].missing, "max_bots` is 1" in planned.queues[0].problem) == (1, True)


def test_no_more_are_made_while_many_keep_failing(scene):
    scene.dungeon(DAMAGE)
    failing = [scene.bot(flags=None, made=True).key for _ in range(8)]
    scene.in_flight = InFlight(backoff=dict.fromkeys(failing, Retry(NOW + 5, 1, "refused")))
    planned = scene.plan()
    assert (planned.routine, "keep failing" in planned.queues[0].problem) == ([], True)


BATTLES = {
    "alone": ({}, (9, 10)),
    "the largest": ({"kind": 1, "size": 40, "level": 55}, (39, 40)),
    "more humans than one battle holds": ({"waiting": (12, 1)}, (8, 19)),
    "a running battle takes the newcomer": ({"room": (3, 2), "battles": (7,)}, (2, 2)),
    "one that is full of others does not": ({"room": (0, 1), "battles": (7,)}, (9, 11)),
}


@pytest.mark.parametrize(("battle", "places"), BATTLES.values(), ids=list(BATTLES))
def test_both_sides_of_a_battleground_are_filled_in_the_bracket(scene, battle, places):
    scene.battle(**battle)
    made = [action.blueprint for action in steps(scene.plan(), Recruit)]
    sides = Counter(RACES[each.race].faction for each in made)
    assert (sides["alliance"], sides["horde"]) == places
    assert {each.level for each in made} == {battle.get("level", 25)}
    assert len({each.name for each in made}) == len(made)
