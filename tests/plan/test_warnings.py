"""A protected name that nobody has leaves somebody mortal, so it is said wherever one looks."""

import pytest

from reconciler.engine.report.status import Readings, describe
from reconciler.plan.desired import DesiredState
from reconciler.render.plan import plan_json, plan_text
from reconciler.render.status import status_text
from tests.support.paper_realm import PaperRealm
from tests.support.realm_files import from_files


def plan_protecting(name):
    realm = PaperRealm()
    realm.suffer("human", 0, ["Zaku"])
    return realm.plan(DesiredState(from_files(f"version: 1\nprotected: [{name}]")))


@pytest.mark.parametrize("typed", ["Zakuu", "Saku", "Zauk"])
def test_a_misspelt_protected_name_is_a_warning_with_the_near_name(typed):
    plan = plan_protecting(typed)
    warning = f"{typed} is protected, but no character has that name yet; did you mean Zaku?"
    assert f"Warning: {warning}" in plan_text(plan)
    assert warning in plan_json(plan)["notes"]
    assert warning in status_text(describe(Readings("live", plan)))


def test_a_name_that_someone_has_is_no_warning():
    assert not plan_protecting("Zaku").warnings
