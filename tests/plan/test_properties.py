"""What holds for every realm file and every state of the game."""

import json
from collections import Counter
from dataclasses import replace

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reconciler.model.catalog import CLASSES, RACES
from reconciler.model.names import name_problem
from reconciler.model.realm import PoolId
from reconciler.plan.desired import DesiredState
from tests.support.paper_realm import PaperRealm
from tests.support.realm_files import from_files
from tests.support.rig import desired_state

NAMES = ["Ulla", "Gorm", "Vesh", "Zaku", "Mirelle"]
KINDS = [(race.id, class_id) for race in RACES.values() for class_id in race.classes]

weights = st.fixed_dictionaries(
    {},
    optional={
        "levels": st.sampled_from([{"1-19": 5, "20-80": 1}, {"60": 1}]),
        "roles": st.sampled_from([{"tank": 1, "healer": 1, "damage": 3}, {"healer": 1}]),
        "classes": st.just({"priest": 2, "paladin": 1, "druid": 1}),
        "recipes": st.just({"calm": 1}),
    },
)
pool = st.builds(lambda target, shape: {"target": target, **shape}, st.integers(0, 8), weights)
faction = st.fixed_dictionaries({"persistent": pool, "temporary": pool})
identity = st.builds(
    lambda kind, state, level: {"race": kind[0], "class": kind[1], "state": state, "level": level},
    st.sampled_from(KINDS),
    st.sampled_from(["online", "online", "offline", "paused", "retired", "deleted"]),
    st.integers(55, 80),
)


@st.composite
def realms(draw):
    identities = draw(st.dictionaries(st.sampled_from(NAMES), identity))
    living = [name for name in NAMES if identities.get(name, {}).get("state") != "deleted"]
    realm = {
        "version": 1,
        "realm": {"seed": draw(st.integers(0, 3))},
        "loader": {
            "surplus": draw(st.sampled_from(["keep", "drain"])),
            "enabled": draw(st.integers(0, 9)) > 0,
        },
        "rotation": {"percent": draw(st.sampled_from([0, 50, 100]))},
        "pools": {"alliance": draw(faction), "horde": draw(faction)},
        "recipes": {"calm": {"personality": {"aggression": draw(st.sampled_from([0.1, 0.2]))}}},
        "identities": identities,
        "protected": [name for name in living if draw(st.booleans())],
        "zones": draw(st.sampled_from([{}, {"Westfall": {"weight": 2}}])),
    }
    return DesiredState(from_files(json.dumps(realm)))


mishaps = st.lists(
    st.tuples(
        st.sampled_from(["human", "restart", "erase", "reuse", "rename", "play", "group"]),
        st.integers(0, 100),
    ),
    max_size=4,
)
histories = st.lists(st.tuples(mishaps, realms()), min_size=1, max_size=3)
examples = settings(
    max_examples=60, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)


def plans_along(history):
    """Every plan that the history leads to, each with the realm that it was made for."""
    realm = PaperRealm()
    for happenings, desired in history:
        for what, which in happenings:
            realm.suffer(what, which, NAMES)
        for _ in range(3):
            plan = realm.plan(desired)
            yield realm, desired, plan
            if plan.stall or plan.hold:
                realm.approve(plan.stall.id if plan.stall else plan.id)
        realm.converge(desired)


@examples
@given(histories)
def test_every_plan_converges_and_a_converged_plan_is_empty(history):
    for realm, desired, plan in plans_along(history):
        if plan.stall or plan.hold:
            continue
        after = realm.copy()
        after.carry_out(desired, plan)
        # A plan lists every step but those that follow from its own: a rotation's erase, and
        # what a bot is owed once it is online.
        follow_up = after.plan(desired)
        assert {type(x).__name__ for x in follow_up.actions} <= {"Outfit", "Delete"}
        after.carry_out(desired, follow_up)
        final = after.plan(desired)
        assert not (final.actions or final.routine or final.hold or final.stall)
        for pool_id, count in final.pools.items():
            if desired.realm.loader.enabled:
                assert count.online >= desired.pools[pool_id].target


@examples
@given(histories)
def test_no_action_but_protect_names_a_character_that_is_not_ours(history):
    for realm, _, plan in plans_along(history):
        strangers = realm.strangers()
        held = plan.hold.actions if plan.hold else ()
        for action in (*plan.actions, *held):
            names = {action.name, getattr(action, "blueprint", action).name}
            assert action.kind == "protect" or not names & strangers
            assert action.kind == "protect" or action.name not in realm.played_by_humans()


@examples
@given(histories)
def test_only_what_may_be_erased_ever_is(history):
    for realm, desired, plan in plans_along(history):
        for action in plan.actions:
            if action.kind in ("delete", "rotate"):
                bot = realm.bots[getattr(action, "replaces", action.key)]
                assert bot.name not in desired.realm.protected and not bot.retired
                if bot.pool:
                    assert bot.pool.temporary and bot.guid not in realm.players
                else:
                    assert desired.identities[bot.name].state == "deleted"


@examples
@given(histories, st.randoms())
def test_a_plan_does_not_depend_on_the_order_of_rows(history, dice):
    for realm, desired, plan in plans_along(history):
        shuffled = realm.copy()
        for name in ("bots", "characters", "players"):
            items = list(getattr(realm, name).items())
            setattr(shuffled, name, dict(dice.sample(items, len(items))))
        assert shuffled.plan(desired) == plan


@examples
@given(realms(), st.data())
def test_a_plan_cut_short_goes_on_with_the_same_characters(desired, data):
    realm = PaperRealm()
    plan = realm.plan(desired)
    done = []
    for lane in (None, *PoolId):
        steps = [action for action in plan.actions if action.pool is lane]
        done += steps[: data.draw(st.integers(0, len(steps)))]
    realm.carry_out(desired, replace(plan, actions=done))
    left = [action for action in plan.actions if action not in done and action.kind == "create"]
    assert [action for action in realm.plan(desired).actions if action.kind == "create"] == left


def test_full_pools_have_valid_distinct_names_and_their_weights():
    shape = (
        "{target: 5000, levels: {1-19: 5, 20-59: 3, 60-80: 2}, "
        "roles: {tank: 1, healer: 1, damage: 3}}"
    )
    side = f"{{persistent: {shape}, temporary: 5000}}"
    plan = PaperRealm().plan(desired_state(f"pools: {{alliance: {side}, horde: {side}}}"))
    made = [action for action in plan.actions if action.kind == "create"]
    assert len({action.name for action in made}) == 20_000
    for action in made:
        bot = action.blueprint
        assert name_problem(bot.name) is None
        assert RACES[bot.race].faction is action.pool.faction
        assert bot.class_id in RACES[bot.race].classes
        assert CLASSES[bot.class_id].min_level <= bot.level <= 80
    shaped = [action.blueprint for action in made if action.pool is PoolId.HORDE_PERSISTENT]
    roles = Counter(CLASSES[bot.class_id].specs[bot.spec].role for bot in shaped)
    assert roles == {"tank": 1000, "healer": 1000, "damage": 3000}
    assert sum(bot.level < 20 for bot in shaped) == 2500


def test_weights_choose_who_logs_in_and_who_leaves():
    def pool_of(target, roles):
        pools = f"pools: {{horde: {{persistent: {{target: {target}, roles: {roles}}}}}}}"
        return desired_state(
            f"loader: {{surplus: drain}}\nguards: {{max_logout_percent: 100}}\n{pools}"
        )

    def roles_online():
        bots = (bot.blueprint for bot in realm.bots.values() if bot.guid in realm.players)
        return Counter(CLASSES[bot.class_id].specs[bot.spec].role for bot in bots)

    realm = PaperRealm()
    realm.converge(pool_of(30, "[tank, healer, damage]"))
    realm.converge(pool_of(12, "{tank: 1, damage: 5}"))
    assert roles_online() == {"tank": 2, "damage": 10}
    realm.players.clear()
    realm.converge(pool_of(12, "{healer: 3, tank: 1}"))
    assert roles_online() == {"healer": 9, "tank": 3} and len(realm.bots) == 30
