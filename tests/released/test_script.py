"""The Lua script of each release, as operators have it installed, works with today's engine."""

from pathlib import Path

import pytest

from reconciler.render.plan import plan_text
from tests.support.rig import DRAINING
from tests.support.undoing import LENIENT, listed

SCRIPTS = sorted(Path(__file__).parent.glob("*/azerothai_bridge.lua"))
NEW = """
queues: {dungeon_finder: true}
parties: {share: 1, instances: true}
travel: {walk: true}
guilds: {Night Watch: {leader: Brannoc}}
teams: {raiders: {fill: {tank: 1}, faction: horde, level: 20}}
"""


def realm(target, brannoc):
    identity = f"identities: {{Brannoc: {{race: dwarf, class: warrior, {brannoc}}}}}\n"
    pool = f"pools: {{alliance: {{persistent: {{target: {target}, levels: [20]}}}}}}\n"
    return DRAINING + LENIENT + pool + identity


@pytest.fixture(params=SCRIPTS, ids=lambda script: script.parent.name)
def rig(request, sqlite_databases, make_rig):
    return make_rig(sqlite_databases, script=request.param)


def test_the_main_job_is_done_and_a_deletion_goes_ahead_with_no_backup(rig):
    rig.world.add_human("Zaku", online=True)
    rig.apply(realm(6, "level: 30") + "protected: [Zaku]")
    rig.world.hit("Zaku", 10**6)
    assert len(rig.online) == 7 and rig.world.player("Zaku").health == 1
    rig.world.restart()
    rig.apply(realm(2, "level: 40"))
    rig.skip(3600)
    assert len(rig.online) == 3 and rig.world.player("Brannoc").level == 40
    assert "no backup is made of Brannoc" in plan_text(rig.diff(realm(2, "state: deleted")))
    rig.apply(realm(2, "state: deleted"))
    assert len(rig.rows) == 7 and listed(rig) == []
    assert [entry for entry in rig.journal() if entry.state == "failed"] == []


def test_what_it_lacks_is_named_with_the_upgrade_and_the_rest_goes_on(rig):
    rig.apply(realm(6, "level: 30") + NEW)
    rig.run(30, 1)
    assert len(rig.online) == 8 and all(rig.world.player(name).gear for name in rig.online)
    assert rig.plan.blocked and all("bridge install" in each.hint for each in rig.plan.blocked)
    assert "can't see or fill the queues" in plan_text(rig.diff())
    assert [entry for entry in rig.journal() if entry.state == "failed"] == []
