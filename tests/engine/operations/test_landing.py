"""Where bots are really put: at birth, by their days and by the director."""

from itertools import combinations
from math import dist

from reconciler.database import Database
from reconciler.game.spawns import Spawns
from reconciler.model.catalog import ZONES
from tests.support.spawns import ELWYNN, FARGODEEP, camp, fill

ORGRIMMAR = 1637


def zone_of(rig, name):
    return rig.world.player(name).zone


def test_a_crowd_is_made_apart_and_stands_apart_in_its_city(rig):
    rig.apply(
        "pools: {horde: {persistent: {target: 30, levels: {1: 1}, races: {orc: 1}}}}\n"
        "zones: {Orgrimmar: {min_bots: 30}}"
    )
    rig.skip(60)
    born = [[row[f"position_{axis}"] for axis in "xyz"] for row in rig.rows.values()]
    standing = [rig.world.player(name).position[1:4] for name in rig.online]
    assert [zone_of(rig, name) for name in rig.online] == [ORGRIMMAR] * 30
    for places in (born, standing):
        assert min(dist(*pair) for pair in combinations(places, 2)) > 1
    assert len({row["orientation"] for row in rig.rows.values()}) > 25
    points = [(point.x, point.y, point.z) for point in ZONES[ORGRIMMAR].points]
    assert min(dist(bot, point) for bot in standing for point in points) > 1.5
    assert len({min(points, key=lambda point: dist(bot, point)) for bot in standing}) > 4


def test_the_director_draws_nobody_above_max_level(rig):
    rig.apply(
        "pools: {horde: {persistent: {target: 6, levels: {20: 1, 21: 1}}}}\n"
        "zones: {Orgrimmar: {min_bots: 6, max_level: 20}}"
    )
    rig.skip(60)
    bots = [rig.world.player(name) for name in rig.online]
    assert {(bot.level, bot.zone == ORGRIMMAR) for bot in bots} == {(20, True), (21, False)}


def test_a_bot_that_passes_max_level_leaves_unless_it_is_pinned(rig):
    human = "race: human, class: mage, level: 6, activities: {grind: 1}"
    rig.apply(
        f"identities: {{Free: {{{human}}}, Pinned: {{{human}, zone: Elwynn Forest}}}}\n"
        "zones: {Elwynn Forest: {max_level: 6, weight: 1000}}"
    )
    assert zone_of(rig, "Free") == ELWYNN
    for name in rig.online:
        rig.world.command(f"character level {name} 7")
    rig.run(2)
    rig.skip(60)
    assert zone_of(rig, "Free") != ELWYNN == zone_of(rig, "Pinned")


def test_a_grinding_bot_lands_at_a_camp_of_the_realms_own(rig, tmp_path):
    world = Database(f"sqlite:///{tmp_path}/spawns.db", "REALMCTL_WORLD_DB")
    fill(world, camp())
    rig.game.spawns = Spawns(world)
    rig.game.spawns.read_if_due(0).join()
    rig.apply(
        "identities: {Kay: {race: dwarf, class: warrior, level: 5, activities: {grind: 1}}}\n"
        "zones: {Elwynn Forest: {weight: 1000}, Dun Morogh: {weight: 0}}"
    )
    assert 2 <= dist(rig.world.player("Kay").position[1:4], FARGODEEP) < 30
