"""A changed shape, an era and a phase each take effect, and cost nobody anything."""

from collections import Counter
from itertools import accumulate

import pytest

from reconciler.model.catalog import CLASSES
from reconciler.model.inventory import Applied
from reconciler.model.world import BOT, WITH_HUMAN
from tests.support.paper_scenes import SWAPPING, Scene, kinds, utc
from tests.support.rig import desired_state

DRAIN, KEEP = "loader: {surplus: drain}\n", "loader: {surplus: keep}\n"
BOTH, HIGH = "levels: {1-10: 1, 70-80: 1}", "levels: {1-10: 0, 70-80: 1}"
BLOOD_ELF, DEATH_KNIGHT = 10, 6


def pool(shape="", head=SWAPPING, target=20):
    return f"{head}pools: {{horde: {{persistent: {{target: {target}, {shape}}}}}}}\n"


def roles(scene):
    made = (bot.blueprint for bot in scene.online)
    return Counter(CLASSES[each.class_id].specs[each.spec].role for each in made)


@pytest.mark.parametrize(
    "before,after,fits",
    [
        (BOTH, HIGH, lambda made: made.level >= 70),
        ("", "levels: [30-40]", lambda made: 30 <= made.level <= 40),
        ("races: [orc, troll]", "races: [orc]", lambda made: made.race == 2),
        ("", "classes: [mage]", lambda made: made.class_id == 8),
    ],
)
def test_those_that_no_longer_fit_are_swapped_out_and_stay_saved(before, after, fits):
    scene = Scene().apply(pool(before))
    rows, fitting = dict(scene.characters), {b.key for b in scene.online if fits(b.blueprint)}
    scene.apply(pool(after))
    assert len(scene.online) == 20 and all(fits(bot.blueprint) for bot in scene.online)
    assert fitting <= {bot.key for bot in scene.online} and rows.items() <= scene.characters.items()
    scene.suffer("restart", 0, [""])
    assert all(fits(bot.blueprint) for bot in scene.apply().online)


def test_a_lower_limit_of_the_loader_is_a_changed_shape_too():
    scene = Scene().apply(pool())
    scene.apply(pool(head=SWAPPING.replace("drain", "drain, max_level: 30")))
    assert len(scene.levels) == 20 and scene.levels[-1] <= 30


def test_new_shares_are_met_with_the_fewest_swaps_and_going_back_makes_nobody():
    scene = Scene().apply(pool("roles: {tank: 1, damage: 9}"))
    assert kinds(scene.diff(pool("roles: {tank: 1, damage: 1}"))).count("logout") == 8
    assert roles(scene.apply(pool("roles: {tank: 1, damage: 1}"))) == {"tank": 10, "damage": 10}
    assert roles(scene.apply(pool("roles: {tank: 1, damage: 9}"))) == {"tank": 2, "damage": 18}
    assert len(scene.bots) == 28
    assert len(scene.apply(pool("roles: {tank: 1, damage: 1}", target=40)).bots) == 40


def test_a_swap_never_has_more_than_one_missing_even_when_planned_again():
    scene = Scene().apply(pool(BOTH))
    plan = scene.diff(pool(HIGH))
    assert min(accumulate({"logout": -1, "login": 1}.get(kind, 0) for kind in kinds(plan))) == -1
    assert "no place for level" in plan.actions[0].reason
    del scene.players[scene.bots[plan.actions[0].key].guid]
    assert kinds(scene.diff(pool(HIGH)))[:3] == ["create", "login", "logout"]


def test_without_drain_they_are_named_until_it_is_set():
    scene = Scene().apply(pool(BOTH, KEEP))
    low = [bot.name for bot in scene.online if bot.blueprint.level <= 10]
    assert not scene.diff(pool(HIGH, KEEP)).actions
    (note,) = scene.apply(pool(HIGH, KEEP)).diff().notes
    assert all(name in note for name in low) and "surplus: drain" in note
    assert scene.apply(pool(HIGH)).levels[0] >= 70


def test_without_drain_a_saved_bot_that_is_only_one_too_many_is_not_replaced():
    scene = Scene().apply(pool(BOTH, KEEP)).apply(pool("levels: {1-10: 1, 70-80: 9}", KEEP))
    scene.suffer("restart", 0, [""])
    assert len(scene.apply().bots) == 20


def test_a_large_swap_is_held_and_a_revert_leaves_nothing_of_it():
    scene = Scene().apply(pool(BOTH, DRAIN, 30))
    edit = pool("levels: [30]", DRAIN, 30)
    held = scene.diff(edit)
    assert "max_logout_percent" in held.hold.reasons[0] and not held.actions
    scene.carry_out(desired_state(edit), held)
    assert scene.diff().converged and not scene.diff().notes
    scene.approve(held.id)
    assert set(scene.apply(edit).levels) == {30}


def test_the_protected_and_a_human_s_companion_are_named_and_the_companion_goes_later():
    scene = Scene().apply(pool(BOTH))
    safe, companion, *_ = (bot for bot in scene.online if bot.blueprint.level <= 10)
    scene.change(companion, flags=BOT | WITH_HUMAN)
    scene.apply(pool(HIGH) + f"protected: [{safe.name}]")
    assert scene.near(5, 5) == 2 and len(scene.online) == 20
    assert any(safe.name in note and companion.name in note for note in scene.diff().notes)
    scene.change(companion, flags=BOT)
    assert scene.apply().near(5, 5) == 1


def test_misfits_from_before_an_upgrade_stay_through_other_edits():
    scene = Scene().apply(pool(BOTH))
    then = desired_state(pool(HIGH))
    scene.applied = Applied(then.digest, then.realm_json)
    assert scene.diff(pool(HIGH)).converged
    assert kinds(scene.diff(pool(HIGH, target=21))) == ["create", "login"]


def test_a_bot_that_levelled_out_of_its_band_stays():
    scene = Scene().apply(pool("levels: [1-10], fixed_level: false, races: [orc, troll]"))
    orc = next(bot for bot in scene.online if bot.blueprint.race == 2)
    scene.change(orc, level=25)
    scene.bots[orc.key] = orc._replace(blueprint=orc.blueprint._replace(level=25))
    assert scene.diff().converged
    assert scene.apply(pool("levels: [1-9], fixed_level: false, races: [orc]")).levels[-1] == 25


def is_classic(made):
    return made.level <= 60 and made.race != BLOOD_ELF and made.class_id != DEATH_KNIGHT


def test_an_earlier_era_keeps_later_bots_saved_and_offline_until_theirs():
    scene = Scene().apply(pool(target=40))
    rows = dict(scene.characters)
    later = {bot.key for bot in scene.online if not is_classic(bot.blueprint)}
    scene.apply(pool(target=40) + "realm: {era: classic}")
    assert len(scene.online) == 40 and all(is_classic(bot.blueprint) for bot in scene.online)
    assert rows.items() <= scene.characters.items() and len(scene.bots) == 40 + len(later) > 50
    assert any(f"keeps {len(later)} saved bots of a later era" in n for n in scene.diff().notes)
    scene.apply(pool(target=40 + len(later)))
    assert later <= {bot.key for bot in scene.online}


LAUNCH = "realm: {timezone: Asia/Tokyo, era: classic, phases: [{from: 2027-03-25, era: tbc}]}"


def test_a_phase_starts_at_the_realm_s_midnight_and_gives_new_entries_their_share():
    scene = Scene().apply(pool("levels: [1-60, 61-70], races: [orc, blood elf]", DRAIN) + LAUNCH)
    assert all(is_classic(bot.blueprint) for bot in scene.online)
    scene.now = utc("2027-03-24T14:59")
    assert scene.diff().converged and "tbc starts on 2027-03-25" in scene.diff().notes[0]
    scene.now += 60
    assert kinds(scene.diff()).count("logout") == 10
    assert scene.apply().near(65.5, 4.5) == 10
    assert sum(bot.blueprint.race == BLOOD_ELF for bot in scene.online) == 10


def test_a_phase_swaps_nobody_out_of_a_pool_without_weights():
    scene = Scene().apply(pool() + LAUNCH)
    scene.now = utc("2027-03-26")
    assert scene.diff().converged


def test_a_pool_that_is_all_of_a_later_era_waits_for_it():
    scene = Scene().apply(pool("races: [blood elf]") + LAUNCH)
    assert not scene.bots and any("classic has no bot" in note for note in scene.diff().notes)
    scene.now = utc("2027-03-26")
    assert len(scene.apply().online) == 20


def test_rotation_erases_no_bot_of_a_later_era():
    realm = SWAPPING + "rotation: {percent: 100}\npools: {horde: {temporary: 12}}\n"
    scene = Scene().apply(realm)
    later = {bot.key for bot in scene.online if not is_classic(bot.blueprint)}
    scene.apply(realm + "realm: {era: classic}").suffer("restart", 0, [""])
    plan = scene.diff()
    replaced = {action.replaces for action in plan.actions if action.kind == "rotate"}
    assert later and len(replaced) == 12 and replaced.isdisjoint(later)
