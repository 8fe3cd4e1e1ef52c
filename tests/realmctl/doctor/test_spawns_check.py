"""`doctor` reads the realm's spawns, and what stops that is only a warning."""

from contextlib import closing

from reconciler.database import Database
from tests.support.operators_folder import troubles
from tests.support.spawns import camp, fill


def test_spawns_that_cannot_be_read_and_that_can(operator):
    with closing(Database(operator.databases.characters_url, "")) as live, live.writing() as db:
        db.exec_driver_sql("DROP TABLE simulation")
    findings = operator.doctor()
    assert troubles(findings) == {"spawns.unread": "warning"}
    assert "creature" in findings["spawns.unread"]["message"]
    with closing(Database(operator.databases.world_url, "")) as world:
        fill(world, camp())
    findings = operator.doctor()
    assert troubles(findings) == {} and "hunt: 1;" in findings["spawns.read"]["message"]
