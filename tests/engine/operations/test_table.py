"""Every action has a handler, which gets only what it names; an action can be about several."""

from dataclasses import dataclass, fields, replace
from importlib import import_module
from pkgutil import iter_modules
from typing import get_origin

import pytest

from reconciler import model
from reconciler.engine.loop.session import Session
from reconciler.engine.loop.work_queue import WorkQueue
from reconciler.engine.operations import table
from reconciler.engine.operations.base import Handler, RoutineHandler, Send
from reconciler.model.actions import Action, Login, Logout, Update
from tests.support.peer import SCRIPT
from tests.support.script_calls import named_in

ACTIONS = [
    kind
    for module in iter_modules(model.__path__)
    for kind in vars(import_module(f"reconciler.model.{module.name}")).values()
    if isinstance(kind, type)
    and issubclass(kind, Action)
    and kind not in (Action, Update)
    and kind.__module__.endswith(module.name)
]
TWO = "identities: {Ulla: {race: orc, class: rogue}, Gorm: {race: orc, class: hunter}}"


@dataclass(frozen=True, slots=True)
class Meet(Action):
    kind = "meet"
    needs = "snapshot"
    guest: str

    @property
    def subjects(self):
        return (self.key, self.guest)


@dataclass
class MeetHandler(Handler[Meet]):
    handles = Meet

    def start(self, action, batch):
        return Send({})


@pytest.mark.parametrize("action", ACTIONS, ids=lambda kind: kind.__name__)
def test_an_action_has_a_handler_and_the_script_has_its_operation(action):
    assert issubclass(action, table.handler_type(action).handles)
    assert action.needs is None or f"op:{action.needs}" in named_in(SCRIPT.read_text("utf-8"))


def test_an_action_without_a_handler_is_an_error():
    with pytest.raises(LookupError, match="handles Meet"):
        table.handler_type(Meet)


def test_an_open_operation_leads_back_to_one_handler():
    sending = [kind for kind in table.handler_types().values() if kind.handles.needs]
    keys = {(kind.handles.needs, issubclass(kind, RoutineHandler)) for kind in sending}
    assert len(keys) == len(sending)


def test_a_handler_gets_the_parts_that_it_names_and_never_the_session(rig):
    session = rig.start_engine()._control.session
    for kind in table.handler_types().values():
        for field in fields(kind):
            assert field.type is not Session
            assert isinstance(getattr(session, field.name), get_origin(field.type) or field.type)


def test_an_action_about_several_waits_for_the_steps_of_each_and_they_for_it():
    meet = Meet("Ulla", "Ulla", None, "", "Gorm")
    before, after = Login("Gorm", "Gorm", None, ""), Logout("Gorm", "Gorm", None, "")
    queue = WorkQueue()
    queue.load([before, meet, after], {}, ())
    assert (queue.next_unpaced(), queue.next_paced()) == (None, before)
    queue.advance("Gorm")
    assert not queue

    queue.load([meet, after], {}, ())
    assert (queue.next_unpaced(), queue.next_paced()) == (meet, None)
    queue.advance(*meet.subjects)
    assert queue.next_paced() == after


def test_an_open_operation_holds_all_its_subjects_even_after_a_crash(rig, monkeypatch):
    monkeypatch.setitem(table.handler_types(), Meet, MeetHandler)
    rig.apply(TWO)
    meet = Meet("Ulla", "Ulla", None, "they meet", "Gorm")
    for action in (replace(meet, guest="Nobody"), meet):
        rig.engine._control.reconciler._release.run(rig.desired, [action])
    rig.engine._control.session.commit()
    rig.kill_engine()
    assert rig.start_engine()._control.session.in_flight().operations == dict.fromkeys(
        ("Ulla", "Gorm"), "meet"
    )
    rig.converge()
    assert [entry.state for entry in rig.journal() if entry.kind == "meet"][:1] == ["pending"]
    assert not rig.busy
