"""Expiry goes on from where it last ended, and still misses nothing."""

import pytest

from reconciler.model.journal import Entry, State
from reconciler.store.changes import Changes, expire

DAY = 86_400
STORIES = {
    "day by day": [100, 101, 102, 108, 109, 120],
    "after a long stop": [100, 101, 400],
    "after a clock that was far ahead": [100, 5000, 101, 102, 120],
}


@pytest.mark.parametrize("days", STORIES.values(), ids=list(STORIES))
def test_only_a_week_of_routine_entries_is_left(rig, days):
    rig.start_engine()
    for day in days:
        kept = Entry(day * DAY, "test", "move", State.SUCCEEDED, "")
        rig.store.save(Changes(entries=[kept, kept._replace(routine=True)]))
        with rig.store.database.writing() as db:
            expire(db, day * DAY)
        routine = [entry.time / DAY for entry in rig.journal(kinds=["move"]) if entry.routine]
        assert day in routine and min(routine) >= day - 7
    assert [entry.time / DAY for entry in rig.journal(kinds=["move"], routine=False)] == days
