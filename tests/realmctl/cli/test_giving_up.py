"""`apply` ends, with the cause and the fix, where waiting would not help."""

import pytest

from realmctl.converge import finished
from reconciler.model.errors import RealmctlError

THREE = "pools: {horde: {persistent: 3}}"


def test_at_once_on_a_build_without_the_playerbots_bindings(sqlite_databases, make_rig):
    rig = make_rig(sqlite_databases, playerbots_bindings=False)
    rig.declare(THREE)
    with pytest.raises(RealmctlError, match=r"(?s)3 logins blocked.*bindings.*hint: rebuild"):
        rig.until(lambda: finished(rig.engine.view), within_s=2)


def test_once_all_that_is_left_keeps_failing(rig):
    rig.world.faults.failing_logins.add(1)
    rig.declare(THREE)
    with pytest.raises(RealmctlError, match=r"(?s)1 keep failing.*did not enter the world"):
        rig.until(lambda: finished(rig.engine.view))
    assert len(rig.online) == 2
