"""Days are lived, bots are kept in repair, the director draws them, and rotation renews them."""

import json

import pytest
from sqlalchemy import update

from reconciler.engine.report import explain
from reconciler.engine.state.observe import look
from reconciler.model.catalog import ZONES
from reconciler.plan.routine.director import HOLD_S, LINGER_S
from reconciler.plan.routine.schedule import STAGGER_S
from reconciler.store import reads, tables
from tests.support.rig import DRAINING

UTC = "realm: {timezone: UTC}\n"
WESTFALL, ORGRIMMAR, DEADMINES = 40, 1637, 1581


def days(rig):
    with rig.store.reading() as db:
        stored = reads.days(db)
    return {bot.name: stored.get(bot.key) for bot in rig.bots.values()}


def profile(rig, name):
    actual = look(rig.game, rig.store, rig.clock())
    return explain.profile_of(rig.store, actual, rig.desired, explain.our_bot(actual, name))


def bots_in(rig, zone):
    return {name for name in rig.online if rig.world.player(name).zone == zone}


def top(zone):
    return ZONES[zone].parent or zone


def test_each_hour_finds_every_bot_where_its_plan_says(rig):
    rig.apply(UTC + "pools: {alliance: {persistent: 6}, horde: {persistent: 6}}")
    rig.skip(STAGGER_S)
    places = set()
    for hour in range(13, 24):
        rig.skip(3600)
        for name, day in days(rig).items():
            intent, zone = day.slots[hour]
            player = rig.world.player(name)
            assert player.zone == top(zone)
            assert ("new rpg" in player.strategies) == (intent == "quest")
            assert ("stay" in player.strategies) == (intent in ("tavern", "rest"))
            places.add((name, zone))
    assert len(places) > 24
    assert rig.diff().converged and rig.status["converged"]


def test_a_level_set_by_a_gm_is_undone_at_the_relog_and_the_day_is_the_same(rig):
    rig.apply(UTC + "pools: {horde: {persistent: {target: 1, levels: {40: 1}}}}")
    ((name, day),) = days(rig).items()
    rig.world.command(f"character level {name} 5")
    rig.world.logout(name)
    rig.skip(1)
    assert rig.world.player(name).level == 40 and rig.world.player(name).fixed_level
    assert days(rig)[name] == day
    assert "level" in rig.journal(kinds=["maintain"])[-1].after["repaired"]


def test_checks_that_find_nothing_leave_no_entry(rig):
    rig.apply("pools: {horde: {persistent: 3}}")
    rig.skip(301)
    before = rig.journal(kinds=["maintain"])
    rig.skip(301)
    assert rig.journal(kinds=["maintain"]) == before


def test_maintenance_goes_on_with_the_loader_off_and_not_without_fixed_level(rig):
    pools = "pools: {horde: {persistent: {target: 1, levels: {30: 1}}, temporary: %s}}"
    pools %= "{target: 1, levels: {30: 1}, fixed_level: false}"
    rig.apply(pools)
    rig.apply("loader: {enabled: false}\n" + pools)
    for name in rig.online:
        rig.world.command(f"character level {name} 33")
    rig.skip(301)
    levels = {bot.pool.temporary: rig.world.player(name).level for name, bot in rig.bots.items()}
    assert levels == {False: 30, True: 33}


def test_a_bot_in_a_human_s_group_is_left_alone_and_then_goes_back_to_its_day(rig):
    rig.apply(UTC + "pools: {alliance: {persistent: {target: 1, levels: {30: 1}}}}")
    (name,) = rig.online
    rig.world.add_human("Zaku", online=True)
    rig.world.invite("Zaku", name)
    rig.run(2)
    rig.world.command(f"character level {name} 31")
    player, entries = rig.world.player(name), rig.journal()
    where = player.position
    for _ in range(8):
        rig.skip(3600)
    assert (player.position, player.level) == (where, 31) and "follow" in player.strategies
    assert rig.journal() == entries
    rig.world.leave_group(name)
    rig.world.logout("Zaku")
    rig.skip(STAGGER_S)
    assert player.zone == top(days(rig)[name].slots[20].zone) and player.level == 30


def test_a_zone_edit_replans_only_the_slots_that_it_affects(rig):
    realm = UTC + "pools: {alliance: {persistent: {target: 12, levels: {15: 1}}}}\n"
    rig.apply(realm)
    before = days(rig)
    rig.apply(realm + "zones: {Westfall: {enabled: false}}")
    rig.skip(1)
    pairs = [
        pair
        for name, day in days(rig).items()
        for pair in zip(before[name].slots, day.slots, strict=True)
    ]
    assert any(old.zone == WESTFALL for old, _ in pairs)
    assert all((old != new) == (old.zone == WESTFALL) for old, new in pairs)
    assert not bots_in(rig, WESTFALL)


def test_an_incomplete_day_is_replaced_and_old_ones_are_removed(rig):
    rig.apply(DRAINING + UTC + "pools: {horde: {persistent: 2}}")
    before = days(rig)
    rig.stop_engine()
    with rig.store.database.writing() as db:
        db.execute(update(tables.days).values(slots="3:rest:14"))
    rig.start_engine()
    rig.converge()
    assert days(rig) == before
    rig.apply(DRAINING + UTC + "pools: {horde: {persistent: 1}}")
    rig.skip(3 * 86_400)
    assert [day and day.date for day in days(rig).values()].count("2027-01-07") == 1
    assert None in days(rig).values()


def test_a_failed_move_picks_another_destination(rig, monkeypatch):
    from simulator import lifecycle
    from simulator.gamedata import zone_at

    rig.apply(UTC + "pools: {alliance: {persistent: {target: 1, levels: {30: 1}}}}")
    ((name, day),) = days(rig).items()
    hour = next(h for h in range(13, 24) if top(day.slots[h].zone) != top(day.slots[h - 1].zone))
    closed = day.slots[hour].zone
    teleport = lifecycle.teleport
    monkeypatch.setattr(
        lifecycle,
        "teleport",
        lambda player, to: zone_at(to) != top(closed) and teleport(player, to),
    )
    rig.skip((hour - 12) * 3600 + STAGGER_S)
    rig.skip(60)
    assert "failed" in [entry.state for entry in rig.journal(kinds=["move"])]
    instead = days(rig)[name].slots[hour].zone
    assert instead != closed and rig.world.player(name).zone == top(instead)


def test_a_version_1_profile_is_upgraded_once_at_the_current_level(rig):
    rig.apply("pools: {horde: {persistent: {target: 1, levels: {30: 1}}}}")
    (bot,) = rig.bots.values()
    rig.stop_engine()
    rig.world.command(f"character level {bot.name} 37")
    with rig.store.database.writing() as db:
        first = json.dumps({"version": 1, **bot.blueprint._asdict()})
        db.execute(update(tables.profiles).values(profile=first))
    rig.start_engine()
    rig.skip(301)
    rig.world.command(f"character level {bot.name} 50")
    rig.skip(301)
    upgraded = profile(rig, bot.name)
    assert (upgraded.level, upgraded.seed) == (37, bot.blueprint.seed)
    assert rig.world.player(bot.name).level == 37


DIRECTED = UTC + (
    "director: {enabled: true, bots_near_player: 5}\n"
    "zones: {Westfall: {weight: 0}}\n"
    "pools: {alliance: {persistent: {target: 20, levels: {12-18: 1, 70: 1}}}}\n"
)


def test_a_human_draws_fitting_bots_which_stay_and_are_released_later(rig):
    rig.apply(DIRECTED)
    rig.world.add_human("Zaku", online=True, level=15)
    rig.world.zone("Zaku", WESTFALL)
    for _ in range(6):
        rig.skip(31)
    drawn = bots_in(rig, WESTFALL)
    assert len(drawn) == 5 and all(rig.world.player(name).level <= 18 for name in drawn)
    assert [(z["zone"], z["wanted"], z["bots"]) for z in rig.status["zones"]][-1:] == [(40, 5, 5)]
    rig.skip(3 * 3600)
    rig.world.zone("Zaku", DEADMINES)
    rig.skip(LINGER_S / 2)
    assert bots_in(rig, WESTFALL) == drawn and not bots_in(rig, DEADMINES)
    rig.skip(max(LINGER_S, HOLD_S))
    assert not bots_in(rig, WESTFALL) and not bots_in(rig, DEADMINES)


def test_min_bots_keeps_a_city_lively_and_a_gap_is_explained(rig):
    realm = UTC + "pools: {horde: {persistent: 6}, alliance: {persistent: 6}}\n"
    rig.apply(realm + "zones: {Orgrimmar: {min_bots: 4}}")
    for _ in range(5):
        rig.skip(3600)
        assert len(bots_in(rig, ORGRIMMAR)) >= 4
    rig.apply(realm + "zones: {Orgrimmar: {min_bots: 10}}")
    rig.skip(10)
    rig.run(6)
    assert {rig.world.player(name).faction for name in bots_in(rig, ORGRIMMAR)} == {"horde"}
    actual = look(rig.game, rig.store, rig.clock())
    zones = explain.zones(actual, rig.desired, actual.plan(rig.desired))
    (city,) = [zone for zone in zones if zone["id"] == ORGRIMMAR]
    assert (city["wanted"], city["bots"]) == (10, 6) and city["reason"].startswith("4 short")


def test_when_empty_lowers_the_target_after_its_grace_and_a_human_lifts_it(rig):
    pool = "{target: 12, when_empty: {target: 2, after_minutes: 15}}"
    rig.world.add_human("Zaku")
    rig.apply(DRAINING + f"pools: {{horde: {{persistent: {pool}}}}}")
    rig.skip(14 * 60)
    assert len(rig.online) == 12
    rig.skip(2 * 60)
    assert len(rig.online) == 2
    rig.world.login("Zaku")
    rig.skip(1)
    assert len(rig.online) == 12


ROTATING = DRAINING + "rotation: {percent: 100}\npools: {alliance: {temporary: 5, persistent: 1}}\n"


def next_day(rig):
    rig.world.stop()
    rig.run(1)
    rig.clock.advance(86_400)
    rig.world.start()


def test_rotation_saves_the_replacement_before_it_erases_and_only_once_a_run(rig):
    rig.apply(ROTATING)
    old = {name for name, bot in rig.bots.items() if bot.pool.temporary}
    kept, accounts = set(rig.bots) - old, len(rig.databases.rows("account"))
    next_day(rig)
    rig.converge()
    assert len(rig.online) == len(rig.rows) == 6 and rig.online & (old | kept) == kept
    done = [(e.kind, e.name) for e in rig.journal() if e.state == "succeeded"]
    assert all(done.index(("rotate", name)) < done.index(("delete", name)) for name in old)
    assert not any(bot.replaces for bot in rig.bots.values()) and None not in days(rig).values()
    assert len(rig.databases.rows("account")) >= accounts
    fresh = rig.online
    rig.skip(2 * 86_400)
    for name in fresh:
        rig.world.logout(name)
    rig.skip(1)
    assert rig.online == fresh


def test_a_young_bot_is_no_candidate(rig):
    rig.apply(ROTATING)
    before = rig.online
    rig.world.restart()
    rig.skip(5)
    assert rig.online == before


def test_rotation_spares_the_protected_and_whoever_a_human_cares_for(rig):
    rig.world.add_human("Zaku")
    rig.apply(ROTATING)
    protected, friend, member, *_ = (name for name, bot in rig.bots.items() if bot.pool.temporary)
    rig.world.befriend("Zaku", friend)
    rig.world.guild("Ironbound", "Zaku", member)
    rig.apply(ROTATING + f"protected: [{protected}]")
    next_day(rig)
    rig.converge()
    assert rig.online >= {protected, friend, member}
    assert len([e for e in rig.journal(kinds=["delete"]) if e.state == "succeeded"]) == 2


def test_a_friendship_made_after_the_plan_still_stops_the_erase(rig):
    rig.world.add_human("Zaku")
    rig.apply(DRAINING + "rotation: {percent: 100}\npools: {alliance: {temporary: 1}}")
    (old,) = rig.online
    next_day(rig)
    rig.until(lambda: rig.journal(kinds=["rotate"]))
    rig.world.befriend("Zaku", old)
    rig.converge()
    assert old in rig.bots and not rig.journal(kinds=["delete"])


@pytest.mark.parametrize("fault", ["refused", "no row"])
def test_a_failed_creation_keeps_the_original(rig, fault):
    rig.apply(DRAINING + "rotation: {percent: 100}\npools: {alliance: {temporary: 1}}")
    before = rig.online
    next_day(rig)
    if fault == "refused":
        rig.world.lua("io.open = function(path) return nil, path .. ': read-only' end")
    else:
        rig.world.lua("RunCommand = function() end")
    rig.run(60, 0.5)
    assert rig.online == before and len(rig.rows) == 1
    assert rig.journal(kinds=["rotate"]) and not rig.journal(kinds=["delete"])


def test_fixing_a_pool_s_level_again_holds_each_bot_where_it_is(rig):
    rig.apply("pools: {horde: {persistent: {target: 1, levels: {11: 1}, fixed_level: false}}}")
    (name,) = rig.online
    rig.world.command(f"character level {name} 60")
    rig.skip(10)
    rig.apply("pools: {horde: {persistent: 1}}")
    rig.skip(301)
    player = rig.world.player(name)
    assert player.level == profile(rig, name).level == 60 and player.fixed_level


def test_an_update_that_has_to_wait_does_not_hold_up_a_drain(rig):
    realm = DRAINING + "recipes: {r: {gear: {quality: %s}}}\npools: {horde: {persistent: %s}}"
    rig.apply(realm % ("rare", "{target: 1, recipes: [r]}"))
    rig.world.player(*rig.online).alive = False
    rig.apply(realm % ("epic", 0))
    assert not rig.online


def test_an_empty_realm_is_still_known_to_be_empty_after_a_restart(rig):
    rig.apply(DRAINING + "pools: {horde: {persistent: {target: 6, when_empty: {target: 1}}}}")
    rig.skip(1000)
    rig.stop_engine()
    assert rig.diff().converged
    rig.start_engine()
    rig.run(40, 1)
    assert len(rig.online) == 1
