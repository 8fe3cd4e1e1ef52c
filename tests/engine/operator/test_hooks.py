"""Hooks that the operator subscribes, beside those of the realm file."""

from reconciler.model.realm.words import parse_hook

SAVE, EMOTE = list(parse_hook("player", "save")), list(parse_hook("player", "emote"))
IN_THE_FILE = "hooks: [{player: emote}]"


def change(lane, kind, event):
    return lane.do(kind=kind, family="player", event=event)


def heard(lane, hook):
    def count():
        events = lane.get("/api/events?kind=hook&kind=chat", "viewer").json()["events"]
        assert {event["kind"] for event in events} <= {"hook"}
        return len(events)

    before = count()
    lane.rig.world.fire(*hook)
    lane.rig.run(2)
    return count() > before


def test_with_no_realm_a_hook_comes_and_goes(lane):
    assert change(lane, "hook", "save")["result"] == {"hooks": [SAVE]}
    assert heard(lane, SAVE)
    change(lane, "unhook", SAVE[1])
    assert not heard(lane, SAVE)


def test_the_plan_keeps_both_kinds_through_a_restart(lane, rig):
    rig.apply(IN_THE_FILE)
    change(lane, "hook", "save")
    rig.stop_engine()
    rig.world.restart()
    rig.start_engine()
    rig.converge()
    assert heard(lane, SAVE) and heard(lane, EMOTE)


def test_a_controller_with_no_realm_keeps_the_applied_hooks(lane, rig, open_lane):
    rig.apply(IN_THE_FILE)
    rig.stop_engine()
    rig.desired = None
    with open_lane(rig) as brief:
        assert change(brief, "hook", "save")["result"] == {"hooks": sorted([SAVE, EMOTE])}
        assert brief.send(kind="unhook", family="player", event="emote").status_code == 409
    rig.stop_engine()
    assert rig.diff(IN_THE_FILE).converged


def test_two_at_once_both_hold(lane):
    first = lane.send(kind="hook", family="player", event="save")
    change(lane, "hook", "emote")
    lane.wait(first)
    assert heard(lane, SAVE) and heard(lane, EMOTE)


def test_one_that_failed_is_not_kept(lane, rig):
    rig.apply("")
    rig.transport.handler = lambda _: None
    assert lane.do(kind="hook", family="player", event="save", expires_in_s=1)["state"] == "failed"
    rig.run(1)
    assert rig.status["converged"]
