"""A week in the life of 1,000 bots, with two restarts and the night when the clocks go back."""

from collections import Counter
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from reconciler.model.catalog import CLASSES, RACES
from reconciler.plan.generate.places import may_visit
from reconciler.plan.routine.schedule import STAGGER_S
from reconciler.store import reads

BERLIN = ZoneInfo("Europe/Berlin")
SHAPE = (
    "{target: 250, levels: {1-19: 5, 20-59: 3, 60-80: 2}, roles: {tank: 1, healer: 1, damage: 3}}"
)
REALM = f"""
realm: {{seed: 7, timezone: Europe/Berlin}}
loader: {{interval_ms: 10, initial_delay_s: 0, max_pending: 200}}
maintenance: {{interval_s: 86400}}
pools:
  alliance: {{persistent: {SHAPE}, temporary: {SHAPE}}}
  horde: {{persistent: {SHAPE}, temporary: {SHAPE}}}
zones: {{Stranglethorn Vale: {{enabled: false}}}}
"""
LEVEL_SHARES = {range(1, 20): 50, range(20, 60): 30, range(60, 81): 20}
ROLE_SHARES = {"tank": 20, "healer": 20, "damage": 60}
CHEST, EPIC = 4, 4
# By the size of a pool. Shares need many bots, and the clock needs many hours.
HOURS = {
    250: sorted({*range(24, 169, 24), 126}),
    # Every sixth hour, and each one around midnight and the repeated hour on the 31st.
    25: sorted({*range(6, 169, 6), *range(83, 89)}),
}


def check_pools(rig):
    players = rig.world.players
    pools = {}
    for name, bot in rig.bots.items():
        assert players[name].level == bot.blueprint.level
        assert RACES[players[name].race].faction == bot.pool.faction
        pools.setdefault(bot.pool, []).append(bot.blueprint)
    assert len(players) == len(rig.rows) == 1000
    for members in pools.values():
        assert len(members) == 250
        roles = Counter(CLASSES[each.class_id].specs[each.spec].role for each in members)
        for role, share in ROLE_SHARES.items():
            assert abs(roles[role] / 2.5 - share) <= 3
        for band, share in LEVEL_SHARES.items():
            assert abs(sum(each.level in band for each in members) / 2.5 - share) <= 3


def check_everyone_lives_its_day(rig):
    now, catalog = datetime.fromtimestamp(rig.clock(), BERLIN), rig.desired.catalog
    inventory, players = rig.engine.view.actual.inventory, rig.world.players
    for key, bot in inventory.bots.items():
        day, player = inventory.days[key], players[bot.name]
        assert day.date == now.date().isoformat() and len(day.slots) == 24
        zone = catalog[day.slots[now.hour].zone]
        assert player.zone == (zone.parent or zone.id)
        assert may_visit(zone, bot.faction, player.level)


@pytest.mark.long
@pytest.mark.parametrize("size", HOURS)
def test_a_week(rig, clock, size):
    clock.time = datetime(2027, 10, 27, 12, 15, tzinfo=BERLIN).timestamp()
    rig.world.restart()
    began = clock()
    rig.apply(REALM.replace("target: 250", f"target: {size}"), within_s=900)
    first = set(rig.bots)
    hero = next(
        n for n, bot in rig.bots.items() if not bot.pool.temporary and bot.blueprint.level > 60
    )
    robe = rig.world.wear(hero, CHEST, EPIC)

    for hour in HOURS[size]:
        if hour in (48, 126):
            (rig.world.stop if hour == 48 else rig.world.crash)()
            rig.world.start()
            rig.stop_engine()
            rig.start_engine()
        moves = len(rig.journal(kinds=["move"], since=clock() - 1)) if hour == 87 else None
        since = clock()
        rig.skip(began + hour * 3600 - clock(), within_s=900)
        assert datetime.fromtimestamp(clock(), BERLIN).minute * 60 > STAGGER_S
        check_everyone_lives_its_day(rig)
        if moves is not None:
            assert datetime.fromtimestamp(clock(), BERLIN).fold
            assert len(rig.journal(kinds=["move"], since=since - 1)) == moves
        if size == 250 and hour in HOURS[250]:
            check_pools(rig)

    rotated = first - set(rig.bots)
    assert 0.4 * size < len(rotated) < 0.72 * size
    assert all(e.pool.endswith("temporary") for e in rig.journal(kinds=["delete"]))
    worn = rig.world.player(hero).gear[CHEST]
    assert (worn.guid, worn.quality) == (robe.guid, EPIC)
    with rig.store.reading() as db:
        assert len(reads.days(db)) == 4 * size
    # Each jump of the clock is a silence of the worldserver's.
    assert {e.kind for e in rig.journal(routine=False) if e.state == "failed"} <= {"outage"}
    assert rig.diff().converged
