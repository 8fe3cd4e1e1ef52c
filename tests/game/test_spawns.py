"""Camps are read from a world database with the core's columns."""

import pytest
from structlog.testing import capture_logs

from reconciler.database import Database, DatabaseError
from reconciler.game.spawns import Spawns, read_camps
from tests.support.spawns import ELWYNN, FARGODEEP, camp, fill, spawn

STORMWIND, ORGRIMMAR, FRIENDLY, NEUTRAL = 11, 85, 35, 7


@pytest.fixture
def world(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/world.db", "REALMCTL_WORLD_DB")
    yield database
    database.close()


def found(world, spawns, **options):
    """Beside a camp elsewhere, since a world with none is an error."""
    fill(world, [*spawns, *camp(map=1, zoneId=17)], **options)
    return [(p.level, p.faction) for p in read_camps(world).get(ELWYNN, ())]


NO_CAMP = {
    "one creature": [spawn()],
    "elites": camp(rank=1),
    "rares": camp(rank=4),
    "critters": camp(type=8),
    "no loot": camp(lootid=0),
    "vendors": camp(npcflag=128),
    "not attackable": camp(unit_flags=0x100),
    "friends": camp(faction=FRIENDLY),
    "guards": camp(faction=STORMWIND),
    "a holiday's": camp(eventEntry=12),
    "another phase": camp(phaseMask=2),
    "slow to return": camp(spawntimesecs=7200),
    "a dungeon": camp(map=36),
    "far from all that is known": camp(position_x=16_000),
    "on a border": camp(position_x=-9900, position_y=850),
    "beside an elite": [*camp(), spawn(rank=1)],
    "beside a far higher creature": [*camp(), spawn(maxlevel=30)],
    "in a battle": [*camp(), spawn(faction=STORMWIND), spawn(faction=ORGRIMMAR)],
}
CAMPS = {
    "hostile": (camp(), "both"),
    "neutral": (camp(faction=NEUTRAL), "both"),
    "of a faction that only the client's files have": (camp(faction=9999), "both"),
    "away for a holiday": (camp(eventEntry=-12), "both"),
    "in every phase": (camp(phaseMask=2**32 - 1), "both"),
    "far off, with its zone written": (camp(position_x=16_000, zoneId=ELWYNN), "both"),
    "by a guard": ([*camp(), spawn(faction=STORMWIND)], "alliance"),
}


@pytest.mark.parametrize("spawns", NO_CAMP.values(), ids=list(NO_CAMP))
def test_what_is_no_camp(world, spawns):
    assert found(world, spawns) == []


@pytest.mark.parametrize("spawns,faction", CAMPS.values(), ids=list(CAMPS))
def test_what_is_a_camp(world, spawns, faction):
    assert found(world, spawns) == [(6, faction)]


@pytest.mark.parametrize("entry", ["id", "id1"])
def test_mysql_with_either_name_of_the_entry_column(mysql_databases, entry):
    world = Database(mysql_databases.world_url, "REALMCTL_WORLD_DB")
    fill(world, [*camp(), spawn(faction=STORMWIND), spawn(rank=1, eventEntry=1)], entry=entry)
    ((zone, (point,)),) = read_camps(world).items()
    world.close()
    assert (zone, point.level, point.faction) == (ELWYNN, 6, "alliance")
    assert (point.x, point.y, point.z) == pytest.approx(FARGODEEP, abs=0.01)


def test_a_world_with_no_camps_is_an_error(world):
    fill(world, [spawn()])
    with pytest.raises(DatabaseError, match="no groups of hostile creatures"):
        read_camps(world)


def test_a_failed_read_is_told_and_tried_again_and_a_good_one_is_the_last(world):
    spawns = Spawns(world)
    with capture_logs() as logs:
        spawns.read_if_due(0).join()
    assert spawns.camps == {} and "REALMCTL_WORLD_DB" in logs[0]["fix"]
    fill(world, camp())
    assert spawns.read_if_due(599) is None
    spawns.read_if_due(600).join()
    assert list(spawns.camps) == [ELWYNN] and spawns.read_if_due(10**9) is None
